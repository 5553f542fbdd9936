// The terms that have $name as a notation, or as an alternative label in any letter case.
MATCH (:Taxonomy:Taxograph {name: $taxonomy})-[:HAS_TERM]->(n:Term:Taxograph)
WHERE n.search_key CONTAINS $search
  AND (any(code IN n.skos_notations WHERE code = $name) OR any(label IN n.alt_names WHERE toLower(label) = toLower($name)))
RETURN n.id AS id, n.name AS name, n.key AS key, n.uri AS uri ORDER BY id
