// The terms that have children but no parent, or a topic tree's root.
MATCH (:Taxonomy:Taxograph {name: $taxonomy})-[:HAS_TERM|HAS_TOPIC]->(n:Taxograph)
WHERE NOT EXISTS { (n)-[:IS_A|SUBTOPIC_OF]->(:Taxograph) }
WITH n, COUNT { (n)<-[:IS_A|SUBTOPIC_OF]-(:Taxograph) } AS children WHERE children > 0
RETURN n.name AS name, children, n.id AS id ORDER BY name, id
