// From here on a journal is no leftover, and must be applied. No row if it was given up meanwhile.
MATCH (journal:Taxograph {id: $id}) SET journal.touched = timestamp()
WITH journal WHERE journal:StagedTaxonomy
REMOVE journal:StagedTaxonomy SET journal:Journal
RETURN journal.id
