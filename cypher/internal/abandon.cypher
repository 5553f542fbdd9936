// Retires the caller's own staged root, and those untouched for $age ms.
MATCH (x:StagedTaxonomy:Taxograph) WHERE x.id = $own OR x.touched <= timestamp() - $age
SET x.touched = timestamp()
WITH x WHERE x:StagedTaxonomy
REMOVE x:StagedTaxonomy, x:Taxonomy, x.name SET x:RetiredTaxonomy
