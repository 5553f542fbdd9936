// All that lies above a term or topic, nearest first.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH path = (n)-[:IS_A|SUBTOPIC_OF*]->(a:Taxograph)
WITH a, min(length(path)) AS steps
RETURN a.name AS name, steps, a.id AS id ORDER BY steps, name, id
