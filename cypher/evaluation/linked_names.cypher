// The folded names of the terms that have a parent in either taxonomy: the $names of ancestor_counts.
MATCH (x:Taxonomy:Taxograph)-[:HAS_TERM]->(c:Term:Taxograph)-[:IS_A]->(:Term:Taxograph)
WHERE x.name IN [$system, $gold]
RETURN collect(DISTINCT c.folded) AS names
