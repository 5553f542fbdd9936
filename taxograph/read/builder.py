"""Collects the concepts and links that a reader finds, and makes a taxonomy of them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from operator import gt, lt
from typing import Any

from taxograph.errors import InputError, some, warn
from taxograph.model import (
    MAX_NAME,
    Cell,
    Edge,
    Label,
    Match,
    Note,
    Provenance,
    Related,
    Taxonomy,
    Term,
    tidy,
)
from taxograph.model.graph import adjacency, split_cycles
from taxograph.model.labels import all_labels, labelled_term, plain_spaces
from taxograph.progress import note
from taxograph.read.tables.table import Row


@dataclass
class TaxonomyBuilder:
    name: str  # The file's, for messages.
    language: str = "en"
    unit: str = "line"  # What the numbers in messages count.
    literal: bool = False  # In a bare edge list, names are compared as the TExEval scorer compares them.
    params: dict[str, Any] = field(default_factory=dict)
    terms: list[Term] = field(default_factory=list)
    ids: dict[Hashable, int] = field(default_factory=dict)
    later_labels: dict[int, list[Label]] = field(default_factory=dict)
    links: dict[tuple[int, int], None] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)  # By what is counted.
    tops: set[int] = field(default_factory=set)  # Those that the file declares to be top concepts.
    notations: dict[int, dict[str, None]] = field(default_factory=dict)
    columns: dict[int, tuple[Cell, ...]] = field(default_factory=dict)
    definitions: dict[int, str] = field(default_factory=dict)
    documentation: dict[int, dict[Note, None]] = field(default_factory=dict)
    mappings: dict[int, dict[Match, None]] = field(default_factory=dict)
    related: set[Related] = field(default_factory=set)
    # Messages wait for `finish`, since a reading may be tried and dropped.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    respelled: dict[str, str] = field(default_factory=dict)  # Names that were read in another letter case.
    _siblings: dict[tuple[int | None, str], int] = field(default_factory=dict)
    _inner: set[int | None] = field(default_factory=set)

    def add(self, key: Hashable, name: str, uri: str | None = None, labels: list[Label] | None = None) -> int:
        """The id of the concept with this key, which is made if it is new."""
        if (found := self.ids.get(key)) is None:
            found = self.ids[key] = len(self.terms)
            self.terms.append(
                labelled_term(found, name, uri, labels, self.language) if labels else Term(found, name, uri)
            )
        elif uri or labels:
            self.describe(found, uri, labels or [])
        return found

    def describe(self, id: int, uri: str | None, labels: list[Label]) -> None:
        """Adds what a later row says about a concept."""
        if uri and not self.terms[id].uri:
            self.terms[id] = self.terms[id]._replace(uri=uri)
        if labels:
            self.later_labels.setdefault(id, []).extend(labels)

    def define(self, id: int, text: str) -> None:
        if text and self.definitions.setdefault(id, text) != text:
            self.describe(id, None, [Label("definition", self.language, text)])

    def add_notation(self, id: int, code: str) -> None:
        if code := tidy(code[:MAX_NAME]):
            self.notations.setdefault(id, {})[code] = None

    def add_note(self, id: int, note: Note) -> None:
        if note.text:
            self.documentation.setdefault(id, {})[note] = None

    def relate(self, one: int, other: int) -> None:
        if one != other:
            self.related.add(Related(*sorted((one, other))))

    def add_cells(self, id: int, cells: tuple[Cell, ...]) -> None:
        self.columns[id] = tuple(dict.fromkeys(self.columns[id] + cells)) if id in self.columns else cells

    def add_rows(
        self, rows: Sequence[Row], names: Sequence[str], ids: Sequence[str] | None = None
    ) -> list[int | None]:
        """Each row's concept, which is known by its id if there are ids, and else by its name."""
        concepts: list[int | None] = []
        nameless, skipped = [], []
        for row, cell, key in zip(rows, names, ids or names, strict=True):
            if not key:
                skipped.append(row.number)
                concepts.append(None)
                continue
            name = self.tidy(cell or key, row.number)
            concepts.append(concept := self.add(key if ids else name, name))
            if (known := self.terms[concept].name) != name:
                raise self.error_at(
                    row.number, f"the id {key!r} is also that of {known!r}; give each its own"
                )
            if not cell:
                nameless.append(name)
        if nameless:
            self.params["unlabelled"] = nameless
            self.warnings.append(f"rows without a name are named by their id: {some(nameless)}")
        if skipped:
            lack = "have no id or code" if ids else "name no child"
            self.warnings.append(
                f"rows that {lack} are left out: {len(skipped):,}, from {self.unit} {skipped[0]:,}"
            )
        return concepts

    def add_path(self, path: Sequence[str], line: int) -> list[int]:
        """The concepts along a path, top first."""
        concepts: list[int] = []
        concept = None
        for at, name in enumerate(path, 1):
            if (found := self.ids.get((concept, name))) is None:
                found = self.add_below(concept, self.tidy(name, line), is_inner=at < len(path))
            concepts.append(concept := found)
        return concepts

    def add_below(self, parent: int | None, name: str, *, is_inner: bool = False) -> int:
        """A concept that is known by its path: each parent's `Other` is a concept of its own.

        `Food` and `food` under one parent are one concept, unless both are leaves, as `Pa` and `PA` may be.
        """
        if (child := self.ids.get(key := (parent, name))) is None:
            new = len(self.terms)
            child = self._siblings.setdefault((parent, name.casefold()), new)
            if child != new and (is_inner or child in self._inner):
                self.respelled[name] = self.terms[child].name
            else:
                self.terms.append(Term(child := new, name))
            self.ids[key] = child
            if parent is not None:
                self._inner.add(parent)
                self.links[child, parent] = None
        return child

    def link(self, child: int, parent: int) -> None:
        self.links[child, parent] = None

    def tidy(self, text: str, line: int) -> str:
        """A name, which must not be empty."""
        if text.isascii() and text.isprintable() and 0 < len(name := text.strip()) <= MAX_NAME:
            return name
        try:
            name = tidy(text if self.literal else plain_spaces(text))
        except InputError as error:
            raise self.error_at(line, str(error)) from error
        if not name:
            raise self.error_at(line, "a name is missing; fill it in, or remove the line")
        return name

    def error_at(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line:,}: {problem}")

    def _complete_terms(self) -> None:
        for id, labels in self.later_labels.items():
            term = self.terms[id]
            if id in self.definitions:
                labels.append(Label("definition", self.language, self.definitions.pop(id)))
            if term.alt_names or term.definition or term.labels:
                labels = all_labels(term, self.language) + labels
            self.terms[id] = labelled_term(id, term.name, term.uri, labels, self.language)
        lists: dict[str, Mapping[int, Iterable[object]]] = {
            "notations": self.notations, "columns": self.columns,
            "notes": self.documentation, "mappings": self.mappings,
        }  # fmt: skip
        if not (self.definitions or any(lists.values())):
            return
        # A field at a time for all terms, which is far quicker than `_replace` for each.
        fields: dict[str, Any] = dict(zip(Term._fields, zip(*self.terms, strict=True), strict=True))
        fields["definition"] = map(self.definitions.get, fields["id"], fields["definition"])
        for name, values in lists.items():
            if values:
                fields[name] = map(tuple, map(values.get, fields["id"], fields[name]))
        self.terms[:] = map(Term._make, zip(*fields.values(), strict=True))

    def finish(self, root: str | None = None) -> Taxonomy:
        if not self.terms:
            raise InputError(f"{self.name} holds no concepts; check that it is a taxonomy")
        self._complete_terms()
        provenance = Provenance(role="gold", params=self.params, language=self.language)
        taxonomy = Taxonomy(
            terms=tuple(self.terms), related=tuple(sorted(self.related)), provenance=provenance
        )
        top = None if root is None else taxonomy.find_term(root).id
        kept, closing = _without_cycles(list(self.links), self.tops if top is None else {top})
        for message in self.warnings:
            warn(f"{self.name}: {message}")
        for message in self.notes:
            note(f"{self.name}: {message}.")
        if self.respelled:
            pairs = (f"{name} as {known}" for name, known in self.respelled.items())
            note(f"{self.name}: read {some(pairs)}, since only their letter case differs.")
        if closing:
            names = (f"{self.terms[edge.child].name} -> {self.terms[edge.parent].name}" for edge in closing)
            warn(f"{self.name}: set aside as candidates, since each would close a cycle: {some(names)}")
        if left_out := [f"{what}: {count:,}" for what, count in self.left_out.items() if count]:
            note(f"Left out of {self.name}: {'; '.join(left_out)}.")
        candidates = tuple(edge._replace(source="cycle") for edge in closing)
        return replace(taxonomy, edges=tuple(kept), candidates=candidates, root=top)


def _without_cycles(links: list[tuple[int, int]], tops: set[int]) -> tuple[list[Edge], list[Edge]]:
    """The edges to keep, and those to set aside: in a cycle, the one that points away from the top."""
    edges = [Edge(child, parent) for child, parent in links]
    if all(starmap(gt, links)) or all(starmap(lt, links)):  # Most files list parents first, or last.
        return edges, []
    kept, closing = split_cycles(edges)
    if not closing:
        return kept, closing
    children = adjacency((parent, child) for child, parent in links)
    has_parent = {child for child, parent in links if child != parent}
    distance: dict[int, int] = {}
    # What lies below a named top is measured from it, whatever else is above.
    for starts in (sorted(tops), [id for id in children if id not in has_parent]):
        queue = [id for id in starts if id not in distance]
        distance.update(dict.fromkeys(queue, 0))
        for parent in queue:
            for child in children.get(parent, ()):
                if child not in distance:
                    distance[child] = distance[parent] + 1
                    queue.append(child)
    # Edges are taken in order, so the last of a cycle is set aside.
    edges.sort(key=lambda e: (e.child in tops, distance.get(e.parent, 0) > distance.get(e.child, 0)))
    return split_cycles(edges)
