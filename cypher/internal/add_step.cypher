// Appends a step to a staged journal.
MATCH (journal:Taxograph {id: $id})
CREATE (:JournalStep:Taxograph {id: $id + '/' + toString(journal.steps), data: $data})
SET journal.steps = journal.steps + 1
