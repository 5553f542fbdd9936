// The documents of a topic and of its subtopics, best fitting first.
MATCH (n:Taxograph) WHERE (n.name = $topic OR n.key = $topic)
  AND EXISTS { (n)<-[:HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
WITH n
MATCH (n)<-[:SUBTOPIC_OF*0..]-(home:Topic:Taxograph)
WITH DISTINCT home
MATCH (home)<-[m:ABOUT]-(d:Document:Taxograph)
// A document that several trees share has each tree's excerpt on that tree's relationship.
RETURN d.name AS document, home.name AS topic, m.score AS score,
  CASE WHEN d.digest IS NULL THEN d.excerpt ELSE m.excerpt END AS excerpt
ORDER BY score DESC, document
