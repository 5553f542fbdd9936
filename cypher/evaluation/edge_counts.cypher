// Edges in both, in the system and in the gold. Precision is shared / in_system; recall, shared / in_gold.
// An edge that was set aside for closing a cycle counts too.
MATCH (x:Taxonomy:Taxograph)-[:HAS_TERM]->(c:Term:Taxograph)-[r:IS_A|CANDIDATE_IS_A]->(p:Term:Taxograph)
WHERE x.name IN [$system, $gold] AND (type(r) = 'IS_A' OR r.source = 'cycle' AND r.status <> 'rejected')
WITH CASE WHEN $case_sensitive THEN c.name ELSE c.folded END AS child,
  CASE WHEN $case_sensitive THEN p.name ELSE p.folded END AS parent,
  max(CASE WHEN x.name = $system THEN 1 ELSE 0 END) AS s, max(CASE WHEN x.name = $gold THEN 1 ELSE 0 END) AS g
RETURN sum(s * g) AS shared, sum(s) AS in_system, sum(g) AS in_gold
