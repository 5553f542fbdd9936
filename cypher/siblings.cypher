// The terms or topics that share a parent with one.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)-[:IS_A|SUBTOPIC_OF]->(p:Taxograph)<-[:IS_A|SUBTOPIC_OF]-(s:Taxograph) WHERE s <> n
RETURN s.name AS name, p.name AS parent, s.id AS id ORDER BY name, parent, id
