// The root of every stored taxonomy, and the relationship types that the database holds.
MATCH (x:Taxonomy:Taxograph) WHERE NOT x:StagedTaxonomy
WITH x ORDER BY x.name
WITH collect(properties(x)) AS roots
RETURN roots, COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType } AS types
