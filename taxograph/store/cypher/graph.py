"""All that the interpreter may ask of the stored graph."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from taxograph.store.cypher.syntax import Direction
from taxograph.store.cypher.values import GraphNode, Relationship


class Graph(Protocol):
    """Mappings load an entry when it is first asked for. Callers never change what they are given."""

    labels: Mapping[str, tuple[str, ...]]  # All the labels of a node, by its main one.
    ends: Mapping[str, tuple[tuple[str, ...], ...]]  # The main labels that each type may lead from, and to.

    def scan(self, label: str) -> Iterator[Sequence[GraphNode]]:
        """The nodes with a main label, a page at a time."""
        ...

    def is_indexed(self, label: str, key: str) -> bool: ...

    def seek(self, label: str, key: str, value: Any) -> Sequence[GraphNode]:
        """At least the nodes whose property has this value."""
        ...

    def property(self, key: str) -> Mapping[Any, Any]:
        """Its value for each node and relationship; null for null."""
        ...

    def properties(self, entity: GraphNode | Relationship) -> dict[str, Any]: ...

    def relationships(
        self, types: tuple[str, ...], direction: Direction
    ) -> Mapping[GraphNode, Sequence[Relationship]]: ...

    def neighbours(
        self, types: tuple[str, ...], direction: Direction
    ) -> Mapping[GraphNode, Sequence[GraphNode]]:
        """The other end of each of those relationships."""
        ...

    def typical_count(self, label: str) -> float:
        """For the planner: roughly how many such nodes a store has."""
        ...

    def typical_degree(self, type: str, direction: Direction) -> float: ...
