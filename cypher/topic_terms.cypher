// A topic's terms, best first.
MATCH (n:Taxograph) WHERE (n.name = $topic OR n.key = $topic)
  AND EXISTS { (n)<-[:HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)<-[m:IN_TOPIC]-(t:Term:Taxograph)
RETURN t.name AS term, m.score AS score, m.rank = 1 AS home ORDER BY score DESC, term
