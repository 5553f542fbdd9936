// The terms and topics whose `folded` or `depth` may have been left behind by a change made by hand.
MATCH (:Taxograph {id: $id})-[:HAS_TERM|HAS_TOPIC]->(n:Taxograph)
WITH n, EXISTS { (n)-[:IS_A|SUBTOPIC_OF]->(p:Taxograph) WHERE p.depth >= n.depth } AS too_high
WHERE too_high OR NOT coalesce(n.folded = toLower(toStringOrNull(n.name)), false)
RETURN n.name, n.folded, too_high
