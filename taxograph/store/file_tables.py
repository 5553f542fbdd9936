"""The SQLite tables of the file store: their layout, and reading and writing their rows.

Every table starts with `taxonomy`, the `slot` of a row of the table `Taxonomy`.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from taxograph.store.delta import Delta
from taxograph.store.schema import (
    FORMAT,
    HEADER_COLUMNS,
    TABLES,
    TERM_TABLES,
    Header,
    Row,
    Tables,
    TableSchema,
)

APPLICATION_ID = int.from_bytes(b"TXGR")
ROWS_A_STATEMENT = 64  # Much faster than a statement for each row.
HEADER = ", ".join(f'"{column}"' for column in Header._fields)
HEADER_MARKS = ", ".join("?" * len(Header._fields))
_TYPES = {
    "text": "TEXT",
    "texts": "TEXT",
    "int": "INTEGER",
    "bool": "INTEGER",
    "float": "REAL",
    "bytes": "BLOB",
}
# By table and name: the columns after `taxonomy`, and which rows are in it.
INDEXES = {
    **{(table, "folded"): ("folded", "") for table in (*TERM_TABLES, "Topic")},
    **{(table, "uri"): ("uri", "uri IS NOT NULL") for table in (*TERM_TABLES, "Topic", "Mapping")},
    **{(table, "number"): ("number", "number IS NOT NULL") for table in TERM_TABLES},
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
        key = f"PRIMARY KEY (taxonomy, {', '.join(_primary_key(table))})"
        db.execute(f"CREATE TABLE {name} (taxonomy INTEGER, {columns}, {key}) WITHOUT ROWID")
    for (name, index), (column, condition) in INDEXES.items():
        where = condition and f"WHERE {condition}"
        db.execute(f"CREATE INDEX {name}_{index} ON {name} (taxonomy, {column}) {where}")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _primary_key(table: TableSchema) -> list[str]:
    return [*table.keys, "position"] if table.ordered and not table.is_node else table.keys


def add_taxonomy(db: sqlite3.Connection, header: Header, tables: Tables) -> None:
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
        db.execute(
            f"CREATE VIRTUAL TABLE search_{slot} USING fts5(search, tokenize='trigram case_sensitive 1')"
        )
        db.execute(
            f"INSERT INTO search_{slot} (rowid, search) SELECT id, search FROM Term WHERE taxonomy = {slot}"
        )


def _update_search_index(db: sqlite3.Connection, slot: int, delta: Delta) -> None:
    at = TABLES["Term"].at("search")
    db.executemany(f"DELETE FROM search_{slot} WHERE rowid = ?", (row[:1] for row in delta.removed["Term"]))
    written = ((row[0], row[at]) for row in delta.added["Term"])
    db.executemany(f"REPLACE INTO search_{slot} (rowid, search) VALUES (?, ?)", written)


def insert(db: sqlite3.Connection, table: TableSchema, slot: int, rows: Iterable[Row]) -> None:
    """Overwrites a row with the same key."""
    if table.ends[0] == "Document":  # Their ids are hashes, and a B-tree fills far quicker in order.
        rows = sorted(rows, key=itemgetter(0))
    for at in _list_columns(table):
        rows = _lists_as_json(rows, at)
    _insert_values(db, f"REPLACE INTO {table.name}", len(table.keys) + len(table.columns), rows, slot)


def _insert_values(db: sqlite3.Connection, start: str, width: int, rows: Iterable[Row], slot: int) -> None:
    marks, values = f"({slot}{', ?' * width})", chain.from_iterable(rows)
    while batch := tuple(islice(values, ROWS_A_STATEMENT * width)):
        db.execute(f"{start} VALUES {', '.join([marks] * (len(batch) // width))}", batch)


def _list_columns(table: TableSchema) -> list[int]:
    return [table.at(name) for name, kind in table.properties.items() if kind == "texts"]


def _lists_as_json(rows: Iterable[Row], at: int) -> Iterator[Row]:
    return ((*r[:at], json.dumps(r[at], ensure_ascii=False) if r[at] else "[]", *r[at + 1 :]) for r in rows)


def columns_of(table: TableSchema) -> str:
    """For a query that calls the table `t`."""
    return ", ".join(f't."{column}"' for column in [*table.keys, *table.columns])


def parsed(table: TableSchema, found: Iterable[Row]) -> list[Row]:
    """The rows as the schema has them: with tuples where SQLite has JSON."""
    if not (lists := _list_columns(table)):
        return list(found)

    def parse(row: Row) -> Row:
        values = list(row)
        for at in lists:
            values[at] = () if row[at] == "[]" else tuple(json.loads(row[at]))
        return tuple(values)

    return list(map(parse, found))


def read(db: sqlite3.Connection, table: TableSchema, slot: int) -> list[Row]:
    rows = parsed(
        table, db.execute(f"SELECT {columns_of(table)} FROM {table.name} t WHERE taxonomy = {slot}")
    )
    if table.ordered:
        rows.sort(key=itemgetter(-1))
    return rows


def select(
    db: sqlite3.Connection, table: TableSchema, slot: int, column: str, values: Collection[Any], starts: bool
) -> list[Row]:
    index = f"INDEXED BY {table.name}_{column}" if (table.name, column) in INDEXES else ""
    test = "BETWEEN v.value AND v.value || char(1114111)" if starts else "= v.value"
    query = f"""SELECT {columns_of(table)} FROM json_each(?) v CROSS JOIN {table.name} t {index}
        WHERE t.taxonomy = {slot} AND t."{column}" {test}"""
    return parsed(table, db.execute(query, [json.dumps(list(set(values)))]))


def walk(db: sqlite3.Connection, slot: int, terms: Collection[int], up: bool, limit: int) -> list[int]:
    near, far, index = ("start_id", "end_id", "") if up else ("end_id", "start_id", "INDEXED BY IS_A_end_id")
    query = f"""WITH RECURSIVE found (term) AS (
        SELECT value FROM json_each(?)
        UNION SELECT {far} FROM found CROSS JOIN IS_A {index} WHERE taxonomy = {slot} AND {near} = term
        LIMIT {limit}) SELECT term FROM found"""
    return [term for (term,) in db.execute(query, [json.dumps(list(terms))])]


def apply(db: sqlite3.Connection, slot: int, delta: Delta) -> None:
    for name, table in TABLES.items():
        if name != "Document":
            key = _primary_key(table)
            where = " AND ".join(f"{column} = ?" for column in key)
            gone = (
                (*row[: len(table.keys)], row[-1])[: len(key)]
                for row in delta.removed[name] + delta.changed[name]
            )
            db.executemany(f"DELETE FROM {name} WHERE taxonomy = {slot} AND {where}", gone)
        insert(db, table, slot, chain(delta.added[name], (row[:-1] for row in delta.changed[name])))
    if has_search_index(db, slot):
        _update_search_index(db, slot, delta)
    untagged = [(id,) for id in sorted(delta.untagged)]
    db.executemany(f"DELETE FROM MENTIONS WHERE taxonomy = {slot} AND start_id = ?", untagged)
    if delta.tagged is not None:
        _tag(db, slot, delta.tagged)
    _release(db, slot, [*delta.dropped("Document"), *delta.untagged])
    if delta.touches_documents:
        count = f"SELECT count(*) FROM Document WHERE taxonomy = {slot}"
        db.execute(f"UPDATE Taxonomy SET documents = ({count}) WHERE slot = {slot}")


def _tag(db: sqlite3.Connection, slot: int, batches: Iterable[list[Row]]) -> None:
    """Through temporary tables, so that SQLite sorts on disk and then fills its B-trees in order."""
    db.execute("CREATE TEMP TABLE new_documents (taxonomy, id, name, digest)")
    db.execute("CREATE TEMP TABLE new_mentions (taxonomy, document, term, count)")
    for batch in batches:
        mentions = ((row[0], *pair) for row in batch for pair in zip(row[3], row[4], strict=True))
        _insert_values(db, "INSERT INTO new_documents", 3, (row[:3] for row in batch), slot)
        _insert_values(db, "INSERT INTO new_mentions", 3, mentions, slot)
    db.execute(f"DELETE FROM MENTIONS WHERE taxonomy = {slot} AND start_id IN (SELECT id FROM new_documents)")
    db.execute("INSERT OR IGNORE INTO Document SELECT *, NULL FROM new_documents ORDER BY id")
    db.execute("INSERT INTO MENTIONS SELECT * FROM new_mentions ORDER BY document, term")


def _release(db: sqlite3.Connection, slot: int, documents: Sequence[int]) -> None:
    """A document stays while it has a topic or mentions a term."""

    def lacks(table: str) -> str:
        return f"NOT EXISTS (SELECT 1 FROM {table} WHERE taxonomy = {slot} AND start_id = Document.id)"

    ids = [json.dumps(documents)]
    where = f"taxonomy = {slot} AND id IN (SELECT value FROM json_each(?)) AND {lacks('ABOUT')}"
    db.execute(f"DELETE FROM Document WHERE {where} AND {lacks('MENTIONS')}", ids)
    db.execute(f"UPDATE Document SET excerpt = NULL WHERE {where}", ids)
