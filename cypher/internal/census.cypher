// How many terms, topics and links the headers do not account for: now, and at this taxonomy's last full write.
// Neo4j keeps these counts, so they cost nothing. Our own writes leave them as they are.
MATCH (x:Taxograph {id: $id})
MATCH (root:Taxonomy:Taxograph)
WITH x, sum(root.terms) AS terms, sum(root.edges) AS edges, sum(root.topics) AS subtopics,
  sum(CASE root.kind WHEN 'topics' THEN 1 ELSE 0 END) AS trees
WITH x, [
  COUNT { (:Term) } - terms,
  COUNT { ()-[:IS_A]->() } - edges,
  COUNT { (:Topic) } - subtopics - trees,
  COUNT { ()-[:SUBTOPIC_OF]->() } - subtopics,
  COUNT { (x)-[:HAS_TERM]->() } - x.terms
] AS counts
UNWIND range(0, size(counts) - 1) AS at
RETURN counts[at] AS now, coalesce(x.census[at], 0) AS then
