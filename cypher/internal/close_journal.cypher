// Ends a write whose every step is applied.
MATCH (x:Taxograph {id: $id}) WHERE x.pending = $journal
OPTIONAL MATCH (journal:Taxograph {id: $journal})
REMOVE x.pending DELETE journal
