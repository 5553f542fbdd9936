// Takes a taxonomy's name away, and gives up its journal if it has one. No row if another writer came first.
MATCH (x:Taxograph {id: $id}) SET x.touched = timestamp()
WITH x WHERE x:Taxonomy AND x.revision = $revision
OPTIONAL MATCH (journal:Taxograph {id: x.pending})
REMOVE x:Taxonomy, x.name, x.claim, x.pending, journal:Journal SET x:RetiredTaxonomy, journal:RetiredTaxonomy
RETURN x.id
