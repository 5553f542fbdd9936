"""Taxonomies in Neo4j. Every node is marked `:Taxograph`, and no node without the mark is changed.

A new graph is loaded in batches under a staged root, and one small transaction gives it its name.
A stored graph is changed in place: in one transaction if the change is small, and else through a journal.
That is staged like a graph, committed by one small transaction, and then applied by whoever comes next.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from operator import itemgetter
from typing import Any

from neo4j import ManagedTransaction
from neo4j.exceptions import ConstraintError

from taxograph import progress
from taxograph.errors import InputError, StoreError
from taxograph.model.names import check_document_id, fold
from taxograph.store import server_listings, server_migration, statements, steps, user_data, verification
from taxograph.store.connection import Connection, Unreachable
from taxograph.store.delta import Delta
from taxograph.store.engine import Conflict, Result, UserData
from taxograph.store.queries import Query, queries
from taxograph.store.schema import (
    ABANDONED_SECONDS,
    FORMAT,
    FORMAT_1_TABLES,
    TABLES,
    Header,
    ReadOnlyTables,
    Row,
    Tables,
    node_id,
    prefix,
)
from taxograph.store.server_rows import local_id, parse_header, with_local_ids, with_node_ids

BATCH = 10_000
BATCHES_A_TRANSACTION = 3  # More would strain a server with a small heap.
INDEX_WAIT_SECONDS = 3600


class ServerEngine:
    batch_rows = 30_000  # Neo4j groups rows more slowly as its hash tables grow.
    editable_by_hand = True

    def __init__(self, address: str) -> None:
        self.connection = Connection(address)
        self._has_schema = False
        self._types_in_use: list[str] = []  # Of relationships. Asking for any other would be wasted.
        self._missing_indexes = dict(server_listings.INDEXES)
        try:
            self.headers()
        except BaseException:
            self.close()
            raise

    def headers(self) -> dict[str, Header]:
        # A write that brings a new type into use also changes a header, which makes its readers start again.
        ((roots, self._types_in_use),) = self.connection.read(_text("headers"))
        formats = (root["format"] for root in roots if type(root.get("format")) is int)
        if (newest := max(formats, default=0)) > FORMAT:
            raise StoreError(
                f"{self.connection.address} has format {newest}, newer than {FORMAT}; upgrade taxograph"
            )
        return {header.name: header for header in map(parse_header, roots)}

    def check_writable(self) -> None:
        if self._has_schema:
            return
        present = dict(self.connection.read(statements.INDEX_STATES))
        if missing := [text for name, text in statements.SCHEMA.items() if present.get(name) != "ONLINE"]:
            for statement in (statements.CREATE_LABELS, *missing):
                self.connection.write(statement)
            self.await_indexes()
        self._has_schema = True

    def await_indexes(self) -> None:
        for name, state in self.connection.read(statements.INDEX_STATES):
            if state == "POPULATING":
                self.connection.write("CALL db.awaitIndex($name, $wait)", name=name, wait=INDEX_WAIT_SECONDS)

    def read(self, header: Header, names: Iterable[str]) -> Tables:
        tables: Tables = {}
        for name in names:
            rows = self._rows(header, name, statements.read(TABLES[name]))
            tables[name] = sorted(rows, key=itemgetter(-1)) if TABLES[name].ordered else rows
        return tables

    def select(
        self, header: Header, table: str, column: str, values: Collection[Any], *, starts: bool = False
    ) -> list[Row]:
        schema, wanted = TABLES[table], list(set(values))
        if column in schema.keys:
            wanted = [node_id(header.id, schema.ends[schema.keys.index(column)], each) for each in wanted]
        statement = statements.select(schema, column, starts)
        parts = (wanted[start : start + BATCH] for start in range(0, len(wanted), BATCH))
        return [row for part in parts for row in self._rows(header, table, statement, values=part)]

    def walk(self, header: Header, terms: Collection[int], *, up: bool, limit: int) -> list[int]:
        ids = [node_id(header.id, "Term", term) for term in terms]
        found = self.connection.read(statements.walk(up), values=ids, limit=limit) if ids else []
        return [id for ((node,),) in found if (id := local_id(header.id, "Term")(node)) is not None]

    def listing(self, header: Header, name: str, params: Mapping[str, Any]) -> list[Row]:
        if statement := self._missing_indexes.pop(name, None):
            with suppress(StoreError):  # Without the right to make it, the listing is only slower.
                self.connection.write(statement)
                self.await_indexes()
        return server_listings.listing(self.connection, header, name, params)

    def retired_terms(self, header: Header) -> list[tuple[int, str, str | None]]:
        found = self.connection.read(_text("retired_terms"), id=header.id)
        return [(local_id(header.id, "Term")(id), str(name), uri and str(uri)) for id, name, uri in found]

    def user_data(self, header: Header) -> UserData:
        return self.connection.transaction(lambda tx: user_data.count(tx, header.id))

    def may_have_changed(self, header: Header) -> bool:
        return any(now != then for now, then in self.connection.read(_text("census"), id=header.id))

    def is_out_of_date(self, header: Header) -> bool:
        found = self.connection.read(_text("out_of_date"), id=header.id)
        return any(too_high or fold(str(name)) != folded for name, folded, too_high in found)

    def has_current_counts(self, header: Header) -> bool:
        return header.format == FORMAT and verification.is_current(self.connection, header.id)

    def strays(self, header: Header) -> list[tuple[tuple[str, ...], str]]:
        found = self.connection.read(_text("strays"), id=header.id)
        return [(tuple(str(name)[:100] for name in names), reason) for names, reason in found]

    def write(self, header: Header, tables: ReadOnlyTables) -> None:
        def publish(tx: ManagedTransaction) -> None:
            try:
                _expect(tx, "publish", id=header.id, name=header.name)
            except ConstraintError:
                raise Conflict from None

        with self._staged(header._asdict()):
            self._load(header, tables)
            self.connection.transaction(publish)
        self.take_census(header)
        verification.mark(self.connection, header.id, verification.last_transaction(self.connection))

    def update(self, header: Header, delta: Delta, old: Header) -> None:
        self.check_writable()
        _check_document_ids(delta.added)
        if old.format < header.format:
            server_migration.set_aside(self.connection, old)
        last = verification.last_transaction(self.connection)

        def apply(tx: ManagedTransaction) -> steps.Outcome:
            _expect(tx, "revise", id=old.id, revision=old.revision, header=header._asdict())
            verification.keep_mark(tx, old.id, last)
            outcome = steps.Outcome()
            for step in steps.steps_of(header.id, delta, BATCH):
                outcome.add(steps.apply(tx, header.id, step))
            return outcome

        if delta.tagged is None and delta.size <= BATCHES_A_TRANSACTION * BATCH:
            self.connection.transaction(apply).report()
        else:
            self.finish(self._commit_journal(header, delta, old))
        if delta.whole:
            self.take_census(header)

    def finish(self, header: Header) -> None:
        def next_step(tx: ManagedTransaction) -> steps.Outcome | None:
            found = tx.run(_text("next_step"), id=header.id, journal=header.pending).value()
            if found:
                return steps.apply(tx, header.id, steps.Step.unpacked(found[0]))
            tx.run(_text("close_journal"), id=header.id, journal=header.pending).consume()
            return None

        outcome = steps.Outcome()
        try:
            left = self.connection.read(_text("steps_left"), journal=header.pending)[0][0]
            with progress.stage("changing the graph in Neo4j", left) as advance:
                while done := self.connection.transaction(next_step):
                    outcome.add(done)
                    advance(1)
        except StoreError as error:
            raise StoreError(
                f"A change to {header.name!r} is safely stored, and the next command that may write will "
                f"finish it. This one could not: {error}"
            ) from error
        outcome.report()

    def delete(self, old: Header) -> None:
        self.connection.transaction(lambda tx: _expect(tx, "retire", id=old.id, revision=old.revision))
        with suppress(StoreError):  # The name is gone; the next write sweeps up the rest.
            self.clean(ABANDONED_SECONDS)

    @contextmanager
    def scratch(self, header: Header, tables: Tables) -> Iterator[None]:
        with self._staged(header._asdict()):
            self._load(header, tables)
            self.connection.write(_text("lend"), id=header.id, name=header.name)
            self.headers()
            yield

    def run(self, query: Query, params: Mapping[str, Any], scope: Sequence[Header]) -> Result:
        return self.connection.own_query(query.text, params)

    def cypher(self, text: str, params: Mapping[str, Any], *, write: bool) -> Result:
        if not write and not self.connection.only_reads(text, params):
            raise InputError("The query would change the database; give --write if that is what you want")
        return self.connection.query(text, params, write=write)

    def clean(self, older_than: float, own: str = "") -> int:
        self.connection.write(_text("abandon"), age=older_than * 1000, own=own)
        leftovers = self.connection.write("MATCH (x:RetiredTaxonomy:Taxograph) RETURN x.id")
        for (root,) in leftovers:
            for part in ("purge_documents", "purge"):
                while self.connection.write(_text(part), id=root, limit=BATCH // 2)[0][0]:
                    pass
            self.connection.write(_text("purge_root"), id=root)
        return len(leftovers)

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def _staged(self, properties: dict[str, Any]) -> Iterator[None]:
        """A root without a name. Unless it is published or committed meanwhile, it goes, with all it has."""
        self.check_writable()
        try:
            self.connection.write(_text("stage"), header=properties | {"name": None})
            yield
        except KeyboardInterrupt:
            # Stop at once: the next write removes a retired graph.
            with suppress(StoreError):
                self.connection.write(_text("abandon"), age=ABANDONED_SECONDS * 1000, own=properties["id"])
            raise
        except Unreachable:
            raise
        except Exception:
            self._sweep(properties["id"])
            raise
        self._sweep(properties["id"])

    def _sweep(self, own: str) -> None:
        with suppress(StoreError):  # What is stored is right already, and the next write tries again.
            self.clean(ABANDONED_SECONDS, own)

    def _write_staged(self, root: str, statement: str, **params: Any) -> None:
        def write(tx: ManagedTransaction) -> None:
            _expect(tx, "touch", id=root)
            tx.run(statement, params, id=root).consume()

        self.connection.transaction(write)

    def _load(self, header: Header, tables: ReadOnlyTables) -> None:
        _check_document_ids(tables)
        with progress.stage("writing to Neo4j", sum(map(len, tables.values()))) as advance:
            for name, table in TABLES.items():
                # Another taxonomy may hold a document already.
                statement = statements.overwrite(table) if name == "Document" else statements.create(table)
                for step in steps.batched("create", name, tables[name], BATCH):
                    self._write_staged(header.id, statement, rows=with_node_ids(header.id, table, step.rows))
                    advance(len(step.rows))

    def _commit_journal(self, header: Header, delta: Delta, old: Header) -> Header:
        journal = secrets.token_hex(6)
        header = header._replace(pending=journal)

        def commit(tx: ManagedTransaction) -> None:
            _expect(tx, "commit_journal", id=journal)
            _expect(tx, "revise", id=old.id, revision=old.revision, header=header._asdict())

        with self._staged({"id": journal, "steps": 0, "done": 0}):
            for step in progress.track(steps.steps_of(header.id, delta, BATCH), "writing to Neo4j"):
                self._write_staged(journal, _text("add_step"), data=step.packed())
            self.connection.transaction(commit)
        return header

    def take_census(self, header: Header) -> None:
        if header.format < FORMAT:  # There, the property would be the user's.
            return
        with suppress(StoreError):  # Without it, the next command only looks more closely.
            counts = [now for now, _ in self.connection.read(_text("census"), id=header.id)]
            self.connection.write(f"{statements.ROOT} SET x.census = $counts", id=header.id, counts=counts)

    def _rows(self, header: Header, table: str, statement: str, **params: Any) -> list[Row]:
        schema = TABLES[table]
        if (link := schema.owner if schema.is_node else table) and link not in self._types_in_use:
            return []
        if header.format == 1 and table not in FORMAT_1_TABLES:
            return []
        prefixes = [prefix(header.id, label) for label in TABLES[table].ends]
        found = self.connection.read(statement, id=header.id, prefixes=prefixes, **params)
        return with_local_ids(header, TABLES[table], [row for (row,) in found])


def _check_document_ids(tables: ReadOnlyTables) -> None:
    for row in tables["Document"]:
        check_document_id(row[1])


def _text(name: str) -> str:
    return queries()[name].text


def _expect(tx: ManagedTransaction, query: str, **params: Any) -> None:
    if not list(tx.run(_text(query), params)):
        raise Conflict
