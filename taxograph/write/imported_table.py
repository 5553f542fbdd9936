"""An imported table, written back with its own columns in their own layout."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from taxograph.model import Taxonomy, Term
from taxograph.model.graph import adjacency
from taxograph.model.quality import set_aside
from taxograph.write.row_ids import row_ids

Row = list[object]

# A number that Excel keeps as it is written: no leading zero, and at most 15 digits.
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{1,6})?", re.ASCII)
_NON_STRUCTURAL_EDITS = ("rename", "define", "names", "label", "accept")
PARENT_CODE = "Parent code"


def joined(names: Iterable[str]) -> str | None:
    return " | ".join(re.sub(r"[|;\\]", r"\\\g<0>", name) for name in names) or None


def related_ids(taxonomy: Taxonomy) -> dict[int, list[int]]:
    return adjacency(sorted({*taxonomy.related, *(pair[::-1] for pair in taxonomy.related)}))


def has_own_columns(taxonomy: Taxonomy) -> bool:
    """Whether it says more than a row of child, parent, other names and definition can."""
    says_more = any(term.columns or term.labels or term.notes or term.mappings for term in taxonomy.terms)
    return says_more or bool(taxonomy.related)


def other_cells(term: Term) -> dict[str, object]:
    """By heading. A term that was on several rows may have several values."""
    texts = {column: " | ".join(values) for column, values in adjacency(term.columns).items()}
    return {column: _as_cell(text) for column, text in texts.items()}


def _as_cell(text: str) -> object:
    return Decimal(text) if _NUMBER.fullmatch(text) else text


def rows_as_imported(taxonomy: Taxonomy) -> list[Row] | None:
    """None if it came from no table, or if the table's layout cannot hold what it has become."""
    reading = taxonomy.provenance.params.get("reading")
    if not isinstance(reading, Mapping) or "headings" not in reading or taxonomy.topics:
        return None
    table = _ImportedTable(taxonomy, reading)
    if not table.can_hold() and (reading := _with_parent_codes(taxonomy, reading)):
        table = _ImportedTable(taxonomy, reading)
    if reading is None:
        return None
    rows = list(table.parent_rows() if reading["layout"] == "parents" else table.tree_rows())
    header: Row = [None if h == f"column {at}" else h for at, h in enumerate(table.headings, 1)]
    return [header, *rows] if reading["header"] else rows


def _with_parent_codes(taxonomy: Taxonomy, reading: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Once an edit has parted the hierarchy from the codes, one more column can hold it."""
    if reading["layout"] != "codes" or not reading["header"] or any(t.notations[1:] for t in taxonomy.terms):
        return None
    roles = {"id": reading["code"], "parent": len(reading["headings"]), "tops_have_rows": True}
    return {**reading, **roles, "layout": "parents", "headings": [*reading["headings"], PARENT_CODE]}


class _ImportedTable:
    def __init__(self, taxonomy: Taxonomy, reading: Mapping[str, Any]) -> None:
        self.taxonomy, self.layout = taxonomy, reading["layout"]
        self.headings = list(reading["headings"])
        self.at = {role: at for role, at in reading.items() if type(at) is int}
        self.labels = reading.get("labels", [])
        self.levels, self.level_codes = reading.get("levels", []), reading.get("level_codes", [])
        self.level_labels = reading.get("level_labels", [])
        self.notes, self.mappings = reading.get("notes", []), reading.get("mappings", [])
        self.references = reading.get("references", [])
        self.tops_have_rows = reading.get("tops_have_rows", False)
        self.parent_separator = reading.get("parent_separator", "")
        self.related = related_ids(taxonomy)
        self.separator = reading.get("separator", "")
        for role, field in ("alt", "alt_names"), ("definition", "definition"):
            if role not in self.at and reading["header"] and any(getattr(t, field) for t in taxonomy.terms):
                self.at[role] = len(self.headings)
                self.headings.append(field)

    def can_hold(self) -> bool:
        taxonomy = self.taxonomy
        if self.layout == "parents":
            return "id" in self.at or len({term.name for term in taxonomy.terms}) == len(taxonomy.terms)
        if self.layout == "codes":  # The hierarchy is in the codes, which no edit changes.
            kept = all(record.get("action") in _NON_STRUCTURAL_EDITS for record in taxonomy.edits)
            return kept and all(edge.source == "import" for edge in taxonomy.edges)
        if len(taxonomy.edges) + len(set_aside(taxonomy)) > len(taxonomy.parents):
            return False
        if self.layout == "levels":
            has_codes = "name" not in self.at or all(term.notations for term in taxonomy.terms)
            fits = max(taxonomy.term_depth.values(), default=0) < len(self.levels)
            return fits and has_codes and self._siblings_differ()
        if self.layout == "paths":
            return self._siblings_differ() and not any(self.separator in term.name for term in taxonomy.terms)
        return self.layout == "depths" or (self.layout == "list" and not taxonomy.edges)

    def _siblings_differ(self) -> bool:
        places = {(term.name, *self.taxonomy.parents.get(term.id, ())) for term in self.taxonomy.terms}
        return len(places) == len(self.taxonomy.terms)

    def _row(self, term: Term, **roles: object) -> Row:
        others = other_cells(term)
        row: Row = [others.get(heading) for heading in self.headings]
        code = " | ".join(term.notations) or None
        cells = {"name": term.name, "code": code, "uri": term.uri, "definition": term.definition}
        for role, value in {**cells, "alt": joined(term.alt_names), **roles}.items():
            if role in self.at:
                row[self.at[role]] = value
        for at, kind, language in self.labels:
            texts = [label.text for label in term.labels if label[:2] == (kind, language)]
            row[at] = joined(texts) if kind == "alt" else next(iter(texts), None)
        for at, kind, language in self.notes:
            row[at] = "\n".join(note.text for note in term.notes if note[:2] == (kind, language)) or None
        for at, kind in self.mappings:
            row[at] = joined(match.uri for match in term.mappings if match.kind == kind)
        return row

    def _full_row(self, term: Term, **roles: object) -> Row:
        """With its related and narrower terms, as they are called today."""
        row = self._row(term, **roles)
        for at, kind, key in self.references:
            ids = (self.related if kind == "related" else self.taxonomy.children).get(term.id, ())
            keys = [str(self._ids[id]) if key == "id" else self.taxonomy.term[id].name for id in ids]
            row[at] = joined(keys + [text for column, text in term.columns if column == self.headings[at]])
        return row

    def parent_rows(self) -> Iterator[Row]:
        """A row for each link. A top term that is only ever named as a parent needs none."""
        taxonomy, ids = self.taxonomy, self._ids
        parents = adjacency(edge[:2] for edge in (*taxonomy.edges, *set_aside(taxonomy)))
        for term in taxonomy.terms:
            keys = [str(ids[parent]) for parent in parents.get(term.id, ())]
            if len(keys) > 1 and self._may_share_a_cell(keys):
                yield self._full_row(term, id=ids[term.id], parent=self.parent_separator.join(keys))
                continue
            for parent in parents.get(term.id, ()):
                link = {"parent": ids[parent], "parent_name": taxonomy.term[parent].name}
                yield self._full_row(term, id=ids[term.id], **link)
            if term.id not in parents:
                row = self._full_row(term, id=ids[term.id])
                says_more = sum(cell is not None for cell in row) > 1
                if self.tops_have_rows or term.id not in taxonomy.children or says_more:
                    yield row

    def _may_share_a_cell(self, parents: list[str]) -> bool:
        is_usual = bool(self.parent_separator) and self.tops_have_rows and "parent_name" not in self.at
        return is_usual and not re.search("[|;,]", "".join(parents))

    @cached_property
    def _ids(self) -> dict[int, object]:
        """Each term's value in the column that parents refer to. A new term gets a new one."""
        if (at := self.at.get("id")) is None:
            return {term.id: term.name for term in self.taxonomy.terms}
        are_codes = at == self.at.get("code")

        def stated(term: Term) -> str | None:
            cell = next(iter(term.notations), None) if are_codes else self._row(term)[at]
            return None if cell is None else str(cell)

        return {
            id: _as_cell(text) for id, text in row_ids(self.taxonomy, stated, are_codes=are_codes).items()
        }

    def tree_rows(self) -> Iterator[Row]:
        if self.layout in ("codes", "list"):
            for term in self.taxonomy.terms:
                yield from (self._full_row(term, code=code) for code in term.notations or [None])
            return
        top = self._top_depth()
        for path in _paths(self.taxonomy):
            term = path[-1]
            row = self._full_row(term, depth=top + len(path) - 1)
            says_more = term.columns or term.uri or term.definition or term.alt_names or term.labels
            has_notes = term.notes or term.mappings or term.id in self.related
            has_own_row = "name" in self.at or ("code" in self.at and term.notations) or says_more
            if self.layout == "depths" or has_own_row or has_notes or term.id not in self.taxonomy.children:
                yield self._with_path(row, path)

    def _top_depth(self) -> int:
        heading = self.headings[self.at["depth"]] if "depth" in self.at else None
        cells = (other_cells(term).get(heading or "") for term in self.taxonomy.terms)
        return int(min((cell for cell in cells if isinstance(cell, Decimal)), default=1))

    def _with_path(self, row: Row, path: Sequence[Term]) -> Row:
        if self.layout == "paths":
            separator = " > " if self.separator == ">" else self.separator
            row[self.at["path"]] = separator.join(term.name for term in path)
        for term, at, code_at in zip(path, self.levels, self.level_codes, strict=False):
            code = next(iter(term.notations), None)
            row[at] = code if "name" in self.at else term.name
            if code_at is not None:
                row[code_at] = code
        for term, columns in zip(path, self.level_labels, strict=False):
            for at, language in columns:
                row[at] = next((label.text for label in term.labels if label[:2] == ("pref", language)), None)
        return row


def _paths(taxonomy: Taxonomy) -> Iterator[list[Term]]:
    """Depth first, in the order of the table. The list is reused."""
    below = adjacency((taxonomy.parents.get(term.id, [-1])[0], term) for term in taxonomy.terms)
    path: list[Term] = []
    waiting = [(term, 0) for term in reversed(below.get(-1, []))]
    while waiting:
        term, depth = waiting.pop()
        path[depth:] = [term]
        waiting += [(child, depth + 1) for child in reversed(below.get(term.id, []))]
        yield path
