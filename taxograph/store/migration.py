"""Rewrites a store file of format 1 in the present format. The caller's transaction makes that atomic."""

import sqlite3
from typing import Any

from taxograph.model.garbage import without_collection
from taxograph.store import file_tables
from taxograph.store.headers import header_of
from taxograph.store.rows import from_rows, tables_of
from taxograph.store.schema import DEFAULTS, FORMAT_1_TABLES, TABLES, Header, Row


@without_collection()
def migrate(db: sqlite3.Connection) -> None:
    """Every node keeps its id and every row its order, which the `undo` of old edits relies on."""
    for name in FORMAT_1_TABLES:
        db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")
    file_tables.create(db)
    for slot, *values in _old_rows(db, "Taxonomy", ["slot", *Header._fields], "ORDER BY slot"):
        old, stored = Header(*values), {}
        for name in FORMAT_1_TABLES[1:]:
            table, rest = TABLES[name], f"WHERE taxonomy = {slot} ORDER BY position"
            stored[name] = file_tables.parsed(table, _old_rows(db, name, [*table.keys, *table.columns], rest))
        taxonomy = from_rows(old, stored)
        del stored
        tables = tables_of(taxonomy)
        header = header_of(taxonomy, tables, old.name)
        header = header._replace(id=old.id, created=old.created, revision=old.revision)
        file_tables.add_taxonomy(db, header, tables)
    for name in FORMAT_1_TABLES:
        db.execute(f"DROP TABLE old_{name}")


def _old_rows(db: sqlite3.Connection, table: str, columns: list[str], rest: str) -> list[Row]:
    """With defaults for the columns that format 1 lacked."""
    present = {row[1] for row in db.execute(f"PRAGMA table_info(old_{table})")}
    defaults: list[Any] = [DEFAULTS.get(column) for column in columns if column not in present]
    selected = ", ".join(f'"{column}"' if column in present else "?" for column in columns)
    query = f"SELECT {selected} FROM old_{table} {rest}"
    return db.execute(query, ["[]" if value == () else value for value in defaults]).fetchall()
