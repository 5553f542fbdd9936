// A taxonomy's documents with this name or id.
MATCH (n:Taxograph) WHERE (n.name = $name OR n.id = $name)
  AND EXISTS { (n)<-[:HAS_DOCUMENT]-(:Taxonomy:Taxograph {name: $taxonomy}) }
RETURN n.id AS id ORDER BY id
