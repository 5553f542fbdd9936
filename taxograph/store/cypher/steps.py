"""The steps that a MATCH is made of. Each adds columns to a batch, or drops some of its rows."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from operator import eq
from typing import Any, NamedTuple

from taxograph.store.cypher import traversal
from taxograph.store.cypher.batch import Batch, Batches, Column, Step, flatten, pick, run_steps, unwind
from taxograph.store.cypher.limits import Refusal
from taxograph.store.cypher.scope import Evaluate, VariableScope
from taxograph.store.cypher.syntax import Direction, PathPattern
from taxograph.store.cypher.values import GraphNode, Path, Relationship, require

_OPPOSITE: dict[Direction, Direction] = {"out": "in", "in": "out", "both": "both"}


class Hop(NamedTuple):
    """A relationship pattern, as it is followed."""

    source: str
    variable: str
    target: str
    types: tuple[str, ...]
    direction: Direction
    length: traversal.Hops | None
    backwards: bool = False  # Against the order in which it was written.

    def reversed(self) -> "Hop":
        direction = _OPPOSITE[self.direction]
        return self._replace(
            source=self.target, target=self.source, direction=direction, backwards=not self.backwards
        )


def keep(test: Evaluate) -> Step:
    return lambda batch: [batch.where(test(batch))]


def keep_bound(name: str, kind: type) -> Step:
    """A null from an earlier clause matches nothing."""

    def test(batch: Batch) -> Column:
        require(f"the pattern's {name}", map(type, batch[name]), (kind,))
        return batch[name]

    return keep(test)


def keep_labels(name: str, labels: Collection[str]) -> Step:
    return keep(lambda batch: [node.label in labels for node in batch[name]])


def keep_same(one: str, other: str) -> Step:
    return keep(lambda batch: list(map(eq, batch[one], batch[other])))


def keep_disjoint(one: str, other: str) -> Step:
    """One MATCH uses no relationship twice."""

    def disjoint(a: Any, b: Any) -> bool:
        return set(_as_list(a)).isdisjoint(_as_list(b))

    return keep(lambda batch: list(map(disjoint, batch[one], batch[other])))


def scan(name: str, labels: Sequence[str], scope: VariableScope) -> Step:
    def step(batch: Batch) -> Batches:
        pages = (
            (row, page) for row in range(batch.size) for label in labels for page in scope.graph.scan(label)
        )
        return unwind(batch, name, pages, scope.budget)

    return step


def seek(
    name: str, labels: Sequence[str], wanted: Sequence[tuple[str, Evaluate]], scope: VariableScope
) -> Step:
    """The nodes that may have, for one of the keys, one of the values in the row's list."""

    def candidates(*lists: Any) -> list[GraphNode]:
        found: list[GraphNode] = []
        for (key, _), values in zip(wanted, lists, strict=True):
            for value in values or ():
                for label in labels:
                    found += scope.graph.seek(label, key, value)
        return list(dict.fromkeys(found))

    def step(batch: Batch) -> Batches:
        found = map(candidates, *(values(batch) for _, values in wanted))
        return unwind(batch, name, enumerate(found), scope.budget)

    return step


def expand(hop: Hop, scope: VariableScope, *, listed: bool) -> Step:
    """Follows one relationship, and binds it if `listed`."""
    neighbours = scope.graph.neighbours(hop.types, hop.direction)
    adjacency = scope.graph.relationships(hop.types, hop.direction)

    def nodes_only(batch: Batch) -> Batches:
        return unwind(
            batch, hop.target, enumerate(map(neighbours.__getitem__, batch[hop.source])), scope.budget
        )

    def step(batch: Batch) -> Batches:
        sources = batch[hop.source]
        for rows, found in flatten(enumerate(map(adjacency.__getitem__, sources)), scope.budget):
            targets = list(map(Relationship.other, found, pick(sources, rows)))
            yield batch.select(rows, {hop.variable: found, hop.target: targets})

    return step if listed else nodes_only


def expand_paths(hop: Hop, scope: VariableScope, *, listed: bool) -> Step:
    adjacency, length = scope.graph.relationships(hop.types, hop.direction), hop.length
    assert length

    def step(batch: Batch) -> Batches:
        pages = (
            (row, page)
            for row, start in enumerate(batch[hop.source])
            for page in traversal.all_paths(start, adjacency, length, scope.budget, listed=listed)
        )
        for rows, found in flatten(pages, scope.budget):
            paths = [path[::-1] if path and hop.backwards else path for _, path in found]
            yield batch.select(rows, {hop.target: [end for end, _ in found], hop.variable: paths})

    return step


def expand_distinct(hop: Hop, scope: VariableScope, *, measured: bool) -> Step:
    """One row for each end. If `measured`, the variable is a list of which only the least size is right."""
    neighbours, length = scope.graph.neighbours(hop.types, hop.direction), hop.length
    assert length

    def step(batch: Batch) -> Batches:
        searches = (traversal.distances(start, neighbours, length) for start in batch[hop.source])
        if not measured:
            yield from unwind(batch, hop.target, enumerate(searches), scope.budget)
            return
        for rows, found in flatten(enumerate(each.items() for each in searches), scope.budget):
            lists = {distance: [None] * distance for distance in {distance for _, distance in found}}
            paths = [lists[distance] for _, distance in found]
            yield batch.select(rows, {hop.target: [end for end, _ in found], hop.variable: paths})

    return step


def shortest(hop: Hop, scope: VariableScope, *, every: bool) -> Step:
    """Both ends are bound."""
    adjacency = scope.graph.relationships(hop.types, hop.direction)
    least, most = hop.length or (1, 1)

    def paths(batch: Batch) -> Iterator[tuple[int, Column]]:
        search = None
        for row, (start, end) in enumerate(zip(batch[hop.source], batch[hop.target], strict=True)):
            if start is end and least:
                raise Refusal(
                    "shortestPath() cannot start and end at one node; add WHERE a <> b, or use *0.."
                )
            if search is None or search.start is not start:
                search = traversal.ShortestPaths(start, adjacency, most, scope.budget)
            for path in islice(search.to(end), None if every else 1):
                yield row, [path[::-1] if hop.backwards else path]

    return lambda batch: unwind(batch, hop.variable, paths(batch), scope.budget)


def bind_path(pattern: PathPattern, name: str) -> Step:
    def path(start: GraphNode, *parts: Any) -> Path:
        return Path(start, tuple(relationship for part in parts for relationship in _as_list(part)))

    names = [pattern.nodes[0].variable, *(relationship.variable for relationship in pattern.relationships)]
    return lambda batch: [batch.extend({name: list(map(path, *(batch[each] for each in names)))})]


def optional(steps: Sequence[Step], names: Sequence[str]) -> Step:
    """Rows without a match stay, in their places, with null for `names`."""
    number = "\0optional"

    def step(batch: Batch) -> Batches:
        done = 0
        for found in run_steps(steps, [batch.numbered(number)]):
            matched = found[number]
            missing = sorted(set(range(done, matched[-1])).difference(matched))
            rows, done = matched + missing, matched[-1] + 1
            order = sorted(range(len(rows)), key=rows.__getitem__)
            columns = {name: pick(found[name] + [None] * len(missing), order) for name in names}
            yield batch.select(pick(rows, order), columns)
        yield batch.select(range(done, batch.size), {name: [None] * (batch.size - done) for name in names})

    return step


def _as_list(value: Any) -> list[Relationship]:
    return value if type(value) is list else [value]
