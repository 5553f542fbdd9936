"""Compiles an expression to a function from a batch to a column, and checks its variables and types."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from taxograph.store.cypher.batch import Batch, Column
from taxograph.store.cypher.limits import Refusal
from taxograph.store.cypher.scope import Compiled, Evaluate, VariableScope
from taxograph.store.cypher.syntax import Expression, is_anonymous
from taxograph.store.cypher.values import (
    require,
)


def compile_expression(expression: Expression, scope: VariableScope) -> Compiled:
    if name := scope.computed.get(expression):
        return Compiled(lambda batch: batch[name], scope.variables[name])
    return scope.compilers[expression.operator](expression, scope)


def typed(
    expression: Expression, scope: VariableScope, operation: str, allowed: tuple[type, ...]
) -> Evaluate:
    """Refuses any other type: now if it is known, or else when it turns up."""
    evaluate, kind = compile_expression(expression, scope)
    if kind is not None:
        require(operation, [kind], allowed)
        return evaluate

    def checking(batch: Batch) -> Column:
        column = evaluate(batch)
        require(operation, map(type, column), allowed)
        return column

    return checking


def predicate(expression: Expression, scope: VariableScope) -> Evaluate:
    if expression.operator == "pattern":
        for name in _pattern_variables(expression):
            if name not in scope.variables and not is_anonymous(name):
                raise Refusal(
                    f"a pattern in a condition cannot bring in the variable {name}; use EXISTS {{ }}"
                )
        expression = expression._replace(operator="EXISTS")
    return typed(expression, scope, "a condition", (bool,))


def constant(expression: Expression, scope: VariableScope) -> Any:
    return compile_expression(expression, scope._replace(variables={}, computed={})).evaluate(Batch(1, {}))[0]


def has_labels(labels: Expression, present: Sequence[str]) -> bool:
    inner = (has_labels(operand, present) for operand in labels.operands)
    if labels.operator == "label":
        return labels.detail in present
    return any(inner) if labels.operator == "|" else not any(inner) if labels.operator == "!" else all(inner)


def _pattern_variables(expression: Expression) -> list[str]:
    (path,) = expression.detail.parts[0][0].paths
    return [part.variable for part in (*path.nodes, *path.relationships)]


def compile_operands(expression: Expression, scope: VariableScope) -> list[Compiled]:
    return [compile_expression(operand, scope) for operand in expression.operands]


def row_by_row(compute: Callable[..., Any], operands: Iterable[Evaluate], result: type | None) -> Compiled:
    operands = list(operands)
    return Compiled(lambda batch: list(map(compute, *(operand(batch) for operand in operands))), result)
