"""Works out the smallest write that turns a stored taxonomy into another, keeping every node that it can."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, takewhile
from typing import Any

from taxograph.model import Taxonomy
from taxograph.model.validity import validate
from taxograph.store import identity, neighbourhood
from taxograph.store.columns import column, to_json
from taxograph.store.delta import Delta, placed_in_order, placed_in_part
from taxograph.store.engine import Engine
from taxograph.store.headers import Counters, header_of, unreviewed
from taxograph.store.rows import tables_of, term_numbers
from taxograph.store.schema import DEPTH, SHARED_FROM, TABLES, Header, Tables
from taxograph.store.undo_records import UndoRecord, earlier_positions, move_mentions


@dataclass(frozen=True, kw_only=True)
class Stored:
    """A taxonomy, or a part of one, as it was read."""

    header: Header
    tables: Tables
    taxonomy: Taxonomy
    partial: bool = False


def plan(engine: Engine, old: Stored, new: Taxonomy, *, replacing: bool) -> tuple[Header, Delta]:
    """When `replacing`, the terms' ids mean nothing in common, and terms are recognised by IRI and name."""
    validate(new)
    return _Change(engine, old, new, replacing).plan()


class _Change:
    def __init__(self, engine: Engine, old: Stored, new: Taxonomy, replacing: bool) -> None:
        self.engine, self.old, self.new, self.replacing = engine, old, new, replacing
        self.header, self.counters = old.header, Counters.of(old.header)
        self.before = {name: old.tables.get(name, []) for name in TABLES}
        self.old_nodes = {number: node for node, number in term_numbers(old.tables).items()}
        self.fresh_positions = count(self.counters.next_position)
        same = (a.get("id") == b.get("id") for a, b in zip(old.taxonomy.edits, new.edits, strict=False))
        self.kept_edits = 0 if replacing else sum(takewhile(bool, same))
        self.is_undo = self.kept_edits < len(old.taxonomy.edits)
        undone = range(self.kept_edits + 1, len(old.taxonomy.edits) + 1)
        self.undone_rows = sorted(engine.select(self.header, "UndoRecord", "id", undone))
        self.undone = [] if replacing else [UndoRecord.of(row) for row in self.undone_rows]

    def plan(self) -> tuple[Header, Delta]:
        if "MENTIONS" not in self.old.tables:  # Documents that only mention terms are left alone.
            placed = set(column(self.before["ABOUT"], 0))
            self.before["Document"] = [row for row in self.before["Document"] if row[0] in placed]
        after = self._after()
        delta = Delta(merges=self._merges(after), whole=not self.old.partial)
        for name, table in TABLES.items():
            delta.compare(table, self.before[name], after[name])
        was, now = (set(column(tables["Term"], 0)) for tables in (self.before, after))
        if self.old.partial:
            neighbourhood.check_links_were_read(self.engine, self.header, self.before, was - now)
        record = UndoRecord(self.kept_edits + 1)
        if self.header.documents and "MENTIONS" not in self.old.tables:
            record.mentions = move_mentions(
                self.engine, self.header, delta, self.undone, dropped=was - now, returned=now - was
            )
        self._remember(delta, record)
        return self._header(after), delta

    def _after(self) -> Tables:
        old_depths = None
        if self.old.partial:
            stored = {row[0]: row[DEPTH] for row in self.before["Term"]}
            old_depths = {id: stored.get(node, 0) for id, node in self.nodes.items()}
        if self._keeps_documents():
            after = tables_of(replace(self.new, documents=()), self.nodes, [], old_depths)
            after |= {name: self.before[name] for name in ("Document", "ABOUT")}
        else:
            fresh = count(max(self.next_node, 1 + max(self.nodes.values(), default=-1)))
            documents = identity.document_ids(self.new.documents, self.before["Document"], fresh)
            after = tables_of(self.new, self.nodes, documents, old_depths)
        for name, table in TABLES.items():
            if table.ordered and self.old.partial and name != "Edit":
                earlier = earlier_positions(self.undone, name)
                after[name] = placed_in_part(
                    name, self.before[name], after[name], earlier, self.fresh_positions
                )
            elif table.ordered:
                after[name] = placed_in_order(name, self.before[name], after[name])
        if self.old.partial:
            if self.is_undo and next(self.fresh_positions) > self.counters.next_position:
                raise neighbourhood.NeedsWhole  # The edit was made elsewhere, and only its log has the order.
            neighbourhood.update_depths(self.engine, self.header, self.before, after)
        return after

    def _keeps_documents(self) -> bool:
        """Most edits of a topic tree do, and documents are most of its rows."""
        documents = self.new.documents
        all_placed = len(documents) == len(self.before["ABOUT"]) == len(self.before["Document"])
        return (
            bool(documents)
            and all_placed
            and not self.new.mentions
            and documents == self.old.taxonomy.documents
        )

    @cached_property
    def next_node(self) -> int:
        private = (id for id in column(self.before["Document"], 0) if id < SHARED_FROM)
        return max(self.counters.next_node, 1 + max([*self.old_nodes.values(), *private], default=-1))

    @cached_property
    def nodes(self) -> dict[int, int]:
        """The local id of each new term, by `Term.id`."""
        new, old = identity.identities(self.new), identity.identities(self.old.taxonomy, self.old_nodes)
        found: dict[int, int] = {}
        if not self.replacing:
            by_node = {term.id: term for term in old}
            returning = {id: node for record in reversed(self.undone) for id, node in record.nodes}
            for term in new:
                was = by_node.get(self.old_nodes.get(term.id, -1))
                if was and (not self.is_undo or identity.same_concept(was, term)):
                    found[term.id] = was.id
                elif term.id in returning and returning[term.id] not in by_node:
                    found[term.id] = returning[term.id]
        if new := [term for term in new if term.id not in found]:
            taken = set(found.values())
            retired = [identity.Identity(*row) for row in self.engine.retired_terms(self.header)]
            found |= identity.match(new, [term for term in (*old, *retired) if term.id not in taken])
        node = self.next_node
        for id in sorted(term.id for term in new if term.id not in found):
            found[id] = node = max(node, int(id))
            node += 1
        return found

    def _merges(self, after: Tables) -> list[tuple[str, Any, Any]]:
        """The merges that this change makes, in order, between nodes that are stored."""
        label = "Topic" if self.new.topics else "Term"
        was, now = (set(column(tables[label], 0)) for tables in (self.before, after))
        merges: list[tuple[str, Any, Any]] = []
        reaches: dict[Any, Any] = {}  # For a node that a later edit merges: the first stored one on its way.
        for merged, survivor in reversed(self._new_merges()):
            if self.new.topics:
                node, target = merged, survivor
            else:
                node, target = self.old_nodes.get(merged), self.nodes.get(survivor)
                target = self.old_nodes.get(survivor) if target is None and not self.replacing else target
            target = reaches.get(survivor, target)
            if node in was and node not in now and (target in now or target in was):
                merges.append((label, node, target))
                target = node
            reaches[merged] = target
        return merges[::-1]

    def _new_merges(self) -> list[Any]:
        old = self.old.taxonomy
        made = {edit.get("id") for edit in old.edits if "unfit" not in edit}
        edits = [edit for edit in self.new.edits if "merged" in edit and edit.get("id") not in made]
        if self.replacing and not self.new.topics:  # The log's ids may be those of another run.
            names = {term.id: term.name for term in old.terms}
            edits = [edit for edit in edits if names.get(edit["merged"][0]) == edit["node"]["name"]]
        return [edit["merged"] for edit in edits]

    def _remember(self, delta: Delta, record: UndoRecord) -> None:
        rows = []
        if self.undone and self.undone[0].first <= self.kept_edits:
            rows += self.undone[0].rows(self.kept_edits)  # Only some of its edits were undone.
        if not self.replacing and len(self.new.edits) > self.kept_edits:
            kept = set(self.nodes.values())
            record.nodes = [[id, node] for id, node in self.old_nodes.items() if node not in kept]
            if not self.new.topics:
                record.remember_positions(delta)
            rows += record.rows(len(self.new.edits))
        delta.compare(TABLES["UndoRecord"], self.undone_rows, rows)

    def _header(self, after: Tables) -> Header:
        old, header = self.header, header_of(self.new, after, self.header.name)
        counters = Counters.of(header)
        counters = counters._replace(
            next_node=max(counters.next_node, self.next_node),
            next_position=max(counters.next_position, next(self.fresh_positions)),
        )
        if self.old.partial:
            levels = Counter(dict(enumerate(self.counters.levels))) + Counter(column(after["Term"], DEPTH))
            levels -= Counter(column(self.before["Term"], DEPTH))
            depth = max(levels, default=0)
            counters = counters._replace(levels=[levels[level] for level in range(depth + 1)])
            header = header._replace(
                depth=depth,
                terms=old.terms + len(after["Term"]) - len(self.before["Term"]),
                edges=old.edges + len(after["IS_A"]) - len(self.before["IS_A"]),
                unreviewed=old.unreviewed + header.unreviewed - unreviewed(self.before["IS_A"]),
            )
        return header._replace(
            id=old.id,
            revision=old.revision + 1,
            created=header.created if self.replacing else old.created,
            documents=old.documents,  # The engine counts them again if they change.
            counters=to_json(counters._asdict()),
        )
