// What lies directly below a term or topic.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)<-[r:IS_A|SUBTOPIC_OF]-(c:Taxograph)
RETURN c.name AS name, r.score AS score, c.id AS id ORDER BY name, id
