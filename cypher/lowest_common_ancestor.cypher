// The deepest term or topic that lies at or above both $a and $b.
MATCH (n:Taxograph) WHERE (n.name IN [$a, $b] OR n.id IN [$a, $b])
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH path = (n)-[:IS_A|SUBTOPIC_OF*0..]->(up:Taxograph)
WITH n, up, min(length(path)) AS steps
WITH up, min(CASE WHEN $a IN [n.name, n.id] THEN steps END) + min(CASE WHEN $b IN [n.name, n.id] THEN steps END) AS distance
WHERE distance IS NOT NULL
RETURN up.name AS name, up.depth AS depth, distance, up.id AS id ORDER BY depth DESC, distance, name, id LIMIT 1
