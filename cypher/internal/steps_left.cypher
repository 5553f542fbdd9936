// How many steps of a journal are still to be applied.
MATCH (journal:Taxograph {id: $journal}) RETURN sum(journal.steps - journal.done)
