// Terms in both, in the system and in the gold. As in TExEval, a term counts only if it has an edge.
MATCH (x:Taxonomy:Taxograph)-[:HAS_TERM]->(c:Term:Taxograph)-[r:IS_A|CANDIDATE_IS_A]->(p:Term:Taxograph)
WHERE x.name IN [$system, $gold] AND (type(r) = 'IS_A' OR r.source = 'cycle' AND r.status <> 'rejected')
UNWIND [CASE WHEN $case_sensitive THEN c.name ELSE c.folded END, CASE WHEN $case_sensitive THEN p.name ELSE p.folded END] AS term
WITH term,
  max(CASE WHEN x.name = $system THEN 1 ELSE 0 END) AS s, max(CASE WHEN x.name = $gold THEN 1 ELSE 0 END) AS g
RETURN sum(s * g) AS shared, sum(s) AS in_system, sum(g) AS in_gold
