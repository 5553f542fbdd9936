"""Expressions with variables of their own: comprehensions, quantifiers, `reduce` and subqueries."""

from collections.abc import Callable, Iterable

from taxograph.store.cypher.batch import ORIGIN, Batch, Column, flatten, pick
from taxograph.store.cypher.compiler import compile_expression, predicate, row_by_row, typed
from taxograph.store.cypher.limits import Refusal, check_items
from taxograph.store.cypher.scope import Compiled, Compiler, Evaluate, VariableScope
from taxograph.store.cypher.syntax import Expression, ProjectionClause, aggregates
from taxograph.store.cypher.values import (
    all_true,
    any_true,
)


def _per_item(
    expression: Expression, scope: VariableScope, test: Expression | None, result: Expression
) -> Evaluate:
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


def _item_scope(scope: VariableScope, body: Iterable[Expression], *names: str) -> VariableScope:
    if any(map(aggregates, body)):
        raise Refusal("an aggregate cannot be applied to each item of a list; compute it in a WITH first")
    return scope.bind(dict.fromkeys(names))


def _list_comprehension(expression: Expression, scope: VariableScope) -> Compiled:
    return Compiled(_per_item(expression, scope, *expression.operands[1:]), list)


def _single(truths: list[bool | None]) -> bool | None:
    return False if truths.count(True) > 1 else None if None in truths else True in truths


_QUANTIFIERS: dict[str, Callable[[list[bool | None]], bool | None]] = {
    "all": all_true,
    "any": any_true,
    "none": lambda truths: None if (found := any_true(truths)) is None else not found,
    "single": _single,
}


def _quantifier(expression: Expression, scope: VariableScope) -> Compiled:
    decide, truths = (
        _QUANTIFIERS[expression.operator],
        _per_item(expression, scope, None, expression.operands[1]),
    )
    return row_by_row(lambda found: None if found is None else decide(found), [truths], bool)


def _reduce(expression: Expression, scope: VariableScope) -> Compiled:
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


def _subquery(expression: Expression, scope: VariableScope) -> Compiled:
    kind, last = expression.operator, expression.detail.parts[0][-1]
    if (
        kind == "pattern comprehension"
        and isinstance(last, ProjectionClause)
        and aggregates(last.items[0][1])
    ):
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
        lists: Column = [[] for _ in range(batch.size)]
        kept = 0
        for found in plan.run(batch):
            check_items(kept := kept + found.size)
            for row, value in zip(found[ORIGIN], found[next(iter(plan.columns))], strict=True):
                lists[row].append(value)
        return lists

    return {"EXISTS": Compiled(count, bool), "COUNT": Compiled(count, int)}.get(kind, Compiled(collect, list))


COMPILERS: dict[str, Compiler] = {
    "reduce": _reduce,
    "list comprehension": _list_comprehension,
    **dict.fromkeys(_QUANTIFIERS, _quantifier),
    **dict.fromkeys(("EXISTS", "COUNT", "COLLECT", "pattern comprehension"), _subquery),
}
