// The terms that a document mentions, most frequent first, each with its ancestors, nearest first.
MATCH (d:Taxograph) WHERE d.name = $document OR d.id = $document
WITH d
MATCH (d)-[m:MENTIONS]->(t:Term:Taxograph)
WHERE EXISTS { (t)<-[:HAS_TERM]-(:Taxonomy:Taxograph {name: $taxonomy}) }
RETURN t.name AS term, m.count AS count, COLLECT {
  MATCH path = (t)-[:IS_A*]->(a:Term:Taxograph)
  WITH a, min(length(path)) AS steps
  RETURN a.name ORDER BY steps, a.name
} AS ancestors
ORDER BY count DESC, term
