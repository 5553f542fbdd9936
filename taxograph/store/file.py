"""The store that needs no set-up: one SQLite file, with a table for each label and relationship type."""

import os
import sqlite3
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from taxograph import progress
from taxograph.errors import StoreError
from taxograph.store import file_changes, file_listings, file_tables
from taxograph.store.delta import Delta
from taxograph.store.engine import Conflict, Result, UserData
from taxograph.store.file_tables import APPLICATION_ID, HEADER, HEADER_MARKS
from taxograph.store.migration import migrate
from taxograph.store.queries import Query
from taxograph.store.schema import FORMAT, TABLES, Header, ReadOnlyTables, Row, Tables

if TYPE_CHECKING:
    from taxograph.store.cypher.runner import CypherRunner

LOCK_TRIES, LOCK_SECONDS = 600, 0.2  # Short waits, since Ctrl-C cannot interrupt one.
MAX_SCANNED_TERMS = 10_000  # Up to here a search takes a few milliseconds without an index.
WRITE_CACHE_KB = 100_000  # Holds the indexes of a large taxonomy while they fill.


class _OldFormat(Exception):
    """The file must be migrated before it can be read."""


class FileEngine:
    batch_rows = 50_000  # Larger batches take more memory, and are no quicker.
    editable_by_hand = False

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._scratch: dict[str, Tables] = {}
        self._migrated_copy: tempfile.TemporaryDirectory[str] | None = None
        self.headers()

    def headers(self) -> dict[str, Header]:
        with self.reading() as db:
            found = db.execute(f"SELECT {HEADER} FROM Taxonomy ORDER BY name") if db else ()
            return {row[1]: Header(*row) for row in found}

    def finish(self, header: Header) -> None:
        pass  # A write is one transaction, so none is ever pending.

    def check_writable(self) -> None:
        if not self.path.parent.is_dir():
            raise StoreError(
                f"The folder {self.path.parent} does not exist; create it, or give another --store"
            )
        if not all(os.access(path, os.W_OK) for path in (self.path.parent, self.path) if path.exists()):
            raise StoreError(
                f"{self.path} cannot be written; change its permissions, or give another --store"
            )

    def read(self, header: Header, names: Iterable[str]) -> Tables:
        if header.id in self._scratch:
            return {name: self._scratch[header.id][name] for name in names}
        with self.reading_from(header) as (db, slot):
            return {name: file_tables.read(db, TABLES[name], slot) for name in names}

    def select(
        self, header: Header, table: str, column: str, values: Collection[Any], *, starts: bool = False
    ) -> list[Row]:
        if not values:
            return []
        with self.reading_from(header) as (db, slot):
            return file_tables.select(db, TABLES[table], slot, column, values, starts)

    def walk(self, header: Header, terms: Collection[int], *, up: bool, limit: int) -> list[int]:
        with self.reading_from(header) as (db, slot):
            return file_tables.walk(db, slot, terms, up, limit)

    def listing(self, header: Header, name: str, params: Mapping[str, Any]) -> list[Row]:
        if name == "search" and header.terms > MAX_SCANNED_TERMS:
            self._index_for_search(header)
        with self.reading_from(header) as (db, slot):
            return file_listings.listing(db, slot, name, params)

    def _index_for_search(self, header: Header) -> None:
        """On first use, since it would slow down every save and only the workbench needs it."""
        with self.reading_from(header) as (db, slot):
            if file_tables.has_search_index(db, slot):
                return
        with suppress(StoreError), self.writing() as db:  # A read-only file is scanned.
            file_tables.create_search_index(db, _slot(db, header))

    # Cypher only reads here, so users can attach nothing and change nothing.

    def retired_terms(self, header: Header) -> list[tuple[int, str, str | None]]:
        return []

    def user_data(self, header: Header) -> UserData:
        return UserData()

    def may_have_changed(self, header: Header) -> bool:
        return False

    def is_out_of_date(self, header: Header) -> bool:
        return False

    def has_current_counts(self, header: Header) -> bool:
        return True

    def take_census(self, header: Header) -> None:
        pass

    def strays(self, header: Header) -> list[tuple[tuple[str, ...], str]]:
        return []

    def write(self, header: Header, tables: ReadOnlyTables) -> None:
        with self.writing() as db:
            if db.execute("SELECT 1 FROM Taxonomy WHERE name = ?", (header.name,)).fetchone():
                raise Conflict
            file_tables.add_taxonomy(db, header, tables)

    def update(self, header: Header, delta: Delta, old: Header) -> None:
        with self.writing() as db:
            slot = _slot(db, old)
            db.execute(f"UPDATE Taxonomy SET ({HEADER}) = ({HEADER_MARKS}) WHERE slot = {slot}", header)
            file_changes.apply(db, slot, delta)

    def delete(self, old: Header) -> None:
        with self.writing() as db:
            file_tables.drop_taxonomy(db, _slot(db, old))

    @contextmanager
    def scratch(self, header: Header, tables: Tables) -> Iterator[None]:
        self._scratch[header.id] = tables
        try:
            with self._runner.scratch(header, tables):
                yield
        finally:
            del self._scratch[header.id]

    def run(self, query: Query, params: Mapping[str, Any], scope: Sequence[Header]) -> Result:
        with self.reading() as db:
            return self._runner.run(db, query.text, params, scope)

    def cypher(self, text: str, params: Mapping[str, Any], *, write: bool) -> Result:
        with self.reading() as db:
            return self._runner.run(db, text, params, None)

    def clean(self, older_than: float) -> int:
        return 0  # SQLite rolls an unfinished write back when the file is next opened.

    def close(self) -> None:
        vars(self).pop("_runner", None)
        if self._migrated_copy:
            self._migrated_copy.cleanup()
        self._migrated_copy = None

    @cached_property
    def _runner(self) -> "CypherRunner":
        from taxograph.store.cypher.runner import CypherRunner

        return CypherRunner()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection | None]:
        """A read transaction, or None while nothing is stored, so that reading never creates a file."""
        if not self.path.exists():
            yield None
            return
        try:
            with self._transaction(self.path, write=False) as db:
                yield db
        except _OldFormat:
            with self._transaction(self._migrated(), write=False) as db:
                yield db

    @contextmanager
    def reading_from(self, header: Header) -> Iterator[tuple[sqlite3.Connection, int]]:
        """A read transaction, and the taxonomy's slot."""
        with self.reading() as db:
            if db is None:
                raise Conflict
            yield db, _slot(db, header)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        self.check_writable()
        with self._transaction(self.path, write=True) as db:
            assert db is not None
            yield db

    def _migrated(self) -> Path:
        """The file itself once it is migrated, or a temporary copy if it cannot be written."""
        if self._migrated_copy is None:
            try:
                with self.writing():
                    progress.note(f"Migrating {self.path} to store format {FORMAT}.")
                return self.path
            except StoreError:
                self._migrated_copy = self._migrate_copy()
        return Path(self._migrated_copy.name, "store.db")

    def _migrate_copy(self) -> "tempfile.TemporaryDirectory[str]":
        folder = tempfile.TemporaryDirectory(prefix="taxograph-")
        path = Path(folder.name, "store.db")
        try:
            with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(path)) as target:
                source.backup(target)
        except sqlite3.Error as error:
            folder.cleanup()
            raise StoreError(self._explain(error)) from error
        with self._transaction(path, write=True):
            return folder

    @contextmanager
    def _transaction(self, path: Path, *, write: bool) -> Iterator[sqlite3.Connection | None]:
        db = None
        try:
            db = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
            version = self._begin(db, write)
            if write:
                db.execute(f"PRAGMA cache_size = -{WRITE_CACHE_KB}")
                if version < FORMAT:
                    (migrate if version else file_tables.create)(db)
            elif 0 < version < FORMAT:
                raise _OldFormat
            yield db if version or write else None
            db.execute("COMMIT")
        except sqlite3.Error as error:
            raise StoreError(self._explain(error)) from error
        finally:
            if db:
                db.close()  # Rolls back whatever was not committed.

    def _begin(self, db: sqlite3.Connection, write: bool) -> int:
        """Takes the lock, and returns the file's format, or 0 if it is still empty."""
        for tries_left in reversed(range(LOCK_TRIES)):
            try:
                if not db.in_transaction:
                    db.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
                (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                    raise
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application == APPLICATION_ID and version > FORMAT:
            raise StoreError(f"{self.path} has format {version}, newer than {FORMAT}; upgrade taxograph")
        # SQLite takes a file of one byte for an empty database.
        if application != APPLICATION_ID and (tables or application or self.path.stat().st_size):
            raise StoreError(self._not_a_store())
        return version if tables else 0

    def _not_a_store(self) -> str:
        return f"{self.path} is not a taxograph store, and was left as it is; give another --store"

    def _explain(self, error: sqlite3.Error) -> str:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB or self.path.is_dir():
            return self._not_a_store()
        remedy = {
            sqlite3.SQLITE_BUSY: "wait for the other program that uses it",
            sqlite3.SQLITE_CORRUPT: "restore it from a backup",
        }.get(code, "check the free space and permissions there")
        return f"The store {self.path} cannot be used ({error}), and is unchanged; {remedy}"


def _slot(db: sqlite3.Connection, header: Header) -> int:
    found = db.execute(
        "SELECT slot FROM Taxonomy WHERE id = ? AND revision = ?", (header.id, header.revision)
    )
    if (row := found.fetchone()) is None:
        raise Conflict
    return row[0]
