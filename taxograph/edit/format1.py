"""Upgrades a format 1 edit log, whose undo patches name rows by position."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from taxograph.edit.patch import ROW_TYPES, RowPatch, decode_fields, revert, row_key
from taxograph.model import Taxonomy

FORMAT = 2


def is_current(taxonomy: Taxonomy) -> bool:
    return all(record.get("format") != 1 for record in taxonomy.edits)


def upgrade_log(taxonomy: Taxonomy) -> Taxonomy:
    """Needs the whole taxonomy, in its stored order. An edit that can no longer be undone gets `None`."""
    if is_current(taxonomy):
        return taxonomy
    state, upgraded = taxonomy, []
    for record in reversed(taxonomy.edits):
        new = {**record, "format": FORMAT} if record.get("format") == 1 else dict(record)
        try:
            if record.get("format") == 1 and "undo" in record:
                new["undo"] = {
                    name: _keyed(getattr(state, name), ROW_TYPES[name], part) if name in ROW_TYPES else part
                    for name, part in record["undo"].items()
                }
            state = revert(state, new.get("undo", {}))
        except (AttributeError, LookupError, TypeError, ValueError):
            new["undo"] = None
        upgraded.append(new)
    return replace(taxonomy, edits=tuple(reversed(upgraded)))


def _keyed(rows: Sequence[Any], row_type: Any, patch: Mapping[str, Any]) -> RowPatch:
    end = len(rows) - patch["added"]
    aligned = list(rows[:end])
    for position, fields in patch["removed"]:
        aligned.insert(position, row_type(**decode_fields(fields)))
    written = [aligned[position] for position, _ in patch["changed"]] + list(rows[end:])
    content = json.dumps([len(rows), [[str(row[0]), str(row[1])] for row in written]])
    if hashlib.sha256(content.encode()).hexdigest()[:8] != patch["check"]:
        raise ValueError("the rows differ")
    return RowPatch(
        changed=[[position, row_key(aligned[position]), fields] for position, fields in patch["changed"]],
        removed=patch["removed"],
        added=[row_key(row) for row in rows[end:]],
    )
