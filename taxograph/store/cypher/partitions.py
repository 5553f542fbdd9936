"""The rows of each taxonomy and label, and when to read them by index or in bulk."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

from taxograph.store.cypher.values import GraphNode
from taxograph.store.file_tables import INDEXES
from taxograph.store.schema import SHARED_FROM, TABLES, Header, Row

# A look-up by index costs about as much as reading this many rows in bulk.
ROWS_PER_LOOKUP = 12


class Cache(dict[Any, Any]):
    """Loads a value when its key is first asked for."""

    def __init__(self, load: Callable[[Any], Any]) -> None:
        self._load = load

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._load(key)
        return value


class TaxonomyRows:
    """One taxonomy's rows."""

    def __init__(self, header: Header) -> None:
        self.header = header
        # With Neo4j's own bookkeeping, as it stands there while nothing was changed by hand.
        self.properties = header._asdict() | {"claim": header.name, "census": [0] * 5, "verified": 0}

    def connect(self, db: sqlite3.Connection, slot: int) -> None:
        """Before each query."""
        self._db, self._slot = db, slot

    def rows(self, table: str, columns: Iterable[str], key: str = "", value: Any = None) -> Iterator[Row]:
        index = f"INDEXED BY {table}_{key}" if (table, key) in INDEXES else ""
        listed = ", ".join(f'"{column}"' for column in columns)
        query = f"SELECT {listed} FROM {table} {index} WHERE taxonomy = {self._slot}"
        if key:
            return self._db.execute(f'{query} AND "{key}" = ?', [value])
        return self._db.execute(f"{query} ORDER BY {', '.join(TABLES[table].keys)}")

    @cached_property
    def deprecated(self) -> set[int]:
        return {local for (local,) in self.rows("DeprecatedTerm", ["id"])}


class Partition:
    """The nodes with one label in one taxonomy, or the documents that taxonomies share."""

    def __init__(self, label: str, sources: Sequence[TaxonomyRows], *, shared: bool = False) -> None:
        self.label, self.sources, self.shared = label, sources, shared
        self.nodes: dict[Any, GraphNode] = Cache(partial(GraphNode, label, self))
        self.complete: set[Any] = set()  # What has been read in bulk.
        self._lookups: Counter[Any] = Counter()
        counted = {"Topic": "topics", "Document": "documents"}.get(label, "terms")
        self._size = sum(getattr(source.header, counted) for source in sources)

    def rows(self, table: str, columns: Sequence[str], key: str = "", value: Any = None) -> Iterator[Row]:
        """The first column holds local ids of this partition's label."""
        found = chain.from_iterable(source.rows(table, columns, key, value) for source in self.sources)
        return (
            (row for row in found if (row[0] >= SHARED_FROM) == self.shared)
            if self.label == "Document"
            else found
        )

    def prefers_bulk(self, what: Any) -> bool:
        return self._lookups[what] * ROWS_PER_LOOKUP > self._size

    def count_lookup(self, what: Any, rows: int = 1) -> None:
        self._lookups[what] += rows < ROWS_PER_LOOKUP  # One that gives many rows is as quick as the bulk.
