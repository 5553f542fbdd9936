// All that lies below a term or topic, nearest first.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH path = (n)<-[:IS_A|SUBTOPIC_OF*]-(d:Taxograph)
WITH d, min(length(path)) AS steps
RETURN d.name AS name, steps, d.id AS id ORDER BY steps, name, id
