// The edges from a term or topic up to the root, lowest first; with several parents, those of every way up.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)-[:IS_A|SUBTOPIC_OF*0..]->(c:Taxograph)
WITH DISTINCT c
MATCH (c)-[r:IS_A|SUBTOPIC_OF]->(up:Taxograph)
RETURN c.name AS child, up.name AS parent, r.score AS score, c.depth AS depth ORDER BY depth DESC, child, parent
