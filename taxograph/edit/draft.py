"""A taxonomy while it is being edited."""

import base64
from dataclasses import replace
from typing import Any

from taxograph.edit.format1 import upgrade_log
from taxograph.edit.patch import ROW_TYPES
from taxograph.edit.tracked import TrackedRows
from taxograph.model import Taxonomy


class Draft:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.original = taxonomy
        self.terms = TrackedRows(taxonomy.terms)
        self.edges = TrackedRows(taxonomy.edges)
        self.candidates = TrackedRows(taxonomy.candidates)
        self.related = TrackedRows(taxonomy.related)
        self.deprecated = TrackedRows(taxonomy.deprecated)
        self.topics = TrackedRows(taxonomy.topics)
        self.memberships = TrackedRows(taxonomy.memberships)
        self.documents = TrackedRows(taxonomy.documents)
        self.mentions = TrackedRows(taxonomy.mentions)
        self.root = taxonomy.root
        self.artifacts = dict(taxonomy.artifacts)
        self.edits = list(upgrade_log(taxonomy).edits)
        self.last_id = taxonomy.next_id - 1
        # The ids or keys of the node that the edit under way has merged, and of the one that stays.
        self.merged: list[int] | list[str] | None = None
        self._tables: dict[str, TrackedRows[Any]] = {name: vars(self)[name] for name in ROW_TYPES}
        self._committed = self.root, dict(self.artifacts)

    def freeze(self) -> Taxonomy:
        tables: dict[str, Any] = {name: table.rows() for name, table in self._tables.items()}
        return replace(
            self.original, root=self.root, artifacts=dict(self.artifacts), edits=tuple(self.edits), **tables
        )

    def replace_with(self, taxonomy: Taxonomy) -> None:
        for name, table in self._tables.items():
            table.replace_with(getattr(taxonomy, name))
        self.artifacts = dict(taxonomy.artifacts)

    def rollback(self) -> None:
        for table in self._tables.values():
            table.rollback()
        self.root, self.artifacts, self.merged = self._committed[0], dict(self._committed[1]), None

    def commit(self) -> dict[str, Any]:
        """Ends an edit, and returns the patch that undoes it."""
        patch: dict[str, Any] = {name: part for name, rows in self._tables.items() if (part := rows.commit())}
        root, artifacts = self._committed
        if root != self.root:
            patch["root"] = root
        if artifacts != self.artifacts:
            patch["artifacts"] = {
                name: base64.b64encode(artifacts[name]).decode() if name in artifacts else None
                for name in artifacts | self.artifacts
                if artifacts.get(name) != self.artifacts.get(name)
            }
        self._committed, self.merged = (self.root, dict(self.artifacts)), None
        return patch
