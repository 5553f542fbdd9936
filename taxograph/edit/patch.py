"""What undoes one edit, in plain JSON values.

A patch names rows by key, so it also fits a part of the taxonomy. Positions only restore the rows' order.
"""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict, TypeVar

from taxograph.model import (
    Cell,
    DeprecatedTerm,
    Document,
    Edge,
    Label,
    Match,
    Membership,
    Note,
    Related,
    TaggedDocument,
    Taxonomy,
    Term,
    Topic,
)

R = TypeVar("R", Term, Edge, Related, DeprecatedTerm, Topic, Membership, Document, TaggedDocument)

ROW_TYPES: Mapping[str, Any] = {
    "terms": Term,
    "edges": Edge,
    "candidates": Edge,
    "related": Related,
    "deprecated": DeprecatedTerm,
    "topics": Topic,
    "memberships": Membership,
    "documents": Document,
    "mentions": TaggedDocument,
}
_NESTED: Mapping[str, Any] = {"labels": Label, "notes": Note, "mappings": Match, "columns": Cell}


class RowPatch(TypedDict):
    changed: list[list[Any]]  # Position before the edit, key after it, and the old values.
    removed: list[list[Any]]  # Position and row.
    added: list[list[Any]]  # Keys.


def row_key(row: Any) -> list[Any]:
    """The first two fields identify a row, and read the same after any store or file."""
    return _encoded((row.term if type(row) is DeprecatedTerm else row)[:2])


def encode_row(row: Any) -> dict[str, Any]:
    defaults = row._field_defaults
    return {f: _encoded(v) for f, v in row._asdict().items() if f not in defaults or v != defaults[f]}


def changed_fields(old: Any, new: Any) -> dict[str, Any]:
    return {f: _encoded(was) for f, was, now in zip(old._fields, old, new, strict=True) if was != now}


def decode_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {field: _decoded(field, value) for field, value in fields.items()}


def revert(taxonomy: Taxonomy, patch: Mapping[str, Any]) -> Taxonomy:
    """Raises LookupError unless the rows are as the edit left them."""
    tables: dict[str, Any] = {
        name: _restored(getattr(taxonomy, name), row_type, patch[name])
        for name, row_type in ROW_TYPES.items()
        if name in patch and (name != "mentions" or taxonomy.mentions)  # A store keeps those to itself.
    }
    artifacts = dict(taxonomy.artifacts)
    for name, data in patch.get("artifacts", {}).items():
        if data is None:
            artifacts.pop(name, None)
        else:
            artifacts[name] = base64.b64decode(data)
    return replace(taxonomy, root=patch.get("root", taxonomy.root), artifacts=artifacts, **tables)


def _restored(rows: Sequence[R], row_type: type[R], patch: RowPatch) -> tuple[R, ...]:
    start = len(rows) - len(patch["added"])
    added = set(_locate(rows, list(enumerate(patch["added"], start))))
    kept = list(rows[:start]) if min(added, default=start) == start else _without(rows, added)
    restored: list[R] = []
    taken = 0
    for position, fields in patch["removed"]:
        gap = max(0, position - len(restored))
        restored += kept[taken : taken + gap]
        restored.append(row_type(**decode_fields(fields)))
        taken += gap
    restored += kept[taken:]
    places = _locate(restored, [(position, key) for position, key, _ in patch["changed"]])
    for place, (_, _, fields) in zip(places, patch["changed"], strict=True):
        restored[place] = restored[place]._replace(**decode_fields(fields))
    return tuple(restored)


def _without(rows: Sequence[R], places: set[int]) -> list[R]:
    return [row for place, row in enumerate(rows) if place not in places]


def _locate(rows: Sequence[R], wanted: Sequence[tuple[int, list[Any]]]) -> list[int]:
    """The place of each key, which is usually the one given with it."""
    if all(0 <= place < len(rows) and row_key(rows[place]) == key for place, key in wanted):
        return [place for place, _ in wanted]
    places: dict[tuple[Any, ...], list[int]] = {}
    for place, row in enumerate(rows):
        places.setdefault(tuple(row_key(row)), []).append(place)
    return [places[tuple(key)].pop() for _, key in reversed(wanted)][::-1]


def _encoded(value: Any) -> Any:
    if type(value) is Term:
        return encode_row(value)
    if isinstance(value, tuple):
        return [_encoded(each) for each in value]
    return value.item() if hasattr(value, "item") else value


def _decoded(field: str, value: Any) -> Any:
    if type(value) is dict:
        return Term(**decode_fields(value))
    if type(value) is list:
        return tuple(map(_NESTED[field]._make, value) if field in _NESTED else value)
    return value
