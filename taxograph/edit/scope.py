"""Which part of a taxonomy an edit needs, so that a store can load only that."""

from collections.abc import Mapping, Sequence
from typing import Any

from taxograph.edit.format1 import FORMAT
from taxograph.edit.log import Record
from taxograph.edit.protocol import NODE_FIELDS
from taxograph.model import Scope

MAX_NAMES = 200  # For more, loading the whole taxonomy is quicker than so many look-ups.


def scope_of_requests(requests: Sequence[Any]) -> Scope | None:
    """None for the whole taxonomy."""
    if not all(isinstance(request, Mapping) for request in requests):
        return None
    given = (request.get(field) for request in requests for field in (*NODE_FIELDS, "name"))
    names = {each for name in given if isinstance(name, str) for each in (name, " ".join(name.split()))}
    return _scope(
        names,
        children=any(request.get("action") in ("merge", "remove") for request in requests),
        subtree=any(request.get("subtree") for request in requests),
    )


def scope_of_undo(records: Sequence[Record]) -> Scope | None:
    ids: set[int] = set()
    for record in records:
        if record["format"] != FORMAT or (patch := record.get("undo", {})) is None:
            return None
        if patch.keys() & {"documents", "artifacts"}:
            return None
        for table in patch.keys() & {"terms", "deprecated", "edges", "candidates", "related"}:
            keys = patch[table]["added"] + [key for _, key, _ in patch[table]["changed"]]
            keys += [list(row.values()) for _, row in patch[table]["removed"] if table != "deprecated"]
            ends = 1 if table in ("terms", "deprecated") else 2
            ids.update(id for key in keys for id in key[:ends])
    return _scope({f"#{id}" for id in ids})


def _scope(names: set[str], children: bool = False, subtree: bool = False) -> Scope | None:
    return Scope(frozenset(names), children, subtree) if len(names) <= MAX_NAMES else None
