// Takes some documents from a retired root, and deletes those that no other taxonomy holds.
MATCH (:RetiredTaxonomy:Taxograph {id: $id})-[has:HAS_DOCUMENT|HAS_RETIRED]->(d:Taxograph)
WITH has, d LIMIT $limit
FOREACH (own IN [(d)-[r:ABOUT|MENTIONS]->(n:Taxograph) WHERE n.id STARTS WITH $id | r] | DELETE own)
DELETE has
SET d.excerpt = head([(d)-[r:ABOUT]->(:Taxograph) WHERE r.excerpt IS NOT NULL | r.excerpt])
FOREACH (_ IN CASE WHEN EXISTS { (d)<-[:HAS_DOCUMENT]-(:Taxograph) } THEN [] ELSE [1] END | DETACH DELETE d)
RETURN count(*)
