// The terms and topics that a user may mean by $name.
MATCH (n:Taxograph) WHERE (n.name = $name OR n.folded = $folded OR n.id = $name OR n.uri = $name OR n.key = $name)
  AND EXISTS { (n)<-[:HAS_TERM|HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
RETURN n.id AS id, n.name AS name, n.key AS key, n.uri AS uri ORDER BY id
