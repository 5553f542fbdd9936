// Pairs of a term and an ancestor in both, in the system and in the gold.
// Counts the terms whose folded names are in $names, so that batches can be added up.
UNWIND $names AS name
MATCH (c:Term:Taxograph {folded: name})<-[:HAS_TERM]-(x:Taxonomy:Taxograph) USING INDEX c:Taxograph(folded)
WHERE x.name IN [$system, $gold]
WITH c, CASE WHEN $case_sensitive THEN c.name ELSE c.folded END AS child, x.name AS side
MATCH (c)-[:IS_A*]->(p:Term:Taxograph)
WITH child, side, collect(DISTINCT CASE WHEN $case_sensitive THEN p.name ELSE p.folded END) AS ancestors
WITH child, coalesce(head(collect(CASE WHEN side = $system THEN ancestors END)), []) AS s,
  coalesce(head(collect(CASE WHEN side = $gold THEN ancestors END)), []) AS g
RETURN sum(size([ancestor IN s WHERE ancestor IN g])) AS shared, sum(size(s)) AS in_system, sum(size(g)) AS in_gold
