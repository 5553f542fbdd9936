"""The SQLite tables of the file store: their layout, and reading and writing their rows.

Every table starts with `taxonomy`, the `slot` of a row of the table `Taxonomy`.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from operator import countOf, itemgetter
from typing import Any

from taxograph.store.columns import column, to_json
from taxograph.store.schema import (
    FORMAT,
    HEADER_COLUMNS,
    TABLES,
    TERM_TABLES,
    Header,
    ReadOnlyTables,
    Row,
    TableSchema,
)

APPLICATION_ID = int.from_bytes(b"TXGR")
ROWS_A_STATEMENT = 64  # Much faster than a statement for each row.
BULK_ROWS = 10_000
SORT_THREADS, SORT_RUN_KB, UNWRITTEN_PAGES = 2, 2000, 25_000
HEADER = ", ".join(f'"{name}"' for name in Header._fields)
HEADER_MARKS = ", ".join("?" * len(Header._fields))
_TYPES = {
    "text": "TEXT",
    "texts": "TEXT",
    "int": "INTEGER",
    "bool": "INTEGER",
    "float": "REAL",
    "bytes": "BLOB",
}
_EMPTY: dict[Any, str] = {None: "NULL", False: "0", (): "'[]'", "[]": "'[]'"}  # As SQL.
# By table and name: the columns after `taxonomy`, and which rows are in it.
INDEXES = {
    **{(table, "folded"): ("folded", "") for table in (*TERM_TABLES, "Topic")},
    **{(table, "uri"): ("uri", "uri IS NOT NULL") for table in (*TERM_TABLES, "Topic", "Mapping")},
    **{(table, "term_number"): ("term_number", "term_number IS NOT NULL") for table in TERM_TABLES},
    **{(name, "end_id"): ("end_id", "") for name, table in TABLES.items() if not table.is_node},
    ("Document", "name"): ("name", ""),
    ("Term", "top"): ("folded, status, depth", "depth = 0"),
    ("IS_A", "unreviewed"): ("score", "status = 'proposed' AND score IS NOT NULL"),
}


def create(db: sqlite3.Connection) -> None:
    header = ", ".join(f'"{name}" {_TYPES[kind]}' for name, kind in HEADER_COLUMNS.items())
    db.execute(f"CREATE TABLE Taxonomy (slot INTEGER PRIMARY KEY, {header}, UNIQUE (name))")
    for name, table in TABLES.items():
        columns = ", ".join([*table.keys, *(f'"{c}" {_TYPES[kind]}' for c, kind in table.columns.items())])
        key = f"PRIMARY KEY (taxonomy, {', '.join(primary_key(table))})"
        db.execute(f"CREATE TABLE {name} (taxonomy INTEGER, {columns}, {key}) WITHOUT ROWID")
    for name, index in INDEXES:
        _create_index(db, name, index)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _create_index(db: sqlite3.Connection, table: str, index: str) -> None:
    columns, condition = INDEXES[table, index]
    db.execute(
        f"CREATE INDEX {table}_{index} ON {table} (taxonomy, {columns}) {condition and 'WHERE'} {condition}"
    )


def primary_key(table: TableSchema) -> list[str]:
    return [*table.keys, "position"] if table.ordered and not table.is_node else table.keys


def add_taxonomy(db: sqlite3.Connection, header: Header, tables: ReadOnlyTables) -> None:
    slot = db.execute(f"INSERT INTO Taxonomy ({HEADER}) VALUES ({HEADER_MARKS})", header).lastrowid
    assert slot is not None
    for name, rows in tables.items():
        insert(db, TABLES[name], slot, rows)


def drop_taxonomy(db: sqlite3.Connection, slot: int) -> None:
    for name in TABLES:
        db.execute(f"DELETE FROM {name} WHERE taxonomy = {slot}")
    db.execute(f"DELETE FROM Taxonomy WHERE slot = {slot}")
    db.execute(f"DROP TABLE IF EXISTS search_{slot}")


def has_search_index(db: sqlite3.Connection, slot: int) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [f"search_{slot}"]).fetchone())


def create_search_index(db: sqlite3.Connection, slot: int) -> None:
    if not has_search_index(db, slot):
        keys = f"SELECT id, search_key FROM Term WHERE taxonomy = {slot}"
        trigrams = "fts5(search_key, tokenize='trigram case_sensitive 1')"
        db.execute(f"CREATE VIRTUAL TABLE search_{slot} USING {trigrams}")
        db.execute(f"INSERT INTO search_{slot} (rowid, search_key) {keys}")


def insert(db: sqlite3.Connection, table: TableSchema, slot: int, rows: Sequence[Row]) -> None:
    """Overwrites a row with the same key."""
    with indexed_afterwards(db, table.name, len(rows)):
        if table.ends[0] != "Document" or len(rows) < BULK_ROWS:
            insert_rows(db, f"REPLACE INTO {table.name}", slot, rows, _list_columns(table))
            return
        # Their ids are hashes, and a B-tree fills far quicker in order.
        db.execute(f"CREATE TEMP TABLE unsorted AS SELECT * FROM {table.name} LIMIT 0")
        insert_rows(db, "INSERT INTO unsorted", slot, rows)
        with _sorting_in_threads(db):
            db.execute(f"REPLACE INTO {table.name} SELECT * FROM unsorted ORDER BY {table.keys[0]}")
        db.execute("DROP TABLE unsorted")


@contextmanager
def indexed_afterwards(db: sqlite3.Connection, table: str, rows: int) -> Iterator[None]:
    """Where new rows outnumber the old, building a table's indexes anew is quicker than adding to them."""
    is_bulk = rows >= BULK_ROWS and rows > db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    indexes = [index for name, index in INDEXES if name == table and is_bulk]
    for index in indexes:
        db.execute(f"DROP INDEX {table}_{index}")
    yield
    with _sorting_in_threads(db) if indexes else nullcontext():
        for index in indexes:
            _create_index(db, table, index)


@contextmanager
def _sorting_in_threads(db: sqlite3.Connection) -> Iterator[None]:
    """SQLite gives other threads only runs of the cache's size. An early spill would lock readers out."""
    (usual,) = db.execute("PRAGMA cache_size").fetchone()
    db.execute(f"PRAGMA threads = {SORT_THREADS}")
    db.execute(f"PRAGMA cache_spill = {UNWRITTEN_PAGES}")
    db.execute(f"PRAGMA cache_size = -{SORT_RUN_KB}")
    yield
    db.execute(f"PRAGMA cache_size = {usual}")


def insert_rows(
    db: sqlite3.Connection, start: str, slot: int, rows: Sequence[Row], lists: Collection[int] = ()
) -> None:
    """Binding takes most of the time, so a column that is empty throughout goes in the statement."""
    if not rows:
        return
    marks, columns = [str(slot)], []
    for at, first in enumerate(rows[0]):
        is_empty = (
            at
            and not isinstance(first, list)
            and first in _EMPTY
            and countOf(column(rows, at), first) == len(rows)
        )
        marks.append(_EMPTY[first] if is_empty else "?")
        if not is_empty:
            columns.append(map(_list_as_json, column(rows, at)) if at in lists else column(rows, at))
    row, values = f"({', '.join(marks)})", chain.from_iterable(zip(*columns, strict=True))
    while batch := tuple(islice(values, ROWS_A_STATEMENT * len(columns))):
        db.execute(f"{start} VALUES {', '.join([row] * (len(batch) // len(columns)))}", batch)


def _list_columns(table: TableSchema) -> list[int]:
    return [table.at(name) for name, kind in table.properties.items() if kind == "texts"]


def _list_as_json(texts: Sequence[str]) -> str:
    return to_json(texts) if texts else "[]"


def columns_of(table: TableSchema) -> str:
    """For a query that calls the table `t`."""
    return ", ".join(f't."{name}"' for name in [*table.keys, *table.columns])


def parsed(table: TableSchema, found: Iterable[Row]) -> list[Row]:
    """The rows as the schema has them: with tuples where SQLite has JSON."""
    if not (lists := _list_columns(table)):
        return list(found)

    rows = list(found)
    columns: list[Iterable[Any]] = [column(rows, at) for at in range(len(table.keys) + len(table.columns))]
    for at in lists:
        columns[at] = [() if text == "[]" else tuple(json.loads(text)) for text in columns[at]]
    return list(zip(*columns, strict=True))


def read(db: sqlite3.Connection, table: TableSchema, slot: int) -> list[Row]:
    rows = parsed(
        table, db.execute(f"SELECT {columns_of(table)} FROM {table.name} t WHERE taxonomy = {slot}")
    )
    if table.ordered:
        rows.sort(key=itemgetter(-1))
    return rows


def select(
    db: sqlite3.Connection, table: TableSchema, slot: int, key: str, values: Collection[Any], starts: bool
) -> list[Row]:
    index = f"INDEXED BY {table.name}_{key}" if (table.name, key) in INDEXES else ""
    test = "BETWEEN v.value AND v.value || char(1114111)" if starts else "= v.value"
    query = f"""SELECT {columns_of(table)} FROM json_each(?) v CROSS JOIN {table.name} t {index}
        WHERE t.taxonomy = {slot} AND t."{key}" {test}"""
    return parsed(table, db.execute(query, [json.dumps(list(set(values)))]))


def walk(db: sqlite3.Connection, slot: int, terms: Collection[int], up: bool, limit: int) -> list[int]:
    near, far, index = ("start_id", "end_id", "") if up else ("end_id", "start_id", "INDEXED BY IS_A_end_id")
    query = f"""WITH RECURSIVE found (term) AS (
        SELECT value FROM json_each(?)
        UNION SELECT {far} FROM found CROSS JOIN IS_A {index} WHERE taxonomy = {slot} AND {near} = term
        LIMIT {limit}) SELECT term FROM found"""
    return [term for (term,) in db.execute(query, [json.dumps(list(terms))])]
