// The root that a taxonomy was given. `root` is a term's `number`, or the end of its id if it has none.
MATCH (x:Taxonomy:Taxograph {name: $taxonomy})
MATCH (t:Term:Taxograph) WHERE t.term_number = x.root OR t.id = x.id + '/' + toString(x.root)
WITH x, t WHERE coalesce(t.term_number, x.root) = x.root AND EXISTS { (t)<-[:HAS_TERM]-(x) }
RETURN t.name AS name
