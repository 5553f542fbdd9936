// The edges with the lowest scores that nobody has accepted yet.
MATCH (x:Taxonomy:Taxograph {name: $taxonomy})-[:HAS_TERM|HAS_TOPIC]->(n:Taxograph)-[r:IS_A|SUBTOPIC_OF]->(p:Taxograph)
WHERE r.score IS NOT NULL AND r.status = 'proposed'
RETURN n.name AS child, p.name AS parent, r.score AS score ORDER BY score, child, parent LIMIT $limit
