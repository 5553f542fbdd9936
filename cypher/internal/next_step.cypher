// Takes the next step out of a taxonomy's journal. The root's lock makes those who help take turns.
MATCH (x:Taxograph {id: $id}) SET x.touched = timestamp() REMOVE x.touched
WITH x WHERE x.pending = $journal
MATCH (journal:Taxograph {id: x.pending})
MATCH (step:Taxograph {id: x.pending + '/' + toString(journal.done)})
WITH journal, step, step.data AS data
SET journal.done = journal.done + 1 DELETE step
RETURN data
