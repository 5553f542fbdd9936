// The topics that hold a term, its home first.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)-[m:IN_TOPIC]->(k:Topic:Taxograph)
RETURN k.name AS topic, k.key AS key, m.score AS score, m.rank AS rank ORDER BY rank, score DESC, key
