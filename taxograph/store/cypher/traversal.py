"""The three ways to follow a variable-length relationship: all paths, distinct ends, shortest paths."""

from collections.abc import Iterator, Mapping, Sequence

from taxograph.store.cypher.batch import BATCH_ROWS
from taxograph.store.cypher.limits import Budget
from taxograph.store.cypher.values import GraphNode, Relationship

Hops = tuple[int, int | None]
Adjacency = Mapping[GraphNode, Sequence[Relationship]]
Found = tuple[GraphNode, list[Relationship] | None]


def all_paths(
    start: GraphNode, adjacency: Adjacency, hops: Hops, budget: Budget, *, listed: bool
) -> Iterator[list[Found]]:
    """The end of each path that repeats no relationship, with the path if `listed`; a page at a time."""
    least, most = hops
    page: list[Found] = [(start, [])] if least == 0 else []
    path: dict[Relationship, None] = {}  # Ordered, and quick to search.
    stack = [(start, iter(adjacency[start]))] if most != 0 else []
    followed = copied = 0
    while stack:
        node, untried = stack[-1]
        if (relationship := next(untried, None)) is None:
            stack.pop()
            if path:
                path.popitem()
        elif relationship not in path:
            path[relationship], end = None, relationship.other(node)
            if len(path) >= least:
                page.append((end, list(path) if listed else None))
                copied += listed * len(path)
            stack.append((end, iter(() if len(path) == most else adjacency[end])))
            if (followed := followed + 1) == BATCH_ROWS:
                budget.count_paths(followed)
                budget.count_steps(copied)
                yield page
                page, followed, copied = [], 0, 0
    budget.count_paths(followed)
    yield page


def distances(
    start: GraphNode, neighbours: Mapping[GraphNode, Sequence[GraphNode]], hops: Hops
) -> dict[GraphNode, int]:
    """Each end once, by breadth-first search. For one direction and a least length of 0 or 1."""
    least, most = hops
    found = {} if least else {start: 0}
    queue = [start]
    for node in queue:
        distance = found.get(node, 0) + 1
        if most is not None and distance > most:
            continue
        for end in neighbours[node]:
            if end not in found:
                found[end] = distance
                queue.append(end)
    return found


class ShortestPaths:
    """A breadth-first search from one node, which goes only as far as it has been asked to."""

    def __init__(self, start: GraphNode, adjacency: Adjacency, most: int | None, budget: Budget) -> None:
        self.start, self._adjacency, self._hops_left, self._budget = start, adjacency, most, budget
        self._last_steps: dict[GraphNode, list[Relationship]] = {start: []}
        self._frontier = [start]

    def to(self, end: GraphNode) -> Iterator[list[Relationship]]:
        while end not in self._last_steps and self._frontier and self._hops_left != 0:
            self._advance()
        stack: list[tuple[GraphNode, list[Relationship]]] = [(end, [])] if end in self._last_steps else []
        while stack:
            node, rest = stack.pop()
            if node is self.start:
                self._budget.count_paths(1)
                yield rest
            self._budget.count_steps(len(rest))
            stack += [(step.other(node), [step, *rest]) for step in reversed(self._last_steps[node])]

    def _advance(self) -> None:
        level: dict[GraphNode, list[Relationship]] = {}
        for node in self._frontier:
            self._budget.count_steps(len(self._adjacency[node]))
            for relationship in self._adjacency[node]:
                if (end := relationship.other(node)) not in self._last_steps:
                    level.setdefault(end, []).append(relationship)
        self._last_steps |= level
        self._frontier = list(level)
        self._hops_left = self._hops_left and self._hops_left - 1
