"""Applies a delta to the SQLite tables of one taxonomy."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from taxograph.store.delta import Delta, MentionBatch
from taxograph.store.file_tables import has_search_index, indexed_afterwards, insert, insert_rows, primary_key
from taxograph.store.schema import TABLES

SORTING_THREADS = 2


def apply(db: sqlite3.Connection, slot: int, delta: Delta) -> None:
    for name, table in TABLES.items():
        if name != "Document":
            key = primary_key(table)
            where = " AND ".join(f"{each} = ?" for each in key)
            gone = (
                (*row[: len(table.keys)], row[-1])[: len(key)]
                for row in delta.removed[name] + delta.changed[name]
            )
            db.executemany(f"DELETE FROM {name} WHERE taxonomy = {slot} AND {where}", gone)
        insert(db, table, slot, delta.added[name] + [row[:-1] for row in delta.changed[name]])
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


def _tag(db: sqlite3.Connection, slot: int, batches: Iterable[MentionBatch]) -> None:
    """Through temporary tables, so that SQLite sorts on disk and then fills its B-trees in order."""
    db.execute("CREATE TEMP TABLE new_documents (taxonomy, id, name, digest)")
    db.execute("CREATE TEMP TABLE new_mentions (taxonomy, document, term, count)")
    for ids, names, digests, sizes, terms, counts in batches:
        mentioning = chain.from_iterable(map(repeat, ids, sizes))
        insert_rows(db, "INSERT INTO new_documents", slot, list(zip(ids, names, digests, strict=True)))
        insert_rows(db, "INSERT INTO new_mentions", slot, list(zip(mentioning, terms, counts, strict=True)))
    db.execute(f"PRAGMA threads = {SORTING_THREADS}")
    own = f"FROM MENTIONS WHERE taxonomy = {slot}"
    if db.execute(f"SELECT 1 {own}").fetchone():
        db.execute(f"DELETE {own} AND start_id IN (SELECT id FROM new_documents ORDER BY id)")
    (count,) = db.execute("SELECT count(*) FROM new_documents").fetchone()
    with indexed_afterwards(db, "Document", count), indexed_afterwards(db, "MENTIONS", count):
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


def _update_search_index(db: sqlite3.Connection, slot: int, delta: Delta) -> None:
    at = TABLES["Term"].at("search_key")
    db.executemany(f"DELETE FROM search_{slot} WHERE rowid = ?", (row[:1] for row in delta.removed["Term"]))
    written = ((row[0], row[at]) for row in delta.added["Term"])
    db.executemany(f"REPLACE INTO search_{slot} (rowid, search_key) VALUES (?, ?)", written)
