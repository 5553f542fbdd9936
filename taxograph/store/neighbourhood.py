"""Reads the rows around a few terms by index, so that work on one node costs what it touches."""

import re
from collections.abc import Collection, Iterable
from itertools import product
from typing import Any

from taxograph.errors import InputError
from taxograph.model import Scope, fold, tidy
from taxograph.model.graph import depths
from taxograph.model.iris import short_hash, slug
from taxograph.store.engine import Engine
from taxograph.store.schema import DEPTH, NUMBER, TABLES, TERM_TABLES, Header, Row, Tables

# A row costs about ten times as much by index as in a scan, so past a tenth of the terms we read them all.
MAX_SHARE, MIN_LIMIT = 0.1, 1000
TERM_LINKS = ("IS_A", "CANDIDATE_IS_A", "RELATED_TO", "REPLACED_BY")


class NeedsWhole(Exception):
    """The work cannot be done on a part of the taxonomy, or is quicker on all of it."""


class Neighbourhood:
    def __init__(self, engine: Engine, header: Header) -> None:
        self.engine, self.header = engine, header
        self.limit = max(MIN_LIMIT, int(MAX_SHARE * header.terms))
        self._rows: dict[str, set[Row]] = {name: set() for name in TABLES if name != "MENTIONS"}

    def tables(self) -> Tables:
        return {
            name: sorted(rows, key=lambda row: (row[-1], row[0]) if TABLES[name].ordered else row[0])
            for name, rows in self._rows.items()
        }

    def add(self, table: str, column: str, values: Collection[Any], *, starts: bool = False) -> list[Row]:
        rows = self.engine.select(self.header, table, column, values, starts=starts)
        self._rows[table].update(rows)
        return rows

    def add_terms(self, column: str, values: Collection[Any], *, starts: bool = False) -> list[Row]:
        return [row for table in TERM_TABLES for row in self.add(table, column, values, starts=starts)]

    def add_numbered(self, numbers: Collection[int], tables: Collection[str] = TERM_TABLES) -> list[Row]:
        """The terms with these values of `Term.id`."""
        found: list[Row] = []
        waiting = {number for number in numbers if abs(number) < 2**63}
        for key, table in product(("id", "term_number"), tables):
            rows = self.engine.select(self.header, table, key, waiting)
            rows = [row for row in rows if key == "term_number" or row[NUMBER] is None]
            waiting -= {row[0 if key == "id" else NUMBER] for row in rows}
            self._rows[table].update(rows)
            found += rows
        return found

    def add_named(self, names: Collection[str]) -> list[Row]:
        numbers = [int(name[1:]) for name in names if re.fullmatch(r"#\d{1,18}", name)]
        rows = self.add_terms("folded", set(map(fold, names))) + self.add_terms("uri", names)
        if self.engine.editable_by_hand:  # `SET t.name` leaves `folded` behind.
            rows += self.add_terms("name", names)
        return rows + self.add_numbered(numbers)

    def walk(self, terms: Collection[int], *, up: bool) -> set[int]:
        found = self.engine.walk(self.header, terms, up=up, limit=self.limit + 1)
        if len(found) > self.limit:
            raise NeedsWhole
        return {*terms, *found}

    def add_link_ends(self) -> None:
        """The terms at both ends of every link, and the successors of those that are deprecated."""
        asked = self._term_ids()
        while True:
            self.add("REPLACED_BY", "start_id", [row[0] for row in self._rows["DeprecatedTerm"]])
            if not (ends := {end for t in TERM_LINKS for row in self._rows[t] for end in row[:2]} - asked):
                return
            if len(ends) > 2 * self.limit:
                raise NeedsWhole
            self.add_terms("id", ends)
            asked |= ends

    def add_notes_and_mappings(self) -> None:
        for link in ("HAS_NOTE", "HAS_MAPPING"):
            links = self.add(link, "start_id", self._term_ids())
            self.add(TABLES[link].ends[1], "id", [row[1] for row in links])

    def _term_ids(self) -> set[int]:
        return {row[0] for table in TERM_TABLES for row in self._rows[table]}


def read_scope(engine: Engine, header: Header, scope: Scope) -> Tables:
    part, names = Neighbourhood(engine, header), set(_tidied(scope.names))
    seeds = part.add_named(names)
    if scope.subtree:
        seeds = part.add_terms("id", part.walk([row[0] for row in seeds], up=False))
    ids, names = {row[0] for row in seeds}, names | {row[1] for row in seeds if row[1]}
    # An edit fixes the IRIs of namesakes, which are numbered among each other.
    namesakes = {row[0] for row in part.add_terms("folded", set(map(fold, names)))}
    part.add_terms("uri", [f"{slug(name)}-{short_hash(name)}" for name in names], starts=True)
    part.add("REPLACED_BY", "end_id", ids)
    related = part.add("RELATED_TO", "start_id", ids) + part.add("RELATED_TO", "end_id", ids)
    placed = ids | namesakes
    if scope.children or scope.subtree:
        part.add("CANDIDATE_IS_A", "end_id", ids)
        ids |= {row[0] for row in part.add("IS_A", "end_id", ids)}
        placed |= ids | {end for row in related for end in row[:2]}
    part.add("IS_A", "start_id", part.walk(placed, up=True))
    part.add("CANDIDATE_IS_A", "start_id", ids)
    if header.root is not None:
        part.add_numbered([header.root])
    part.add_link_ends()
    part.add_notes_and_mappings()
    return part.tables() | engine.read(header, ["Edit"])


def _tidied(names: Iterable[str]) -> Iterable[str]:
    try:
        return [tidy(name) for name in names]
    except InputError:
        raise NeedsWhole from None  # The work itself will say what is wrong with the name.


def check_links_were_read(engine: Engine, header: Header, before: Tables, dropped: Collection[int]) -> None:
    """A term may go only if all its links were in view."""
    for table in TERM_LINKS:
        for end in ("start_id", "end_id"):
            if not set(engine.select(header, table, end, dropped)) <= set(before[table]):
                raise NeedsWhole


def update_depths(engine: Engine, header: Header, before: Tables, after: Tables) -> None:
    """Mends the depths in `after`, and adds to both states the unread terms whose depth changes."""
    old, new = ({row[:2] for row in tables["IS_A"]} for tables in (before, after))
    terms = {row[0]: row for row in after["Term"]}
    moved = {child for child, _ in old ^ new if child in terms}
    unread: dict[int, Row] = {}

    def worked_out(children: set[int]) -> dict[int, int]:
        """The new depths that differ from the stored ones, given that only `children` can change."""
        pairs = {row[:2] for row in engine.select(header, "IS_A", "start_id", children)} - old
        pairs |= {pair for pair in new if pair[0] in children}
        missing = children.union(parent for _, parent in pairs) - terms.keys() - unread.keys()
        unread.update((row[0], row) for row in engine.select(header, "Term", "id", missing))
        rows = unread | terms
        order = {node: n for n, node in enumerate(depths((row[0], row[1]) for row in pairs))}
        if any(end not in order or end not in rows for pair in pairs for end in pair):
            raise NeedsWhole  # Only a change made by hand leaves a cycle or a loose end.
        found = dict.fromkeys(children, 0)
        for child, parent in sorted(pairs, key=lambda pair: order[pair[0]]):
            found[child] = max(found[child], 1 + (found[parent] if parent in found else rows[parent][DEPTH]))
        return {node: depth for node, depth in found.items() if depth != rows[node][DEPTH]}

    if not (moved and worked_out(moved)):
        return
    gone = {row[0] for row in before["Term"]} - terms.keys()
    changed = worked_out(Neighbourhood(engine, header).walk(moved, up=False) - gone)
    extra = [row for node, row in unread.items() if node in changed]
    before["Term"] = before["Term"] + extra
    after["Term"] = [
        (*row[:DEPTH], changed[row[0]], *row[DEPTH + 1 :]) if row[0] in changed else row
        for row in after["Term"] + extra
    ]
