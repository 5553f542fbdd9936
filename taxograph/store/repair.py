"""Makes a valid taxonomy of a graph that was changed by hand in Cypher, and names what that took."""

from collections.abc import Hashable, Iterable
from typing import Any

from taxograph.errors import InputError
from taxograph.model import ROOT_KEY, Edge, fold, tidy
from taxograph.model.graph import depths, split_cycles
from taxograph.model.quality import Finding
from taxograph.store.columns import column
from taxograph.store.schema import TABLES, TERM_TABLES, UNPLACED, Row, Tables

KIND = "Cypher change"
RENAMED = "renamed; taken in"
_NAMED = (*TERM_TABLES, "Topic", "Document")


def repaired(tables: Tables) -> tuple[Tables, list[Finding]]:
    repair = _Repair(tables)
    repair.mend_names()
    repair.drop_loose_ends()
    repair.drop_repeats("IS_A", slice(0, 2), "occurs twice; one is used")
    repair.drop_repeats("SUBTOPIC_OF", slice(0, 1), "a topic has one parent; this one is left out")
    repair.drop_repeats("ABOUT", slice(0, 1), "a document has one topic; this one is left out")
    repair.set_cycles_aside()
    repair.mend_topic_tree()
    return repair.tables, repair.findings


def _with(row: Row, table: str, **values: Any) -> Row:
    changes = {TABLES[table].at(name): value for name, value in values.items()}
    return tuple(changes.get(at, value) for at, value in enumerate(row))


class _Repair:
    def __init__(self, tables: Tables) -> None:
        self.tables = dict(tables)
        self.findings: list[Finding] = []
        self._names: dict[str, dict[Any, str]] = {}

    def rows(self, table: str) -> list[Row]:
        return self.tables.get(table, [])

    def report(self, table: str, row: Row, detail: str) -> None:
        names = []
        for label, local in zip(TABLES[table].ends, row, strict=False):
            if label not in self._names:
                self._names[label] = {row[0]: row[1] for row in self.rows(label)} if label in _NAMED else {}
            names.append(self._names[label].get(local, f"{label} {local}"))
        self.findings.append(Finding(KIND, tuple(names), detail))

    def mend_names(self) -> None:
        for table in (*TERM_TABLES, "Topic"):
            if any(row[1] is None or fold(row[1]) != row[2] for row in self.rows(table)):
                self.tables[table] = [self._named(table, row) for row in self.rows(table)]

    def _named(self, table: str, row: Row) -> Row:
        if row[1] is not None and fold(row[1]) == row[2]:
            return row
        try:
            name = tidy(row[1] or "")
        except InputError:
            name = ""
        used = name or row[2] or f"{table} {row[0]}"
        self.findings.append(Finding(KIND, (used,), RENAMED if name else "its name is empty or too long"))
        return _with(row, table, name=used, folded=fold(used))

    def drop_loose_ends(self) -> None:
        ids = {name: set(column(rows, 0)) for name, rows in self.tables.items() if TABLES[name].is_node}
        any_term = ids.get("Term", set()) | ids.get("DeprecatedTerm", set())
        for name, rows in self.tables.items():
            if not (table := TABLES[name]).is_node:
                start, end = (
                    any_term if label == "Term" and table.reaches_deprecated else ids.get(label, set())
                    for label in table.ends
                )
                for row in (loose := [row for row in rows if row[0] not in start or row[1] not in end]):
                    self.report(name, row, f"an end of this {name} is not in the taxonomy; it is left out")
                if loose:
                    self.tables[name] = [row for row in rows if row[0] in start and row[1] in end]

    def drop_repeats(self, table: str, key: slice, detail: str) -> None:
        first: dict[Hashable, Row] = {}
        for row in self.rows(table):
            if first.setdefault(row[key], row) is not row:
                self.report(table, row, detail)
        if len(first) < len(self.rows(table)):
            self.tables[table] = list(first.values())

    def set_cycles_aside(self) -> None:
        """Edges made by hand come last, so they are the ones that close a cycle."""
        rows = self.rows("IS_A")
        closing = _closing(row[:2] for row in rows)
        for row in (aside := [row for row in rows if row[:2] in closing]):
            self.report("IS_A", row, "closes a cycle; it is set aside")
        if aside:
            self.tables["IS_A"] = [row for row in rows if row[:2] not in closing]
            candidates = (_with(row, "IS_A", source="cycle", position=UNPLACED) for row in aside)
            self.tables["CANDIDATE_IS_A"] = [*self.rows("CANDIDATE_IS_A"), *candidates]

    def mend_topic_tree(self) -> None:
        if not (topics := self.rows("Topic")):
            return
        if ROOT_KEY not in column(topics, 0):
            blank = (ROOT_KEY, *[None] * len(TABLES["Topic"].columns))
            values = {"depth": 0, "size": 0, "cells": "[]", "status": "proposed", "position": UNPLACED}
            topics = [_with(blank, "Topic", name=ROOT_KEY, folded=ROOT_KEY, key=ROOT_KEY, **values), *topics]
            self.findings.append(Finding(KIND, (ROOT_KEY,), "the root topic was deleted; it is put back"))
        links = [row for row in self.rows("SUBTOPIC_OF") if row[0] != ROOT_KEY]
        closing = _closing(row[:2] for row in links)
        links = [row for row in links if row[:2] not in closing]
        placed = {ROOT_KEY, *column(links, 0)}
        for row in topics:
            if row[0] not in placed:
                self.report("Topic", row, "has no parent, or closes a cycle; it is put at the top")
                links.append((row[0], ROOT_KEY, None, "proposed", UNPLACED))
        depth = depths((row[0], row[1]) for row in links)
        self.tables["Topic"] = [_with(row, "Topic", depth=depth.get(row[0], 0)) for row in topics]
        self.tables["SUBTOPIC_OF"] = links


def _closing(pairs: Iterable[tuple[Any, ...]]) -> set[tuple[Any, ...]]:
    """The pairs that close a cycle, taken in order."""
    pairs = list(pairs)
    ends = list(dict.fromkeys(end for pair in pairs for end in pair))
    if len(depths(pair[:2] for pair in pairs)) == len(ends):
        return set()
    index = {end: n for n, end in enumerate(ends)}
    _, closing = split_cycles([Edge(index[child], index[parent]) for child, parent in pairs])
    return {(ends[edge.child], ends[edge.parent]) for edge in closing}
