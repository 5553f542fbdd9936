"""What a place that holds taxonomies must do."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from taxograph.errors import plural
from taxograph.store.delta import Delta
from taxograph.store.queries import Query
from taxograph.store.schema import Header, ReadOnlyTables, Row, Tables


class Result(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Any]]


class UserData(NamedTuple):
    """What users have attached to a taxonomy's nodes in Neo4j."""

    relationships: int = 0
    annotated: int = 0  # Our nodes and relationships with a label or property of theirs.

    def __str__(self) -> str:
        annotated = plural(self.annotated, "node or edge", "nodes and edges")
        parts = (
            self.relationships and f"{plural(self.relationships, 'relationship')} of yours",
            self.annotated and f"your labels or properties on {annotated}",
        )
        return " and ".join(part for part in parts if part) or "nothing of yours"


class Conflict(Exception):
    """The name no longer holds what the writer expected: another writer came first."""


class Engine(Protocol):
    """Each write is atomic, and raises `Conflict` unless the name still holds `old`.

    After reading, the caller checks that `header` is still current.
    """

    batch_rows: int  # About how many rows one counting query should hold at once.
    editable_by_hand: bool  # Whether users can write to the graph with Cypher.

    def headers(self) -> dict[str, Header]: ...

    def finish(self, header: Header) -> None:
        """Applies the rest of a pending write."""
        ...

    def check_writable(self) -> None: ...

    def read(self, header: Header, names: Iterable[str]) -> Tables:
        """Whole tables, in order of position."""
        ...

    def select(
        self, header: Header, table: str, column: str, values: Collection[Any], *, starts: bool = False
    ) -> list[Row]:
        """The rows whose indexed column has, or `starts` with, one of the values."""
        ...

    def walk(self, header: Header, terms: Collection[int], *, up: bool, limit: int) -> list[int]:
        """The terms with their ancestors or descendants. It may stop at `limit` of them."""
        ...

    def listing(self, header: Header, name: str, params: Mapping[str, Any]) -> list[Row]:
        """One of the sorted lists that a `Reader` pages through."""
        ...

    def retired_terms(self, header: Header) -> list[tuple[int, str, str | None]]:
        """The local id, name and IRI of each term that is kept only for the sake of users' data."""
        ...

    def user_data(self, header: Header) -> UserData: ...

    def may_have_changed(self, header: Header) -> bool:
        """A quick test for terms, topics and links that were added or deleted by hand."""
        ...

    def is_out_of_date(self, header: Header) -> bool:
        """A slower test, for folded names and depths that a change by hand left behind."""
        ...

    def has_current_counts(self, header: Header) -> bool:
        """Whether an is-a taxonomy's stored counts and depths are sure to be right."""
        ...

    def take_census(self, header: Header) -> None:
        """From now on, `may_have_changed` compares with the graph as it is."""
        ...

    def strays(self, header: Header) -> list[tuple[tuple[str, ...], str]]:
        """The names of what was added by hand and cannot be part of the taxonomy, each with the reason."""
        ...

    def write(self, header: Header, tables: ReadOnlyTables) -> None:
        """A new taxonomy."""
        ...

    def update(self, header: Header, delta: Delta, old: Header) -> None: ...

    def delete(self, old: Header) -> None: ...

    def scratch(self, header: Header, tables: Tables) -> AbstractContextManager[None]:
        """Lets queries see a taxonomy for a while, without keeping it."""
        ...

    def run(self, query: Query, params: Mapping[str, Any], scope: Sequence[Header]) -> Result:
        """One of our own queries, which reads only the taxonomies in `scope`."""
        ...

    def cypher(self, text: str, params: Mapping[str, Any], *, write: bool) -> Result: ...

    def clean(self, older_than: float) -> int:
        """Removes what writers that died at least so many seconds ago left behind, and counts it."""
        ...

    def close(self) -> None: ...
