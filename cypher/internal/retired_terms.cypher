// The terms that are kept only for the sake of users' data, the latest first.
MATCH (:Taxograph {id: $id})-[:HAS_RETIRED]->(t:RetiredTerm|RetiredDeprecatedTerm)
RETURN t.id, t.name, t.uri ORDER BY t.position DESC
