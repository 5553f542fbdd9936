// The terms of $taxonomy that a topic's documents mention more often than the other tagged documents do.
MATCH (n:Taxograph) WHERE (n.name = $topic OR n.key = $topic)
  AND EXISTS { (n)<-[:HAS_TOPIC]-(:Taxonomy:Taxograph {name: $tree}) }
WITH n
MATCH (n)<-[:SUBTOPIC_OF*0..]-(:Topic:Taxograph)<-[:ABOUT]-(d:Document:Taxograph)
WITH DISTINCT d
MATCH (d)<-[:HAS_DOCUMENT]-(x:Taxonomy:Taxograph {name: $taxonomy})
WITH x, collect(d) AS tagged
UNWIND tagged AS d
WITH x, size(tagged) AS total, d
MATCH (d)-[:MENTIONS]->(t:Term:Taxograph)
WITH x, total, t, count(*) AS documents
WHERE EXISTS { (t)<-[:HAS_TERM]-(x) }
WITH t, documents, 1.0 * documents / total AS share,
  1.0 * documents * x.documents / total / COUNT { (t)<-[:MENTIONS]-() } AS lift
WHERE lift >= 1
// The term's part of the Kullback-Leibler divergence, so that a term in one document alone does not lead.
RETURN t.name AS term, documents, share, lift, share * log(lift) AS score
ORDER BY round(score, 9) DESC, documents DESC, term LIMIT $limit
