// What was added by hand around a taxonomy and cannot be part of it: the names, and the reason.
MATCH (x:Taxograph {id: $id})-[:HAS_TERM|HAS_TOPIC]->(n)
WHERE NOT (n:Taxograph AND coalesce(n.id =~ $id + '/(-?[0-9]+|k.*)', false))
RETURN [coalesce(n.name, 'a node without a name')] AS names,
  'not made by taxograph, so it is left out; use `taxograph edit add`' AS reason
UNION
MATCH (x:Taxograph {id: $id})-[:HAS_TERM|HAS_TOPIC]->(n:Taxograph)-[r:IS_A|SUBTOPIC_OF]-(other)
WHERE (other:Term OR other:Topic) AND NOT (other:Taxograph AND coalesce(other.id STARTS WITH $id, false))
  AND NOT EXISTS { (other)<-[:HAS_TERM|HAS_TOPIC]-(x) }
RETURN [each IN [startNode(r), endNode(r)] | coalesce(each.name, 'a node without a name')] AS names,
  'one end is not a node of this taxonomy, so it is left out; use `taxograph edit add`' AS reason
UNION
MATCH (x:Taxograph {id: $id})
MATCH (n:Term) WHERE NOT n:Taxograph
WITH x, count(n) AS count, collect(CASE WHEN NOT EXISTS { (n)--(:Taxograph) } THEN n.name END) AS names
WHERE count > coalesce(x.census[0], 0) AND names <> []
RETURN [names[-1]] AS names, 'a Term that is in no taxonomy; use `taxograph edit add`' AS reason
