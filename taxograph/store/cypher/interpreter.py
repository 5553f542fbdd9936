"""Runs a query on a graph, and gives its rows in the form that the Neo4j engine gives them."""

from collections.abc import Mapping
from typing import Any

from taxograph.errors import InputError
from taxograph.store.cypher import expressions, nested_expressions
from taxograph.store.cypher.batch import Batch
from taxograph.store.cypher.clauses import plan_query
from taxograph.store.cypher.graph import Graph
from taxograph.store.cypher.limits import Budget, Refusal, check_rows
from taxograph.store.cypher.parser import parse
from taxograph.store.cypher.scope import VariableScope
from taxograph.store.cypher.values import GraphNode, Path, Relationship

_COMPILERS = expressions.COMPILERS | nested_expressions.COMPILERS
_CAUSES: dict[type[Exception], str] = {
    RecursionError: "it is nested too deeply; simplify it",
    MemoryError: "it needs more memory than there is; narrow it, or use Neo4j",
    UnicodeError: "it holds text that is not valid Unicode",
    ZeroDivisionError: "it divides by zero",
    ArithmeticError: "a number is too large, or is not defined",
    ValueError: "a number is too large, or is not defined",  # As `math` says of sqrt(-1).
}


def execute(graph: Graph, text: str, parameters: Mapping[str, Any]) -> tuple[list[str], list[dict[str, Any]]]:
    """The names of the columns, and the rows."""
    scope = VariableScope(
        graph, parameters, Budget(), _COMPILERS, plan_query, variables={}, imported={}, computed={}
    )
    try:
        plan = plan_query(parse(text), scope, ignores_repeats=False)
        if not (names := list(plan.columns)):
            raise Refusal("a query must end with RETURN")
        rows: list[dict[str, Any]] = []
        for batch in plan.run(Batch(1, {})):
            columns = [_plain_list(batch[name], graph) for name in names]
            rows += (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
            check_rows(len(rows))
        return names, rows
    except (Refusal, RecursionError, MemoryError, ArithmeticError, ValueError) as error:
        cause = next((cause for kind, cause in _CAUSES.items() if isinstance(error, kind)), str(error))
        raise InputError(f"The file store cannot run the query: {cause}") from error


def _plain_list(values: list[Any], graph: Graph) -> list[Any]:
    return [value if type(value) in (str, int, float) else _plain(value, graph) for value in values]


def _plain(value: Any, graph: Graph) -> Any:
    """A node or relationship is its properties, and a path a list of those."""
    if type(value) is Path:
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        value = [value.start, *(part for step in steps for part in step)]
    if type(value) in (GraphNode, Relationship):
        value = graph.properties(value)
    if type(value) is dict:
        return {key: _plain(value[key], graph) for key in sorted(value)}
    return _plain_list(value, graph) if type(value) is list else value
