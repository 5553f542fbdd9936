"""Rows as they travel to and from Neo4j: with whole node ids, and with whatever users typed made safe."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from taxograph.store.columns import column
from taxograph.store.schema import DEFAULTS, NUMBERED, Row, TableSchema, node_id, prefix

_TYPES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "int": (int,),
    "float": (float, int),
    "bool": (bool,),
    "bytes": (bytes,),
}
_LINK_DEFAULTS = DEFAULTS | {"source": "cypher"}


def with_node_ids(taxonomy_id: str, table: TableSchema, rows: Iterable[Row]) -> list[Row]:
    start, end = table.ends[0], table.ends[-1]
    if table.is_node:
        return [(node_id(taxonomy_id, start, row[0]), *row[1:]) for row in rows]
    return [(node_id(taxonomy_id, start, r[0]), node_id(taxonomy_id, end, r[1]), *r[2:]) for r in rows]


def with_local_ids(taxonomy_id: str, table: TableSchema, found: Sequence[Sequence[Any]]) -> list[Row]:
    """Leaves out what has an id that is not one of this taxonomy's."""
    rows: Sequence[Any] = found
    defaults = DEFAULTS if table.is_node else _LINK_DEFAULTS
    if table.name in ("IN_TOPIC", "ABOUT"):
        defaults = defaults | {"score": 0.0}
    columns = [
        list(map(local_id(taxonomy_id, label), column(rows, at))) for at, label in enumerate(table.ends)
    ]
    has_strays = any(None in ids for ids in columns)
    for at, (name, kind) in enumerate(table.columns.items(), len(table.ends)):
        columns.append(_typed(list(column(rows, at)), kind, defaults.get(name)))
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


def _typed(values: list[Any], kind: str, default: Any) -> list[Any]:
    if kind == "texts":
        return [tuple(map(str, v if type(v) is list else [v])) if v else () for v in values]
    allowed = _TYPES[kind] if default is not None else (*_TYPES[kind], type(None))
    if set(map(type, values)).issubset(allowed):
        return values
    return [
        v if type(v) in allowed else str(v) if kind == "text" and v is not None else default for v in values
    ]
