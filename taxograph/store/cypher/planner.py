"""Turns a MATCH into steps: next the one that makes the fewest rows, and each filter as early as it can."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from taxograph.store.cypher import steps
from taxograph.store.cypher.batch import Step
from taxograph.store.cypher.compiler import has_labels, predicate, typed
from taxograph.store.cypher.limits import Refusal, unsupported
from taxograph.store.cypher.scope import Types, VariableScope
from taxograph.store.cypher.steps import Hop
from taxograph.store.cypher.syntax import (
    Expression,
    MatchClause,
    PathPattern,
    Union,
    conjuncts,
    is_anonymous,
    is_random,
    mentions,
    variable,
    walk,
)
from taxograph.store.cypher.values import GraphNode, Path, Relationship, require

# Rows made for each row that comes in. They only have to rank the choices.
CHECK_COST, INDEX_COST = 0.5, 1.5
HASH_JOIN_SHARE = 0.5  # Of a scan: every node is read, but only once for all rows.
VARIABLE_LENGTH_POWER, VARIABLE_LENGTH_FACTOR = 3, 5


class Usage(NamedTuple):
    """What the rest of the query does with the rows of a MATCH."""

    uses: Counter[str]  # Of each variable, this MATCH's own patterns included.
    least_lengths: Counter[str]  # Those of the uses that are `min(length(p))` or `min(size(r))`.
    ignores_repeats: bool


def plan_match(match: MatchClause, scope: VariableScope, usage: Usage) -> tuple[list[Step], VariableScope]:
    new = _new_variables(match, scope)
    planned = _Planner(match, scope.bind(new), set(scope.variables), usage).plan()
    named = {name: kind for name, kind in new.items() if not is_anonymous(name)}
    needed = [name for name in named if usage.uses[name] > 1 or usage.uses["*"]]
    return [steps.optional(planned, needed)] if match.optional else planned, scope.bind(named)


def _new_variables(match: MatchClause, scope: VariableScope) -> Types:
    new: dict[str, type] = {}
    for path in match.paths:
        parts: list[tuple[str, type]] = [(node.variable, GraphNode) for node in path.nodes]
        parts += [(each.variable, list if each.hops else Relationship) for each in path.relationships]
        for name, kind in [*parts, *([(path.variable, Path)] if path.variable else [])]:
            if (name in new and (kind, new[name]) != (GraphNode, GraphNode)) or (
                name in scope.variables and kind in (list, Path)
            ):
                raise Refusal(f"the variable {name} is already in use")
            require(f"the pattern's {name}", [scope.variables.get(name) or kind], (kind,))
            new[name] = kind
    return {name: kind for name, kind in new.items() if name not in scope.variables}


class _Planner:
    def __init__(self, match: MatchClause, scope: VariableScope, bound: set[str], usage: Usage) -> None:
        self.scope, self.graph, self.bound, self.usage = scope, scope.graph, bound, usage
        self.steps: list[Step] = []
        self.paths = list(match.paths)
        self.predicates = [part for each in match.predicates for part in conjuncts(each)]
        self.predicates.sort(key=lambda each: any(isinstance(part, Union) for part in walk(each)))
        self.labels: dict[str, list[str]] = {}  # The main labels that each node may have.
        self.hops: dict[Hop, PathPattern] = {}
        self.followed: list[Hop] = []
        for path in match.paths:
            self._add(path)
        self.pending = list(self.hops)

    def plan(self) -> list[Step]:
        for name in [name for name in self.labels if name in self.bound]:
            self.steps.append(steps.keep_bound(name, GraphNode))
            self._bind_node(name, list(self.graph.labels))
        self._filter()
        while choices := [*self._expansions(), *self._starts()]:
            min(choices, key=lambda choice: choice[0])[1]()
            self._filter()
        return self.steps + [steps.keep(predicate(each, self.scope)) for each in self.predicates]

    def _add(self, path: PathPattern) -> None:
        for node in path.nodes:
            labels = self.labels.get(node.variable, list(self.graph.labels))
            self.labels[node.variable] = [
                label
                for label in labels
                if not node.labels or has_labels(node.labels, self.graph.labels[label])
            ]
        for source, each, target in zip(path.nodes, path.relationships, path.nodes[1:], strict=False):
            types = tuple(
                name for name in self.graph.ends if not each.types or has_labels(each.types, [name])
            )
            hop = Hop(source.variable, each.variable, target.variable, types, each.direction, each.hops)
            if each.hops and each.hops[1] is not None and each.hops[0] > each.hops[1]:
                raise unsupported("a range of hops that ends before it starts")
            self.hops[hop] = path
            if not each.hops or each.hops[0]:
                for way in (hop, hop.reversed()):
                    self.labels[way.target] = [
                        x for x in self.labels[way.target] if x in self._reachable(way)
                    ]
        if path.shortest:
            self._check_shortest(path)

    def _check_shortest(self, path: PathPattern) -> None:
        if len(path.relationships) != 1 or (path.relationships[0].hops or (2,))[0] > 1:
            raise Refusal("shortestPath() takes one relationship with *, *0.. or *..n")
        # Neo4j would look for the shortest of the paths that pass.
        if {path.variable, path.relationships[0].variable} & set(mentions(tuple(self.predicates))):
            raise unsupported("a condition on a shortest path in its own MATCH")

    def _reachable(self, hop: Hop) -> set[str]:
        sides = {"out": [1], "in": [0], "both": [0, 1]}[hop.direction]
        return {label for name in hop.types for side in sides for label in self.graph.ends[name][side]}

    def _is_ready(self, expression: Expression) -> bool:
        needed = set(mentions(expression))
        needed = set(self.scope.variables) if "*" in needed else needed & self.scope.variables.keys()
        return needed <= self.bound and not is_random(expression)

    def _filter(self) -> None:
        unfinished = {self.hops[hop] for hop in self.pending}
        for path in self.paths:
            is_complete = path not in unfinished and path.nodes[0].variable in self.bound
            if path.variable and path.variable not in self.bound and is_complete:
                self.bound.add(path.variable)
                if self._is_used(path.variable):
                    self.steps.append(steps.bind_path(path, path.variable))
        for each in [each for each in self.predicates if self._is_ready(each)]:
            self.predicates.remove(each)
            self.steps.append(steps.keep(predicate(each, self.scope)))

    def _bind_node(self, name: str, possible: Sequence[str] | set[str]) -> None:
        self.bound.add(name)
        if not set(possible) <= set(self.labels[name]):
            self.steps.append(steps.keep_labels(name, set(self.labels[name])))

    def _starts(self) -> Iterator[tuple[float, Callable[[], None]]]:
        for name, labels in self.labels.items():
            if name in self.bound:
                continue
            count = sum(map(self.graph.typical_count, labels))
            yield count, partial(self._start, name, None)
            for each in self.predicates:
                if not (wanted := self._wanted_values(name, each)):
                    continue
                scanned = [x for x in labels if not all(self.graph.is_indexed(x, key) for key, _ in wanted)]
                if scanned != labels or self.bound.intersection(mentions(each)):
                    cost = INDEX_COST + HASH_JOIN_SHARE * sum(map(self.graph.typical_count, scanned))
                    yield cost, partial(self._start, name, wanted)

    def _wanted_values(self, name: str, test: Expression) -> list[tuple[str, Expression]]:
        """For `n.a = x OR n.b IN y`, each key with its list of values. Nothing for any other test."""
        if test.operator == "OR":
            left, right = (self._wanted_values(name, operand) for operand in test.operands)
            return left + right if left and right else []
        orders = {"=": [test.operands, test.operands[::-1]], "IN": [test.operands]}.get(test.operator, [])
        for subject, value in orders:
            if subject[:2] == ("property", (variable(name),)) and self._is_ready(value):
                return [(subject.detail, value if test.operator == "IN" else Expression("list", (value,)))]
        return []

    def _start(self, name: str, wanted: list[tuple[str, Expression]] | None) -> None:
        if wanted is None:
            self.steps.append(steps.scan(name, self.labels[name], self.scope))
        else:
            lists = [(key, typed(values, self.scope, "IN", (list,))) for key, values in wanted]
            self.steps.append(steps.seek(name, self.labels[name], lists, self.scope))
        self.bound.add(name)

    def _expansions(self) -> Iterator[tuple[float, Callable[[], None]]]:
        for hop in self.pending:
            ways = [way for way in (hop, hop.reversed()) if way.source in self.bound]
            if len(ways) == 2:
                yield CHECK_COST, partial(self._expand, hop, min(ways, key=self._degree))
            elif ways and not self.hops[hop].shortest:
                yield self._degree(ways[0]), partial(self._expand, hop, ways[0])

    def _degree(self, hop: Hop) -> float:
        sides: list[tuple[int, steps.Direction]] = [(0, "out"), (1, "in")]
        degree = sum(
            self.graph.typical_degree(name, direction)
            for name in hop.types
            for side, direction in sides
            if hop.direction in (direction, "both")
            and set(self.graph.ends[name][side]) & set(self.labels[hop.source])
        )
        return VARIABLE_LENGTH_FACTOR * degree**VARIABLE_LENGTH_POWER if hop.length else degree

    def _is_used(self, name: str | None) -> bool:
        if name is None:
            return False
        return self.usage.uses[name] > 1 or bool(self.usage.uses["*"] and not is_anonymous(name))

    def _needs_paths(self, name: str | None) -> bool:
        """Whether more is asked of a variable than the least of its lengths."""
        if name is None or not self._is_used(name):
            return False
        return self.usage.uses[name] > 1 + self.usage.least_lengths[name] or bool(self.usage.uses["*"])

    def _expand(self, written: Hop, hop: Hop) -> None:
        self.pending.remove(written)
        path = self.hops[written]
        rivals = [other for other in self.hops if other != written and set(other.types) & set(hop.types)]
        if path.shortest:
            if rivals:
                raise unsupported("shortestPath() beside other relationships of its type in one MATCH")
            self.steps.append(steps.shortest(hop, self.scope, every=path.shortest == "all"))
            self.bound.add(hop.variable)
            return
        # What is bound already is found again under another name, and compared.
        fresh = hop._replace(
            target=f"\0end {hop.variable}" if hop.target in self.bound else hop.target,
            variable=f"\0again {hop.variable}" if hop.variable in self.bound else hop.variable,
        )
        self.steps.append(self._follow(fresh, path, listed=bool(rivals) or fresh.variable != hop.variable))
        if fresh.target != hop.target:
            self.steps.append(steps.keep_same(hop.target, fresh.target))
        else:
            at_start = self.labels[hop.source] if hop.length and not hop.length[0] else []
            self._bind_node(hop.target, self._reachable(hop).union(at_start))
        if fresh.variable != hop.variable:
            self.steps += [
                steps.keep_bound(hop.variable, Relationship),
                steps.keep_same(hop.variable, fresh.variable),
            ]
        self.steps += [
            steps.keep_disjoint(hop.variable, other.variable) for other in rivals if other in self.followed
        ]
        self.bound.add(hop.variable)
        self.followed.append(written)

    def _follow(self, hop: Hop, path: PathPattern, *, listed: bool) -> Step:
        used = self._is_used(hop.variable) or self._is_used(path.variable)
        if hop.length is None:
            return steps.expand(hop, self.scope, listed=listed or used)
        only_ends = not (listed or self._needs_paths(hop.variable) or self._needs_paths(path.variable))
        if only_ends and self.usage.ignores_repeats and hop.direction != "both" and hop.length[0] <= 1:
            return steps.expand_distinct(hop, self.scope, measured=used)
        return steps.expand_paths(hop, self.scope, listed=listed or used)
