// How many terms, edges, topics and documents there are, and the longest way down from a root.
MATCH (x:Taxonomy:Taxograph {name: $taxonomy})
RETURN COUNT { (x)-[:HAS_TERM]->() } AS terms, COUNT { (x)-[:HAS_TERM]->()-[:IS_A]->(:Term:Taxograph) } AS edges,
  x.topics AS topics, x.documents AS documents, x.depth AS depth
