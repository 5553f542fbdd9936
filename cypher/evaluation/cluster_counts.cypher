// For Fowlkes-Mallows: at each level, how many leaves lie in each combination of gold and system clusters.
// $clusters lists {id, number, level, gold}: the terms whose longest way down from the root has `level` edges.
UNWIND $clusters AS cluster
WITH cluster.id AS top, cluster.number AS number, cluster.level AS level, cluster.gold AS gold
MATCH (:Term:Taxograph {id: top})<-[:IS_A*]-(m:Term:Taxograph)
WITH DISTINCT number, level, gold, m
// A system term with children still counts if the gold has it as a leaf.
WHERE NOT EXISTS { (m)<-[:IS_A]-(:Term:Taxograph) } OR NOT gold AND EXISTS {
  MATCH (t:Taxograph {folded: m.folded}) USING INDEX t:Taxograph(folded)
  WHERE (t.name = m.name OR NOT $case_sensitive) AND NOT EXISTS { (t)<-[:IS_A]-(:Term:Taxograph) }
  WITH DISTINCT t
  MATCH (:Taxonomy:Taxograph {name: $gold})-[:HAS_TERM]->(t)-[:IS_A]->(:Term:Taxograph)
}
WITH level, CASE WHEN $case_sensitive THEN m.name ELSE m.folded END AS leaf,
  collect(CASE WHEN gold THEN number END) AS in_gold, collect(CASE WHEN NOT gold THEN number END) AS in_system
RETURN level, in_gold, in_system, count(*) AS leaves
