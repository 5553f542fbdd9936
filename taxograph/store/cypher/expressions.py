"""Compiles expressions to functions from a batch to a column, and checks their variables and types."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from types import NoneType
from typing import Any

from taxograph.errors import did_you_mean
from taxograph.store.cypher import operators
from taxograph.store.cypher.batch import ORIGIN, Batch, Column, flatten, pick
from taxograph.store.cypher.functions import MAP_LIKE, function
from taxograph.store.cypher.limits import Refusal, check_items
from taxograph.store.cypher.scope import Compiled, Scope
from taxograph.store.cypher.syntax import Expression, Projection, aggregates, is_anonymous, literal
from taxograph.store.cypher.values import (
    NUMBERS,
    Node,
    Relationship,
    all_true,
    any_true,
    from_python,
    mismatch,
    require,
)

Evaluate = Callable[[Batch], Column]


def compile_expression(expression: Expression, scope: Scope) -> Compiled:
    if name := scope.computed.get(expression):
        return Compiled(lambda batch: batch[name], scope.variables[name])
    return _COMPILERS[expression.operator](expression, scope)


def typed(expression: Expression, scope: Scope, operation: str, allowed: tuple[type, ...]) -> Evaluate:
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


def predicate(expression: Expression, scope: Scope) -> Evaluate:
    if expression.operator == "pattern":
        for name in _pattern_variables(expression):
            if name not in scope.variables and not is_anonymous(name):
                raise Refusal(
                    f"a pattern in a condition cannot bring in the variable {name}; use EXISTS {{ }}"
                )
        expression = expression._replace(operator="EXISTS")
    return typed(expression, scope, "a condition", (bool,))


def constant(expression: Expression, scope: Scope) -> Any:
    return compile_expression(expression, scope._replace(variables={}, computed={})).evaluate(Batch(1, {}))[0]


def has_labels(labels: Expression, present: Sequence[str]) -> bool:
    inner = (has_labels(operand, present) for operand in labels.operands)
    if labels.operator == "label":
        return labels.detail in present
    return any(inner) if labels.operator == "|" else not any(inner) if labels.operator == "!" else all(inner)


def _pattern_variables(expression: Expression) -> list[str]:
    (path,) = expression.detail.parts[0][0].paths
    return [part.variable for part in (*path.nodes, *path.relationships)]


def _operands(expression: Expression, scope: Scope) -> list[Compiled]:
    return [compile_expression(operand, scope) for operand in expression.operands]


def _mapped(compute: Callable[..., Any], operands: Iterable[Evaluate], result: type | None) -> Compiled:
    operands = list(operands)
    return Compiled(lambda batch: list(map(compute, *(operand(batch) for operand in operands))), result)


def _bounded(values: Iterable[Any]) -> Column:
    column, items = [], 0
    for value in values:
        column.append(value)
        if type(value) in (str, list):
            check_items(items := items + len(value))
    return column


def _literal(expression: Expression, scope: Scope) -> Compiled:
    kind, value = expression.detail
    return Compiled(lambda batch: [value] * batch.size, kind)


def _parameter(expression: Expression, scope: Scope) -> Compiled:
    if (name := expression.detail) not in scope.parameters:
        raise Refusal(f"the parameter ${name} has no value; give --param {name}=...")
    return _literal(literal(from_python(scope.parameters[name])), scope)


def _variable(expression: Expression, scope: Scope) -> Compiled:
    if (name := expression.detail) not in scope.variables:
        raise Refusal(
            f"the variable {name} is not defined here.{did_you_mean(name, scope.variables)}".rstrip(".")
        )
    return Compiled(lambda batch: batch[name], scope.variables[name])


def _property(expression: Expression, scope: Scope) -> Compiled:
    key, stored = expression.detail, scope.graph.property(expression.detail)
    subject, kind = compile_expression(expression.operands[0], scope)
    require(f".{key}", [kind or NoneType], MAP_LIKE)
    if kind in (Node, Relationship):
        return Compiled(lambda batch: pick(stored, subject(batch)))  # type: ignore[arg-type]
    return _mapped(lambda value: _item(value, key, scope), [subject], None)


def _item(value: Any, key: Any, scope: Scope) -> Any:
    if value is None or key is None:
        return None
    if type(value) is list and type(key) is int and abs(key) < 2**31:
        return value[key] if -len(value) <= key < len(value) else None
    if type(value) in MAP_LIKE and type(key) is str:
        return value.get(key) if type(value) is dict else scope.graph.property(key)[value]
    raise mismatch("looking up a property or an item", type(value), type(key))


def _index(expression: Expression, scope: Scope) -> Compiled:
    value = typed(expression.operands[0], scope, "[ ]", (list, *MAP_LIKE))
    key = typed(expression.operands[1], scope, "[ ]", (int, str))
    return _mapped(lambda value, key: _item(value, key, scope), [value, key], None)


def _slice(expression: Expression, scope: Scope) -> Compiled:
    def cut(items: Any, start: Any, end: Any) -> Any:
        return None if items is None or start is None or end is None else items[start:end]

    kinds = zip(expression.operands, (list, int, int), strict=True)
    return _mapped(cut, (typed(operand, scope, "[..]", (kind,)) for operand, kind in kinds), list)


def _list(expression: Expression, scope: Scope) -> Compiled:
    if not expression.operands:
        return _literal(literal([]), scope)
    return _mapped(lambda *items: list(items), (each.evaluate for each in _operands(expression, scope)), list)


def _map(expression: Expression, scope: Scope) -> Compiled:
    if not (keys := expression.detail):
        return _literal(literal({}), scope)
    values = (each.evaluate for each in _operands(expression, scope))
    return _mapped(lambda *row: dict(zip(keys, row, strict=True)), values, dict)


def _merge(expression: Expression, scope: Scope) -> Compiled:
    return _mapped(lambda a, b: (a or {}) | b, (each.evaluate for each in _operands(expression, scope)), dict)


def _map_projection(expression: Expression, scope: Scope) -> Compiled:
    subject = typed(expression.operands[0], scope, "a map projection", MAP_LIKE)
    entries = compile_expression(expression.operands[1], scope).evaluate
    return _mapped(lambda value, found: None if value is None else found, [subject, entries], dict)


def _labels(expression: Expression, scope: Scope) -> Compiled:
    names = {**scope.graph.labels, **{name: (name,) for name in scope.graph.ends}}
    fits = {name: has_labels(expression.detail, labels) for name, labels in names.items()}
    subject = typed(expression.operands[0], scope, "a label test", (Node, Relationship))
    return _mapped(lambda x: x and fits[x.label if type(x) is Node else x.type], [subject], bool)


def _add(expression: Expression, scope: Scope) -> Compiled:
    left, right = _operands(expression, scope)
    kinds = {left.kind, right.kind}
    result = list if list in kinds else None if kinds & {None, NoneType} else str if str in kinds else None
    return Compiled(
        lambda batch: _bounded(map(operators.add, left.evaluate(batch), right.evaluate(batch))), result
    )


def _arithmetic(expression: Expression, scope: Scope) -> Compiled:
    operands = (typed(operand, scope, expression.operator, NUMBERS) for operand in expression.operands)
    return _mapped(operators.ARITHMETIC[expression.operator], operands, None)


def _comparison(expression: Expression, scope: Scope) -> Compiled:
    operands = (each.evaluate for each in _operands(expression, scope))
    return _mapped(operators.COMPARISONS[expression.operator], operands, bool)


def _string_test(expression: Expression, scope: Scope) -> Compiled:
    operands = _operands(expression, scope)
    require(expression.operator, (each.kind or NoneType for each in operands), (str,))
    left, right = (each.evaluate for each in operands)
    if expression.operator == "=~":
        right = typed(expression.operands[1], scope, "=~", (str,))
    return _mapped(operators.STRING_TESTS[expression.operator], [left, right], bool)


def _in(expression: Expression, scope: Scope) -> Compiled:
    value, items = expression.operands
    operands = [compile_expression(value, scope).evaluate, typed(items, scope, "IN", (list,))]
    return _mapped(operators.membership(), operands, bool)


def _is_null(expression: Expression, scope: Scope) -> Compiled:
    ((value, _),), wanted = _operands(expression, scope), expression.operator == "IS NULL"
    return Compiled(lambda batch: [(each is None) is wanted for each in value(batch)], bool)


def _not(expression: Expression, scope: Scope) -> Compiled:
    return _mapped({True: False, False: True}.get, [predicate(expression.operands[0], scope)], bool)


def _xor(expression: Expression, scope: Scope) -> Compiled:
    operands = (predicate(operand, scope) for operand in expression.operands)
    return _mapped(operators.COMPARISONS["<>"], operands, bool)


def _and_or(expression: Expression, scope: Scope) -> Compiled:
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


def _case(expression: Expression, scope: Scope) -> Compiled:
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


def _function(expression: Expression, scope: Scope) -> Compiled:
    name, given = expression.detail, expression.operands
    if name == "coalesce" and given:
        return _coalesce(_operands(expression, scope))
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


def _per_item(expression: Expression, scope: Scope, test: Expression | None, result: Expression) -> Evaluate:
    """For each row, the list of `result` for the items that pass the test."""
    lists, name = typed(expression.operands[0], scope, "IN", (list,)), expression.detail
    inner = _item_scope(scope, expression.operands[1:], name)
    passes = predicate(test, inner) if test else None
    value = compile_expression(result, inner).evaluate if test else predicate(result, inner)

    def evaluate(batch: Batch) -> Column:
        given = lists(batch)
        found: Column = [None if items is None else [] for items in given]
        kept = 0
        for rows, items in flatten(((row, items or ()) for row, items in enumerate(given)), scope.budget):
            part = batch.select(rows, {name: items, "\0row": rows})
            if (part := part.where(passes(part)) if passes else part).size:
                check_items(kept := kept + part.size)
                for row, each in zip(part["\0row"], value(part), strict=True):
                    found[row].append(each)
        return found

    return evaluate


def _item_scope(scope: Scope, body: Iterable[Expression], *names: str) -> Scope:
    if any(map(aggregates, body)):
        raise Refusal("an aggregate cannot be applied to each item of a list; compute it in a WITH first")
    return scope.bind(dict.fromkeys(names))


def _list_comprehension(expression: Expression, scope: Scope) -> Compiled:
    return Compiled(_per_item(expression, scope, *expression.operands[1:]), list)


def _single(truths: list[bool | None]) -> bool | None:
    return False if truths.count(True) > 1 else None if None in truths else True in truths


_QUANTIFIERS: dict[str, Callable[[list[bool | None]], bool | None]] = {
    "all": all_true,
    "any": any_true,
    "none": lambda truths: None if (found := any_true(truths)) is None else not found,
    "single": _single,
}


def _quantifier(expression: Expression, scope: Scope) -> Compiled:
    decide, truths = (
        _QUANTIFIERS[expression.operator],
        _per_item(expression, scope, None, expression.operands[1]),
    )
    return _mapped(lambda found: None if found is None else decide(found), [truths], bool)


def _reduce(expression: Expression, scope: Scope) -> Compiled:
    total, item = expression.detail
    initial = compile_expression(expression.operands[0], scope).evaluate
    lists = typed(expression.operands[1], scope, "reduce()", (list,))
    step = compile_expression(
        expression.operands[2], _item_scope(scope, expression.operands[2:], total, item)
    )

    def evaluate(batch: Batch) -> Column:
        given = lists(batch)
        totals = [
            None if items is None else first for items, first in zip(given, initial(batch), strict=True)
        ]
        rows, place = [row for row, items in enumerate(given) if items], 0
        while rows:
            scope.budget.count_steps(len(rows))
            part = batch.select(rows, {total: pick(totals, rows), item: [given[row][place] for row in rows]})
            for row, value in zip(rows, step.evaluate(part), strict=True):
                totals[row] = value
            place += 1
            rows = [row for row in rows if len(given[row]) > place]
        return totals

    return Compiled(evaluate)


def _subquery(expression: Expression, scope: Scope) -> Compiled:
    kind, last = expression.operator, expression.detail.parts[0][-1]
    if kind == "pattern comprehension" and isinstance(last, Projection) and aggregates(last.items[0][1]):
        raise Refusal("a pattern comprehension cannot hold an aggregate")
    plan = scope.plan(
        expression.detail, scope._replace(imported=scope.variables, computed={}), kind == "EXISTS"
    )
    if kind not in ("EXISTS", "COUNT") and len(plan.columns) != 1:
        raise Refusal("COLLECT { } must return exactly one column")

    def count(batch: Batch) -> Column:
        counts = [0] * batch.size
        for found in plan.run(batch):
            for row in found[ORIGIN]:
                counts[row] += 1
            if kind == "EXISTS" and all(counts):
                break
        return counts if kind == "COUNT" else list(map(bool, counts))

    def collect(batch: Batch) -> Column:
        lists: Column = [[] for _ in repeat(None, batch.size)]
        kept = 0
        for found in plan.run(batch):
            check_items(kept := kept + found.size)
            for row, value in zip(found[ORIGIN], found[next(iter(plan.columns))], strict=True):
                lists[row].append(value)
        return lists

    return {"EXISTS": Compiled(count, bool), "COUNT": Compiled(count, int)}.get(kind, Compiled(collect, list))


def _misplaced(expression: Expression, scope: Scope) -> Compiled:
    if expression.operator == "pattern":
        raise Refusal("a bare pattern can only be a condition; use EXISTS { } or COUNT { }")
    raise Refusal(f"{expression.detail[0]}() cannot be used here; compute it in a WITH or RETURN first")


_COMPILERS: dict[str, Callable[[Expression, Scope], Compiled]] = {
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
    "IN": _in,
    "NOT": _not,
    "XOR": _xor,
    "CASE": _case,
    "reduce": _reduce,
    "list comprehension": _list_comprehension,
    **dict.fromkeys(("AND", "OR"), _and_or),
    **dict.fromkeys(("IS NULL", "IS NOT NULL"), _is_null),
    **dict.fromkeys(operators.ARITHMETIC, _arithmetic),
    **dict.fromkeys(operators.COMPARISONS, _comparison),
    **dict.fromkeys(operators.STRING_TESTS, _string_test),
    **dict.fromkeys(_QUANTIFIERS, _quantifier),
    **dict.fromkeys(("EXISTS", "COUNT", "COLLECT", "pattern comprehension"), _subquery),
    **dict.fromkeys(("aggregate", "pattern"), _misplaced),
}
