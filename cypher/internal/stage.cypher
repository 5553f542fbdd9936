// A nameless root to load a graph or a journal under.
CREATE (x:StagedTaxonomy:Taxograph) SET x = $header, x.touched = timestamp()
