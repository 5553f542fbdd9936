"""WITH and RETURN: grouping, DISTINCT, ORDER BY, SKIP and LIMIT. In a subquery, each is per enclosing row."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress, count
from typing import Any

from taxograph.store.cypher.aggregates import AGGREGATES
from taxograph.store.cypher.batch import BATCH_ROWS, ORIGIN, Batch, Batches, Column, Operator, pick
from taxograph.store.cypher.compiler import compile_expression, constant, predicate, typed
from taxograph.store.cypher.limits import Refusal, check_items, check_rows
from taxograph.store.cypher.scope import Compiled, Evaluate, Types, VariableScope
from taxograph.store.cypher.syntax import Expression, ProjectionClause, aggregates, mentions, variable
from taxograph.store.cypher.values import group_keys, sort_keys

Items = Sequence[tuple[str, Expression]]


def plan_projection(clause: ProjectionClause, scope: VariableScope) -> tuple[list[Operator], Types]:
    items = _items(clause, scope)
    groups = any(aggregates(value) for _, value in items)
    operators: list[Operator] = []
    inner = scope
    if groups:
        grouping, inner = _grouping(items, scope)
        operators.append(grouping)
    compiled = {name: compile_expression(value, inner) for name, value in items}
    columns = {name: each.kind for name, each in compiled.items()}
    operators.append(_project(compiled))
    if clause.distinct:
        operators.append(distinct(list(columns)))
    # ORDER BY and WHERE also see the earlier variables, unless rows were merged.
    after = (scope._replace(variables=scope.imported) if groups or clause.distinct else scope).bind(columns)
    renamed = {name for name, value in items if value != variable(name) and name in scope.variables}
    after = after._replace(
        computed={value: name for name, value in items if renamed.isdisjoint(mentions(value))}
    )
    if clause.order:
        kept = {*columns, *(after.variables.keys() & mentions(clause.where))}
        operators.append(_sort([(compile_expression(key, after), down) for key, down in clause.order], kept))
    if clause.skip or clause.limit:
        limit = _limit(_amount("SKIP", clause.skip, scope) or 0, _amount("LIMIT", clause.limit, scope))
        operators.insert(len(operators) - (not clause.order and not clause.distinct), limit)
    if clause.where:
        test = predicate(clause.where, after)
        operators.append(lambda batches, _: _nonempty(batch.where(test(batch)) for batch in batches))
    return operators, columns


def distinct(names: Sequence[str]) -> Operator:
    def run(batches: Batches, outer: Batch) -> Batches:
        seen: set[Any] = set()
        for batch in batches:
            keys = _row_keys(batch, [batch[name] for name in names], outer)
            if (fresh := batch.where(_first_seen(keys, seen))).size:
                yield fresh

    return run


def _items(clause: ProjectionClause, scope: VariableScope) -> Items:
    items = list(clause.items)
    if clause.star:
        if clause.returns and not scope.variables:
            raise Refusal("RETURN * has no variables to return")
        items[:0] = [(name, variable(name)) for name in sorted(scope.variables) if name not in dict(items)]
    if twice := [name for name, n in Counter(name for name, _ in items).items() if n > 1]:
        raise Refusal(f"two columns are called {twice[0]}")
    if hiding := [name for name, value in items if name in scope.imported and value != variable(name)]:
        raise Refusal(f"the variable {hiding[0]} hides one of the enclosing query; rename it")
    return items


def _nonempty(batches: Batches) -> Batches:
    return (batch for batch in batches if batch.size)


def _row_keys(batch: Batch, columns: list[Column], outer: Batch) -> Iterable[Any]:
    keys = list(map(group_keys, columns))
    if outer.size > 1 or not keys:
        keys.append(batch[ORIGIN])
    return keys[0] if len(keys) == 1 else zip(*keys, strict=True)


def _first_seen(keys: Iterable[Any], seen: set[Any]) -> list[bool]:
    check_rows(len(seen))
    remember: Callable[[Any], Any] = seen.add
    return [not (key in seen or remember(key)) for key in keys]


def _project(items: Mapping[str, Compiled]) -> Operator:
    return lambda batches, _: (
        batch.extend({name: item.evaluate(batch) for name, item in items.items()}) for batch in batches
    )


def _paged(columns: dict[str, Column], order: Sequence[int], outer: Batch) -> Batches:
    for start in range(0, len(order), BATCH_ROWS):
        page = {name: pick(column, order[start : start + BATCH_ROWS]) for name, column in columns.items()}
        yield outer.select(page[ORIGIN], page)


def _sort(keys: Sequence[tuple[Compiled, bool]], kept: Iterable[str]) -> Operator:
    def run(batches: Batches, outer: Batch) -> Batches:
        columns: dict[str, Column] = {name: [] for name in (*kept, ORIGIN)}
        values: list[Column] = [[] for _ in keys]
        for batch in batches:
            for name, column in columns.items():
                column += batch[name]
            for (key, _), column in zip(keys, values, strict=True):
                column += key.evaluate(batch)
            check_rows(len(columns[ORIGIN]))
        order = list(range(len(columns[ORIGIN])))
        for (_, descending), column in zip(keys[::-1], values[::-1], strict=True):
            order.sort(key=sort_keys(column).__getitem__, reverse=descending)
        yield from _paged(columns, order, outer)

    return run


def _amount(keyword: str, expression: Expression | None, scope: VariableScope) -> int | None:
    if expression is None:
        return None
    if type(amount := constant(expression, scope)) is not int or amount < 0:
        raise Refusal(f"{keyword} takes a whole number from 0")
    return amount


def _limit(skip: int, limit: int | None) -> Operator:
    end = float("inf") if limit is None else skip + limit

    def run(batches: Batches, outer: Batch) -> Batches:
        counters = [count() for _ in range(outer.size)]
        for batch in batches:
            places = [next(counters[origin]) for origin in batch[ORIGIN]]
            yield from _nonempty([batch.where([skip <= place < end for place in places])])
            if outer.size == 1 and places[-1] + 1 >= end:
                return

    return run


def _grouping(items: Items, scope: VariableScope) -> tuple[Operator, VariableScope]:
    """Gives a row for each group, and the scope in which the items are then computed."""
    keys = list(dict.fromkeys(value for _, value in items if not aggregates(value)))
    calls = list(dict.fromkeys(call for _, value in items for call in aggregates(value)))
    # A key that is a plain variable keeps its name, for the subqueries that mention it.
    names = {
        each: each.detail if each.operator == "variable" else f"\0group {n}"
        for n, each in enumerate(keys + calls)
    }
    compiled = {names[key]: compile_expression(key, scope) for key in keys}
    folds = {names[call]: _fold(call, scope) for call in calls}
    types = {name: each.kind for name, each in compiled.items()}
    types |= {names[call]: AGGREGATES[call.detail[0]].result for call in calls}

    def run(batches: Batches, outer: Batch) -> Batches:
        numbers: dict[Any, int] = defaultdict(count().__next__)
        columns: dict[str, Column] = {name: [] for name in (*compiled, ORIGIN)}
        running = {name: start() for name, start in folds.items()}
        if not keys:  # Then there is a row even for no input.
            columns[ORIGIN] += map(numbers.__getitem__, range(outer.size))
        for batch in batches:
            values = {name: key.evaluate(batch) for name, key in compiled.items()}
            groups = pick(numbers, _row_keys(batch, list(values.values()), outer))  # type: ignore[arg-type]
            if new := range(len(columns[ORIGIN]), len(numbers)):
                check_rows(len(numbers))
                firsts = pick(dict(zip(groups[::-1], range(batch.size)[::-1], strict=True)), new)  # type: ignore[arg-type]
                for name, column in columns.items():
                    column += pick(batch[ORIGIN] if name == ORIGIN else values[name], firsts)
            for fold in running.values():
                fold.add(batch, groups, len(numbers))
        columns |= {name: fold.finish(len(numbers)) for name, fold in running.items()}
        yield from _paged(columns, range(len(numbers)), outer)

    # Beside an aggregate, Neo4j recognises a key only if it is a variable or a property.
    for key in keys:
        beside = (value for _, value in items if aggregates(value))
        if key.operator not in ("variable", "property") and any(_uses(value, key) for value in beside):
            raise Refusal("an expression beside an aggregate must be computed in an earlier WITH")
    return run, scope._replace(variables={**scope.imported, **types}, computed=names)


def _uses(expression: Expression, key: Expression) -> bool:
    if expression == key:
        return bool(mentions(key))
    return expression.operator != "aggregate" and any(_uses(each, key) for each in expression.operands)


def _fold(call: Expression, scope: VariableScope) -> Callable[[], "_Fold"]:
    name, is_distinct = call.detail
    aggregate = AGGREGATES[name]
    if len(call.operands) != 1 + aggregate.takes_fraction:
        raise Refusal(f"{name}() cannot take {len(call.operands)} arguments")
    first, *others = call.operands
    accepts = aggregate.accepts
    values = (
        typed(first, scope, f"{name}()", accepts) if accepts else compile_expression(first, scope).evaluate
    )
    return lambda: _Fold(name, values, is_distinct, [constant(other, scope) for other in others])


class _Fold:
    """The state of one aggregate in each group."""

    def __init__(self, name: str, values: Evaluate, is_distinct: bool, settings: list[Any]) -> None:
        self._aggregate, self._values, self._settings = AGGREGATES[name], values, settings
        self._seen: set[Any] | None = set() if is_distinct else None
        self._states: Column = []
        self._held = 0

    def add(self, batch: Batch, groups: list[int], total: int) -> None:
        self._grow(total)
        states, step, values = self._states, self._aggregate.step, self._values(batch)
        pairs: Iterable[tuple[int, Any]] = zip(groups, values, strict=True)
        if self._seen is not None:
            pairs = compress(pairs, _first_seen(zip(groups, group_keys(values), strict=True), self._seen))
        if self._aggregate.initial is list:
            self._held += batch.size
            check_items(self._held)
        for group, value in pairs:
            if value is not None:
                states[group] = step(states[group], value)

    def finish(self, total: int) -> Column:
        self._grow(total)
        return [self._aggregate.finish(state, *self._settings) for state in self._states]

    def _grow(self, total: int) -> None:
        self._states += [self._aggregate.initial() for _ in range(total - len(self._states))]
