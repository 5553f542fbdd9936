// Whether an is-a taxonomy's stored counts and depths are those of its graph, and each top term has a status.
MATCH (x:Taxograph {id: $id})-[:HAS_TERM]->(n)
WITH x, n, [(n)-[:IS_A]->(p) | CASE WHEN p:Term AND p:Taxograph AND p.id STARTS WITH $id THEN p.depth END] AS above
WITH x, n, size(above) AS parents, n:Term AND n:Taxograph AND CASE WHEN above = []
  THEN n.depth = 0 AND n.status IS NOT NULL
  ELSE n.depth - 1 IN above AND all(depth IN above WHERE depth < n.depth) END AS placed
WITH x, count(*) AS terms, sum(parents) AS edges, max(n.depth) AS depth, count(CASE WHEN placed THEN 1 END) AS right
RETURN terms = x.terms AND edges = x.edges AND depth = x.depth AND right = terms
