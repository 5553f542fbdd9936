// Deletes some of the nodes of a retired root.
MATCH (n:Taxograph) WHERE n.id STARTS WITH $id + '/'
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*)
