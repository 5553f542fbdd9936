"""What is known while a query is compiled: its variables, their types, and what it runs on."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from taxograph.store.cypher.batch import Batch, Batches, Column
from taxograph.store.cypher.graph import Graph
from taxograph.store.cypher.limits import Budget
from taxograph.store.cypher.syntax import Expression, Union, mentions

Types = Mapping[str, type | None]  # None where a type is known only when the query runs.
Evaluate = Callable[[Batch], Column]
Compiler = Callable[[Expression, "VariableScope"], "Compiled"]


class Compiled(NamedTuple):
    """An expression, ready to be evaluated for each row of a batch."""

    evaluate: Evaluate
    kind: type | None = None


class Plan(NamedTuple):
    """A query, ready to be run once for each row of a batch. Its rows have that row's number as `ORIGIN`."""

    run: Callable[[Batch], Batches]
    columns: Types


class VariableScope(NamedTuple):
    graph: Graph
    parameters: Mapping[str, Any]
    budget: Budget
    compilers: Mapping[str, Compiler]  # By operator.
    plan: Callable[
        [Union, "VariableScope", bool], Plan
    ]  # Compiles a subquery; true if repeated rows do not matter.
    variables: Types
    imported: Types  # From the enclosing query. WITH does not hide them.
    computed: Mapping[Expression, str]  # Expressions whose value is in a column already.

    def bind(self, variables: Types) -> "VariableScope":
        computed = {
            key: name for key, name in self.computed.items() if variables.keys().isdisjoint(mentions(key))
        }
        return self._replace(variables={**self.variables, **variables}, computed=computed)
