"""Compiles a query's clauses to a pipeline of operators."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from taxograph.store.cypher.batch import (
    ORIGIN,
    Batch,
    Batches,
    Column,
    Operator,
    Step,
    flatten,
    run_steps,
    unwind,
)
from taxograph.store.cypher.compiler import compile_expression
from taxograph.store.cypher.limits import Refusal, check_rows, unsupported
from taxograph.store.cypher.planner import Usage, plan_match
from taxograph.store.cypher.projection import distinct, plan_projection
from taxograph.store.cypher.scope import Plan, VariableScope
from taxograph.store.cypher.syntax import (
    Call,
    Clause,
    Expression,
    MatchClause,
    ProjectionClause,
    Union,
    Unwind,
    aggregates,
    is_random,
    mentions,
)


def plan_query(query: Union, scope: VariableScope, ignores_repeats: bool) -> Plan:
    plans = [_plan_clauses(part, scope, ignores_repeats or query.distinct) for part in query.parts]
    if len(plans) == 1:
        return plans[0]
    if any(plan.columns.keys() != plans[0].columns.keys() for plan in plans):
        raise Refusal("each part of a UNION must return the same columns")

    def run(outer: Batch) -> Batches:
        batches = chain.from_iterable(plan.run(outer) for plan in plans)
        return distinct(list(plans[0].columns))(batches, outer) if query.distinct else batches

    return Plan(run, dict.fromkeys(plans[0].columns))


def _plan_clauses(clauses: Sequence[Clause], scope: VariableScope, ignores_repeats: bool) -> Plan:
    operators: list[Operator] = []
    columns = {}
    for place, clause in enumerate(clauses):
        if isinstance(clause, ProjectionClause):
            more, projected = plan_projection(clause, scope)
            operators += more
            scope = scope._replace(variables={**scope.imported, **projected})
            columns = dict(projected) if clause.returns else {}
            continue
        if isinstance(clause, MatchClause):
            steps, scope = plan_match(clause, scope, _usage(clauses[place:], ignores_repeats))
        else:
            steps, scope = (
                _plan_unwind(clause, scope) if isinstance(clause, Unwind) else _plan_call(clause, scope)
            )
        operators.append(_streaming(steps))
    if not columns and not isinstance(clauses[-1], MatchClause):
        raise Refusal("a query must end with RETURN")

    def run(outer: Batch) -> Batches:
        batches: Batches = [outer.numbered(ORIGIN)]
        for operator in operators:
            batches = operator(batches, outer)
        return batches

    return Plan(run, columns)


def _streaming(steps: Sequence[Step]) -> Operator:
    return lambda batches, _: run_steps(steps, batches)


def _usage(clauses: Sequence[Clause], ignores_repeats: bool) -> Usage:
    """Looks ahead from a MATCH to the first clause that counts its rows or merges them."""
    uses, least_lengths = Counter(mentions(tuple(clauses))), Counter[str]()
    for place, clause in enumerate(clauses):
        if is_random(clause):
            return Usage(uses, least_lengths, False)
        if not isinstance(clause, ProjectionClause):
            continue
        if calls := [call for _, value in clause.items for call in aggregates(value)]:
            uses = Counter(mentions(tuple(clauses[: place + 1])))
            least_lengths.update(name for call in calls if (name := _least_length_of(call)))
            return Usage(
                uses, least_lengths, all(call.detail[1] or call.detail[0] in ("min", "max") for call in calls)
            )
        if clause.distinct or clause.skip or clause.limit:
            return Usage(uses, least_lengths, clause.distinct)
    return Usage(uses, least_lengths, ignores_repeats)


def _least_length_of(call: Expression) -> str | None:
    match call:
        case Expression(
            _, (Expression("function", (Expression("variable", _, name),), "size" | "length"),), ("min", _)
        ):
            return name
    return None


def _declare(scope: VariableScope, variables: dict[str, type | None]) -> VariableScope:
    if taken := variables.keys() & scope.variables.keys():
        raise Refusal(f"the variable {min(taken)} is already in use")
    return scope.bind(variables)


def _plan_unwind(clause: Unwind, scope: VariableScope) -> tuple[list[Step], VariableScope]:
    values = compile_expression(clause.items, scope).evaluate

    def step(batch: Batch) -> Batches:
        lists = (
            value if type(value) is list else () if value is None else [value] for value in values(batch)
        )
        return unwind(batch, clause.variable, enumerate(lists), scope.budget)

    return [step], _declare(scope, {clause.variable: None})


def _call_scope(clause: Call, scope: VariableScope) -> VariableScope:
    if clause.imports is not None:
        names = scope.variables if clause.imports == "*" else clause.imports
        if unknown := [name for name in names if name not in scope.variables]:
            raise Refusal(f"the variable {unknown[0]} is not defined here")
        imported = {name: scope.variables[name] for name in names}
        return scope._replace(variables=imported, imported=imported)
    # In the older form, a leading WITH of plain variables imports them.
    firsts = [part[0] for part in clause.query.parts]
    importing = [
        first
        for first in firsts
        if isinstance(first, ProjectionClause) and not first.returns and mentions(first)
    ]
    if not importing:
        return scope._replace(variables={}, imported={})
    plain = [ProjectionClause(first.items, returns=False, star=first.star) for first in importing]
    if plain != firsts or any(
        value[::2] != ("variable", name) for each in plain for name, value in each.items
    ):
        raise unsupported("this WITH at the start of CALL { }")
    return scope._replace(imported={})


def _plan_call(clause: Call, scope: VariableScope) -> tuple[list[Step], VariableScope]:
    plan = plan_query(clause.query, _call_scope(clause, scope), False)
    if not plan.columns:
        raise Refusal("CALL { } must end with RETURN")

    def step(batch: Batch) -> Batches:
        results: list[Column] = [[] for _ in range(batch.size)]
        held = 0
        for found in plan.run(batch):
            check_rows(held := held + found.size)
            for row, *values in zip(found[ORIGIN], *(found[name] for name in plan.columns), strict=True):
                results[row].append(values)
        for rows, items in flatten(enumerate(results), scope.budget):
            yield batch.select(
                rows, dict(zip(plan.columns, map(list, zip(*items, strict=True)), strict=True))
            )

    return [step], _declare(scope, dict(plan.columns))
