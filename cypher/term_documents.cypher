// The documents that mention a term or any of its descendants, those with most mentions first.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)<-[:IS_A*0..]-(t:Term:Taxograph)
WITH DISTINCT t
MATCH (t)<-[m:MENTIONS]-(d:Document:Taxograph)
WITH d, t.name AS term, m.count AS times ORDER BY times DESC, term
WITH d, sum(times) AS mentions, collect(term) AS terms
RETURN d.name AS document, mentions, terms, d.excerpt AS excerpt ORDER BY mentions DESC, document, d.id
