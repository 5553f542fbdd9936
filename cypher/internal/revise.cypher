// Starts a change in place. No row if another writer came first.
MATCH (x:Taxograph {id: $id}) SET x.touched = timestamp()
WITH x WHERE x:Taxonomy AND x.revision = $revision AND x.pending IS NULL
SET x += $header REMOVE x.touched
RETURN x.id
