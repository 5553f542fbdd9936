"""The sorted lists that a `Reader` pages through, from the SQLite file."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

from taxograph.store.file_tables import columns_of, has_search_index, parsed
from taxograph.store.schema import TABLES, Row

TRIGRAM = 3  # The search index finds no shorter word.
_PAGE = "LIMIT :limit OFFSET :offset"
_TERMS = "(SELECT value FROM json_each(:terms))"
_EDGE = columns_of(TABLES["IS_A"])
_SCORED = """IS_A t INDEXED BY IS_A_unreviewed
    WHERE taxonomy = :slot AND status = 'proposed' AND score IS NOT NULL"""
_UNCONFIRMED = "status <> 'accepted' AND id NOT IN (SELECT value FROM json_each(:root))"
_TOPS = f"""Term t INDEXED BY Term_top WHERE taxonomy = :slot AND depth = 0 AND CASE :kind
    WHEN 'unconfirmed' THEN {_UNCONFIRMED}
    ELSE (:kind = 'leaves') = ({_UNCONFIRMED} AND NOT EXISTS (
        SELECT 1 FROM IS_A INDEXED BY IS_A_end_id WHERE taxonomy = :slot AND end_id = t.id)) END"""
_HAS_WORDS = "NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE NOT instr(search_key, value))"
# By name: the table whose rows it gives, if any, and the query.
_LISTINGS: dict[str, tuple[str | None, str]] = {
    "children": (
        "IS_A",
        f"""SELECT {_EDGE} FROM IS_A t INDEXED BY IS_A_end_id
        CROSS JOIN Term c ON c.taxonomy = :slot AND c.id = t.start_id
        WHERE t.taxonomy = :slot AND end_id IN {_TERMS} ORDER BY c.folded, c.id {_PAGE}""",
    ),
    "many_children": (
        "IS_A",
        f"""SELECT {_EDGE} FROM Term c INDEXED BY Term_folded
        CROSS JOIN IS_A t ON t.taxonomy = :slot AND t.start_id = c.id AND +t.end_id IN {_TERMS}
        WHERE c.taxonomy = :slot ORDER BY c.folded, c.id {_PAGE}""",
    ),
    "child_counts": (
        None,
        f"""SELECT end_id, count(*) FROM IS_A INDEXED BY IS_A_end_id
        WHERE taxonomy = :slot AND end_id IN {_TERMS} GROUP BY end_id""",
    ),
    "tops": (None, f"SELECT id FROM {_TOPS} ORDER BY folded {_PAGE}"),
    "top_count": (None, f"SELECT count(*) FROM {_TOPS}"),
    "weakest": ("IS_A", f"SELECT {_EDGE} FROM {_SCORED} ORDER BY score {_PAGE}"),
    "scored_count": (None, f"SELECT count(*) FROM {_SCORED}"),
    "unscored": (
        "IS_A",
        f"""SELECT {_EDGE} FROM IS_A t
        WHERE taxonomy = :slot AND status = 'proposed' AND score IS NULL {_PAGE}""",
    ),
    "mentions": (
        None,
        f"""SELECT d.name, m.count, (SELECT max(excerpt) FROM Document
            WHERE taxonomy IN (SELECT slot FROM Taxonomy) AND id = d.id)
        FROM (SELECT start_id, count FROM MENTIONS INDEXED BY MENTIONS_end_id
            WHERE taxonomy = :slot AND end_id IN {_TERMS} ORDER BY count DESC, start_id LIMIT :limit) m
        CROSS JOIN Document d ON d.taxonomy = :slot AND d.id = m.start_id ORDER BY m.count DESC, d.id""",
    ),
    "documents": (
        "ABOUT",
        f"""SELECT {columns_of(TABLES["ABOUT"])} FROM ABOUT t INDEXED BY ABOUT_end_id
        WHERE taxonomy = :slot AND end_id IN (SELECT value FROM json_each(:topics))
        ORDER BY excerpt IS NULL, score DESC, position {_PAGE}""",
    ),
    "edit_count": (None, "SELECT coalesce(max(id), 0) FROM Edit WHERE taxonomy = :slot"),
}


def listing(db: sqlite3.Connection, slot: int, name: str, params: Mapping[str, Any]) -> list[Row]:
    values = {key: json.dumps(value) if isinstance(value, list) else value for key, value in params.items()}
    values["slot"] = slot
    if name == "search":
        return _search(db, slot, params["words"], values)
    table, query = _LISTINGS[name]
    found = db.execute(query, values)
    return parsed(TABLES[table], found) if table else found.fetchall()


def _search(db: sqlite3.Connection, slot: int, words: list[str], values: dict[str, Any]) -> list[Row]:
    by_name = """SELECT id FROM Term INDEXED BY Term_folded WHERE taxonomy = :slot
        AND folded BETWEEN :folded AND :folded || char(1114111) ORDER BY folded LIMIT :limit"""
    found = db.execute(by_name, values).fetchall()
    scan = f"SELECT id FROM Term WHERE taxonomy = :slot AND instr(search_key, :first) AND {_HAS_WORDS}"
    values["first"] = words[0]
    if not has_search_index(db, slot):
        order = "ORDER BY instr(search_key, :start) <> 1, length(search_key)"
        return found + db.execute(f"{scan} {order} LIMIT :limit", values).fetchall()
    indexed = f"SELECT rowid FROM search_{slot}(:match) WHERE {_HAS_WORDS} LIMIT :limit"
    if len(values["start"]) >= TRIGRAM:
        found += db.execute(indexed, values | {"match": f"^{_quoted(values['start'])}"})
    match = " AND ".join(_quoted(word) for word in words if len(word) >= TRIGRAM)
    return (
        found + db.execute(indexed if match else f"{scan} LIMIT :limit", values | {"match": match}).fetchall()
    )


def _quoted(word: str) -> str:
    return '"' + word.replace('"', '""').replace("\0", " ") + '"'
