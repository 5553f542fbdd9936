// What to search for in place of a term: its labels, and those of its descendants and of its related terms.
MATCH (n:Taxograph) WHERE (n.name = $term OR n.id = $term)
  AND EXISTS { (n)<-[:HAS_TERM]-(:Taxonomy:Taxograph {name: $taxonomy}) }
CALL (n) {
  MATCH path = (n)<-[:IS_A*0..]-(t:Term:Taxograph)
  WITH t, min(length(path)) AS steps
  RETURN t, steps, CASE steps WHEN 0 THEN 'same' ELSE 'narrower' END AS relation
  UNION
  MATCH (n)-[:RELATED_TO]-(t:Term:Taxograph)
  RETURN t, 1 AS steps, 'related' AS relation
}
UNWIND [t.name] + coalesce(t.alt_names, []) AS label
RETURN DISTINCT label, t.name AS term, relation, steps
ORDER BY relation = 'related', steps, term, label <> term, label
