"""Rows as they travel to and from Neo4j: with whole node ids, and with whatever users typed made safe."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from taxograph.store.columns import column
from taxograph.store.schema import (
    DEFAULTS,
    FORMAT,
    HEADER_COLUMNS,
    NUMBERED,
    Header,
    Row,
    TableSchema,
    node_id,
    prefix,
)
from taxograph.store.server_migration import ADDED
from taxograph.store.server_values import typed

_LINK_DEFAULTS = DEFAULTS | {"source": "cypher"}
_HEADER_DEFAULTS = {"params": "{}", "format": FORMAT} | dict.fromkeys(
    ("revision", "terms", "edges", "topics", "documents"), 0
)


def with_node_ids(taxonomy_id: str, table: TableSchema, rows: Iterable[Row]) -> list[Row]:
    start, end = table.ends[0], table.ends[-1]
    if table.is_node:
        return [(node_id(taxonomy_id, start, row[0]), *row[1:]) for row in rows]
    return [(node_id(taxonomy_id, start, r[0]), node_id(taxonomy_id, end, r[1]), *r[2:]) for r in rows]


def parse_header(root: Mapping[str, Any]) -> Header:
    def owner(_: int) -> str:
        return f"the Taxonomy {root.get('name')!r}"

    defaults = DEFAULTS | _HEADER_DEFAULTS | {"name": root.get("claim")}
    theirs = ADDED["Taxonomy"] if root.get("format") == 1 else ()
    values = (
        typed([None if name in theirs else root.get(name)], name, kind, defaults.get(name), owner)[0]
        for name, kind in HEADER_COLUMNS.items()
    )
    return Header(*values)


def with_local_ids(header: Header, table: TableSchema, found: Sequence[Sequence[Any]]) -> list[Row]:
    """Leaves out what has an id that is not one of this taxonomy's."""
    rows: Sequence[Any] = found
    defaults = DEFAULTS if table.is_node else _LINK_DEFAULTS
    if table.name in ("IN_TOPIC", "ABOUT"):
        defaults = defaults | {"score": 0.0}
    columns = [list(map(local_id(header.id, label), column(rows, at))) for at, label in enumerate(table.ends)]
    has_strays = any(None in ids for ids in columns)
    theirs = ADDED.get(table.name, ()) if header.format == 1 else ()

    def owner(number: int) -> str:
        row = rows[number]
        if not table.is_node:
            return f"the {table.name} from the id {row[0]!r} to {row[1]!r}"
        return f"the {table.name} {row[1 if 'name' in table.properties else 0]!r} in {header.name!r}"

    for at, (name, kind) in enumerate(table.columns.items(), len(table.ends)):
        values = [None] * len(rows) if name in theirs else list(column(rows, at))
        columns.append(typed(values, name, kind, defaults.get(name), owner))
    parsed = zip(*columns, strict=True)
    return [row for row in parsed if None not in row[: len(table.ends)]] if has_strays else list(parsed)


def local_id(taxonomy_id: str, label: str) -> Callable[[Any], Any]:
    start, is_number = prefix(taxonomy_id, label), label in NUMBERED

    def parse(id: Any) -> Any:
        try:
            if id.startswith(start):
                return int(id[len(start) :]) if is_number else id[len(start) :]
            return int(id[1:]) if label == "Document" and id[0] == "d" else None
        except (AttributeError, IndexError, ValueError):
            return None

    return parse
