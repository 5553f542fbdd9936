"""A read-only Cypher interpreter for the file store. It gives Neo4j's answer, or refuses the query.

`parser` makes a syntax tree. `clauses` compiles it to a pipeline of operators, which pass rows along in
column-wise batches; `planner` orders the steps of each MATCH. All data comes through `graph.Graph`.
"""
