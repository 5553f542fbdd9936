"""How literals, variables, operators, CASE and function calls are compiled."""

from collections.abc import Iterable
from types import NoneType
from typing import Any

from taxograph.errors import did_you_mean
from taxograph.store.cypher import operators
from taxograph.store.cypher.batch import Batch, Column, pick
from taxograph.store.cypher.compiler import (
    compile_expression,
    compile_operands,
    has_labels,
    predicate,
    row_by_row,
    typed,
)
from taxograph.store.cypher.functions import MAP_LIKE, function
from taxograph.store.cypher.limits import Refusal, check_items
from taxograph.store.cypher.scope import Compiled, Compiler, VariableScope
from taxograph.store.cypher.syntax import Expression, literal
from taxograph.store.cypher.values import (
    NUMBERS,
    GraphNode,
    Relationship,
    from_python,
    mismatch,
    require,
)


def _bounded(values: Iterable[Any]) -> Column:
    column, items = [], 0
    for value in values:
        column.append(value)
        if type(value) in (str, list):
            check_items(items := items + len(value))
    return column


def _literal(expression: Expression, scope: VariableScope) -> Compiled:
    kind, value = expression.detail
    return Compiled(lambda batch: [value] * batch.size, kind)


def _parameter(expression: Expression, scope: VariableScope) -> Compiled:
    if (name := expression.detail) not in scope.parameters:
        raise Refusal(f"the parameter ${name} has no value; give --param {name}=...")
    return _literal(literal(from_python(scope.parameters[name])), scope)


def _variable(expression: Expression, scope: VariableScope) -> Compiled:
    if (name := expression.detail) not in scope.variables:
        raise Refusal(
            f"the variable {name} is not defined here.{did_you_mean(name, scope.variables)}".rstrip(".")
        )
    return Compiled(lambda batch: batch[name], scope.variables[name])


def _property(expression: Expression, scope: VariableScope) -> Compiled:
    key, stored = expression.detail, scope.graph.property(expression.detail)
    subject, kind = compile_expression(expression.operands[0], scope)
    require(f".{key}", [kind or NoneType], MAP_LIKE)
    if kind in (GraphNode, Relationship):
        return Compiled(lambda batch: pick(stored, subject(batch)))  # type: ignore[arg-type]
    return row_by_row(lambda value: _item(value, key, scope), [subject], None)


def _item(value: Any, key: Any, scope: VariableScope) -> Any:
    if value is None or key is None:
        return None
    if type(value) is list and type(key) is int and abs(key) < 2**31:
        return value[key] if -len(value) <= key < len(value) else None
    if type(value) in MAP_LIKE and type(key) is str:
        return value.get(key) if type(value) is dict else scope.graph.property(key)[value]
    raise mismatch("looking up a property or an item", type(value), type(key))


def _index(expression: Expression, scope: VariableScope) -> Compiled:
    value = typed(expression.operands[0], scope, "[ ]", (list, *MAP_LIKE))
    key = typed(expression.operands[1], scope, "[ ]", (int, str))
    return row_by_row(lambda value, key: _item(value, key, scope), [value, key], None)


def _slice(expression: Expression, scope: VariableScope) -> Compiled:
    def cut(items: Any, start: Any, end: Any) -> Any:
        return None if items is None or start is None or end is None else items[start:end]

    kinds = zip(expression.operands, (list, int, int), strict=True)
    return row_by_row(cut, (typed(operand, scope, "[..]", (kind,)) for operand, kind in kinds), list)


def _list(expression: Expression, scope: VariableScope) -> Compiled:
    if not expression.operands:
        return _literal(literal([]), scope)
    return row_by_row(
        lambda *items: list(items), (each.evaluate for each in compile_operands(expression, scope)), list
    )


def _map(expression: Expression, scope: VariableScope) -> Compiled:
    if not (keys := expression.detail):
        return _literal(literal({}), scope)
    values = (each.evaluate for each in compile_operands(expression, scope))
    return row_by_row(lambda *row: dict(zip(keys, row, strict=True)), values, dict)


def _merge(expression: Expression, scope: VariableScope) -> Compiled:
    return row_by_row(
        lambda a, b: (a or {}) | b, (each.evaluate for each in compile_operands(expression, scope)), dict
    )


def _map_projection(expression: Expression, scope: VariableScope) -> Compiled:
    subject = typed(expression.operands[0], scope, "a map projection", MAP_LIKE)
    entries = compile_expression(expression.operands[1], scope).evaluate
    return row_by_row(lambda value, found: None if value is None else found, [subject, entries], dict)


def _labels(expression: Expression, scope: VariableScope) -> Compiled:
    names = {**scope.graph.labels, **{name: (name,) for name in scope.graph.ends}}
    fits = {name: has_labels(expression.detail, labels) for name, labels in names.items()}
    subject = typed(expression.operands[0], scope, "a label test", (GraphNode, Relationship))
    return row_by_row(lambda x: x and fits[x.label if type(x) is GraphNode else x.type], [subject], bool)


def _add(expression: Expression, scope: VariableScope) -> Compiled:
    left, right = compile_operands(expression, scope)
    kinds = {left.kind, right.kind}
    result = list if list in kinds else None if kinds & {None, NoneType} else str if str in kinds else None
    return Compiled(
        lambda batch: _bounded(map(operators.add, left.evaluate(batch), right.evaluate(batch))), result
    )


def _concatenate(expression: Expression, scope: VariableScope) -> Compiled:
    left, right = (typed(operand, scope, "||", (str, list)) for operand in expression.operands)
    return Compiled(lambda batch: _bounded(map(operators.concatenate, left(batch), right(batch))))


def _arithmetic(expression: Expression, scope: VariableScope) -> Compiled:
    operands = (typed(operand, scope, expression.operator, NUMBERS) for operand in expression.operands)
    return row_by_row(operators.ARITHMETIC[expression.operator], operands, None)


def _comparison(expression: Expression, scope: VariableScope) -> Compiled:
    operands = (each.evaluate for each in compile_operands(expression, scope))
    return row_by_row(operators.COMPARISONS[expression.operator], operands, bool)


def _string_test(expression: Expression, scope: VariableScope) -> Compiled:
    operands = compile_operands(expression, scope)
    require(expression.operator, (each.kind or NoneType for each in operands), (str,))
    left, right = (each.evaluate for each in operands)
    if expression.operator == "=~":
        right = typed(expression.operands[1], scope, "=~", (str,))
    return row_by_row(operators.STRING_TESTS[expression.operator], [left, right], bool)


def _in(expression: Expression, scope: VariableScope) -> Compiled:
    value, items = expression.operands
    operands = [compile_expression(value, scope).evaluate, typed(items, scope, "IN", (list,))]
    return row_by_row(operators.membership(), operands, bool)


def _is_null(expression: Expression, scope: VariableScope) -> Compiled:
    ((value, _),), wanted = compile_operands(expression, scope), expression.operator == "IS NULL"
    return Compiled(lambda batch: [(each is None) is wanted for each in value(batch)], bool)


def _not(expression: Expression, scope: VariableScope) -> Compiled:
    return row_by_row({True: False, False: True}.get, [predicate(expression.operands[0], scope)], bool)


def _xor(expression: Expression, scope: VariableScope) -> Compiled:
    operands = (predicate(operand, scope) for operand in expression.operands)
    return row_by_row(operators.COMPARISONS["<>"], operands, bool)


def _and_or(expression: Expression, scope: VariableScope) -> Compiled:
    left, right = (predicate(operand, scope) for operand in expression.operands)
    decisive = expression.operator == "OR"

    def evaluate(batch: Batch) -> Column:
        column = list(left(batch))
        if undecided := [row for row, truth in enumerate(column) if truth is not decisive]:
            for row, truth in zip(undecided, right(batch.select(undecided)), strict=True):
                if truth is decisive or truth is None:
                    column[row] = truth
        return column

    return Compiled(evaluate, bool)


def _case(expression: Expression, scope: VariableScope) -> Compiled:
    *branches, default = expression.operands
    tests = [predicate(test, scope) for test in branches[::2]]
    results = [compile_expression(result, scope) for result in (*branches[1::2], default)]

    def evaluate(batch: Batch, branch: int = 0) -> Column:
        if branch == len(tests):
            return results[branch].evaluate(batch)
        truths = tests[branch](batch)
        chosen, others = batch.where(truths), batch.where([not truth for truth in truths])
        yes = iter(results[branch].evaluate(chosen) if chosen.size else ())
        no = iter(evaluate(others, branch + 1) if others.size else ())
        return [next(yes if truth else no) for truth in truths]

    return Compiled(evaluate, _common_type(results))


def _common_type(values: Iterable[Compiled]) -> type | None:
    kinds = {value.kind for value in values} - {NoneType}
    return kinds.pop() if len(kinds) == 1 else None


def _coalesce(arguments: list[Compiled]) -> Compiled:
    def evaluate(batch: Batch) -> Column:
        column = list(arguments[0].evaluate(batch))
        for argument in arguments[1:]:
            if missing := [row for row, value in enumerate(column) if value is None]:
                for row, value in zip(missing, argument.evaluate(batch.select(missing)), strict=True):
                    column[row] = value
        return column

    return Compiled(evaluate, _common_type(arguments))


def _function(expression: Expression, scope: VariableScope) -> Compiled:
    name, given = expression.detail, expression.operands
    if name == "coalesce" and given:
        return _coalesce(compile_operands(expression, scope))
    found = function(name, scope.graph)
    if not 0 <= len(found.parameters) - len(given) <= found.optional:
        raise Refusal(f"{name}() cannot take {len(given)} arguments")
    arguments = [
        typed(each, scope, f"{name}()", kinds) for each, kinds in zip(given, found.parameters, strict=False)
    ]

    def call(*values: Any) -> Any:
        if None not in values:
            return found.compute(*values)
        if found.strict and (values[0] is not None or name == "range"):
            raise mismatch(f"{name}()", NoneType)
        return None

    def evaluate(batch: Batch) -> Column:
        columns = [argument(batch) for argument in arguments]
        values = map(call, *columns) if columns else (call() for _ in range(batch.size))
        return _bounded(values) if name in ("range", "replace") else list(values)

    return Compiled(evaluate, found.result)


def _misplaced(expression: Expression, scope: VariableScope) -> Compiled:
    if expression.operator == "pattern":
        raise Refusal("a bare pattern can only be a condition; use EXISTS { } or COUNT { }")
    raise Refusal(f"{expression.detail[0]}() cannot be used here; compute it in a WITH or RETURN first")


COMPILERS: dict[str, Compiler] = {
    "literal": _literal,
    "parameter": _parameter,
    "variable": _variable,
    "property": _property,
    "index": _index,
    "slice": _slice,
    "list": _list,
    "map": _map,
    "merge": _merge,
    "map projection": _map_projection,
    "labels": _labels,
    "function": _function,
    "+": _add,
    "||": _concatenate,
    "IN": _in,
    "NOT": _not,
    "XOR": _xor,
    "CASE": _case,
    **dict.fromkeys(("AND", "OR"), _and_or),
    **dict.fromkeys(("IS NULL", "IS NOT NULL"), _is_null),
    **dict.fromkeys(operators.ARITHMETIC, _arithmetic),
    **dict.fromkeys(operators.COMPARISONS, _comparison),
    **dict.fromkeys(operators.STRING_TESTS, _string_test),
    **dict.fromkeys(("aggregate", "pattern"), _misplaced),
}
