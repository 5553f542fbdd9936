"""Runs Cypher for a file store, and keeps what it has read for as long as the taxonomies are unchanged."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from taxograph.model.garbage import without_collection
from taxograph.store import file_tables
from taxograph.store.cypher.interpreter import execute
from taxograph.store.cypher.partitions import TaxonomyRows
from taxograph.store.cypher.sqlite_graph import SqliteGraph
from taxograph.store.engine import Conflict, Result
from taxograph.store.schema import Header, Tables


class CypherRunner:
    def __init__(self) -> None:
        self._graph = SqliteGraph([])
        self._scratch: dict[Header, sqlite3.Connection] = {}
        self._lock = threading.Lock()

    def run(
        self,
        db: sqlite3.Connection | None,
        text: str,
        params: Mapping[str, Any],
        scope: Sequence[Header] | None,
    ) -> Result:
        """`db` is in a transaction, or None for an empty store. No scope means all that is stored."""
        found = db.execute(f"SELECT slot, {file_tables.HEADER} FROM Taxonomy ORDER BY name") if db else ()
        places = {Header(*header): (db, slot) for slot, *header in found} if db else {}
        headers = list(places if scope is None else dict.fromkeys(scope))
        places |= {header: (own, 1) for header, own in self._scratch.copy().items()}
        if not places.keys() >= set(headers):
            raise Conflict
        with self._lock, without_collection():
            if [source.header for source in self._graph.sources] != headers:
                self._graph = SqliteGraph([TaxonomyRows(header) for header in headers])
            for source in self._graph.sources:
                source.connect(*places[source.header])
            return Result(*execute(self._graph, text, params))

    @contextmanager
    def scratch(self, header: Header, tables: Tables) -> Iterator[None]:
        """Holds a taxonomy in a database of its own, in memory."""
        with closing(sqlite3.connect(":memory:", check_same_thread=False)) as db:
            file_tables.create(db)
            file_tables.add_taxonomy(db, header, tables)
            self._scratch[header] = db
            try:
                yield
            finally:
                del self._scratch[header]
