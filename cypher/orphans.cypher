// The terms that have no parent, no children and no topic.
MATCH (x:Taxonomy:Taxograph {name: $taxonomy})-[:HAS_TERM]->(n:Term:Taxograph)
WHERE NOT EXISTS { MATCH (n)-[:IS_A|IN_TOPIC]->(:Taxograph) }
  AND NOT EXISTS { MATCH (n)<-[:IS_A]-(:Term:Taxograph) }
RETURN n.name AS name, n.id AS id ORDER BY name, id
