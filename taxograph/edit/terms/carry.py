"""Replays the edits of an is-a taxonomy on a new one, finding their terms by IRI or by name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from taxograph.edit import log, terms, topics
from taxograph.edit.draft import Draft
from taxograph.edit.terms import actions, links, lookup, succession
from taxograph.edit.terms.three_way import file_changes, is_imported_file
from taxograph.errors import NotFoundError, TaxographError, warn
from taxograph.model import Taxonomy, Term, fold
from taxograph.model.graph import adjacency


def replay_term_edits(old: Taxonomy, new: Taxonomy, pending: Sequence[log.Record]) -> Taxonomy:
    """One that does not fit is tried again on later runs, unless an imported file has overruled it."""
    draft = Draft(new)
    finder = TermFinder(draft, pending)
    is_merge = bool(pending) and is_imported_file(new) and not old.topics
    file = file_changes(old, new) if is_merge else None
    for record in pending:
        try:
            if "overruled" in record:
                draft.edits.append(record)
            elif topics.logged_keys([record]):
                raise NotFoundError("It was made on another kind of taxonomy")
            elif file and (clash := file.clash(record, *finder.nodes_of(record))):
                warn(f"The file overrules an earlier edit: {record['summary']}. {clash}")
                draft.edits.append({**log.request_of(record), "unfit": clash, "overruled": True})
            else:
                finder.replay(record, is_shown=file is not None and record["id"] in file.shown)
        except TaxographError as error:
            draft.rollback()
            draft.edits.append({**log.request_of(record), "unfit": str(error)})
    result = draft.freeze()
    if sorted(new.pairs()) == sorted(old.pairs()) != sorted(result.pairs()):
        # An export of the edited taxonomy: making the same moves again would spoil it.
        kept = ({**log.request_of(record), "unfit": "The new result holds it already"} for record in pending)
        return replace(new, edits=(*new.edits, *kept))
    log.report_replay(draft.edits[len(new.edits) :])
    return result


class TermFinder:
    """The new taxonomy may already show some edits, as when it is an export of the old one."""

    def __init__(self, draft: Draft, records: Sequence[log.Record]) -> None:
        self.draft = draft
        self.found: dict[str, int] = {}  # Term ids by the IRI that the records know them by.
        self.by_iri = {lookup.minted_part(t.uri) or t.uri: t.id for t in draft.original.terms if t.uri}
        self.by_iri |= {t.uri: t.id for t in draft.original.terms if t.uri}
        renames = [r for r in records if r["action"] == "rename" and "key" not in r["node"]]
        self.last_name = {record["node"]["iri"]: record["name"] for record in renames}
        self.mentioned = {r[f].get("iri") for r in records for f in log.NODE_FIELDS if f in r}
        self.claimed = {self.by_iri[iri] for iri in self.mentioned if iri in self.by_iri}
        made = {each["iri"] for record in records for each in record.get("made", ())}
        first_name = {record["node"]["iri"]: record["node"]["name"] for record in renames[::-1]}
        for iri, name in first_name.items():
            renamed = draft.terms.where(name=self.last_name[iri])
            if len(renamed) == 1 and iri not in made and iri not in self.by_iri and not self._named(name):
                self._claim(iri, renamed[0])

    def nodes_of(self, record: log.Record) -> tuple[Term | None, Term | None]:
        """The term that it is about, and the parent that it names."""
        node = record.get("node") or next(iter(record.get("made", ())), None)
        parent = record.get("parent")
        return self._look_up(node) if node else None, self._look_up(parent) if parent else None

    def replay(self, record: log.Record, *, is_shown: bool = False) -> None:
        """The record keeps the names that it was made with, which a later run may have again.

        If the taxonomy shows it already, it may restore a verdict or a name, but leaves the hierarchy alone.
        """
        try:
            if record["action"] not in ("remove", "merge") or self._look_up(record["node"]):
                self._perform(record)
            elif "into" in record and not is_shown:  # The term is gone already, but still leaves its name.
                succession.absorb(self.draft, self._find(record["into"]), Term(-1, record["node"]["name"]))
        except TaxographError:
            if not is_shown:
                raise
            self.draft.rollback()
        if is_shown and (self.draft.edges.has_other_rows() or self.draft.terms.has_other_rows()):
            self.draft.rollback()
        log.commit(self.draft, record)

    def _perform(self, record: log.Record) -> None:
        stated = {field: value for field, value in record.items() if field not in log.BOOKKEEPING}
        arguments: dict[str, Any] = {
            f: self._find(v) if f in log.NODE_FIELDS else v for f, v in stated.items()
        }
        if record["action"] in ("move", "accept", "add") and {"node", "parent"} <= arguments.keys():
            links.lift_conflicting_branch(self.draft, arguments["node"], arguments["parent"])
        if "made" not in record:
            run = terms.ACTIONS[record["action"]].run
            assert run
            run(self.draft, **arguments)
            return
        (made,) = record["made"]
        found = self._look_up(made)
        actions.add(self.draft, **arguments, uri=made["iri"], found=found)
        self._claim(made["iri"], found or self.draft.terms.where(id=self.draft.last_id)[0])

    def _find(self, node: Mapping[str, Any]) -> Term:
        if (term := self._look_up(node)) is None:
            raise NotFoundError(f"This run has no term {node['name']!r}")
        if not term.uri and lookup.iri(self.draft, term) != node["iri"] and node["iri"] not in self.by_iri:
            self.draft.terms.update(self.draft.terms.slots(id=term.id), uri=node["iri"])
        return self.draft.terms.where(id=term.id)[0]

    def _look_up(self, node: Mapping[str, Any]) -> Term | None:
        iri = node["iri"]
        if iri in self.found or iri in self.by_iri:
            id = self.found[iri] if iri in self.found else self.by_iri[iri]
            return self.draft.terms.first(id=id)
        for name in node["name"], self.last_name.get(iri, node["name"]):
            homonyms = [term for term in self._named(name) if term.id not in self.claimed]
            if name != node["name"]:  # Its last name may be what another term was called at first.
                homonyms = [t for t in homonyms if lookup.iri(self.draft, t) not in self.mentioned]
            if len(homonyms) > 1 or "under" in node:
                placed = [t for t in homonyms if lookup.parent_names(self.draft, t) == node.get("under")]
                if homonyms[1:] and len(placed) != 1:
                    raise NotFoundError(f"This run has {len(homonyms)} terms called {name!r}")
                homonyms = placed
            if homonyms:
                return self._claim(iri, homonyms[0])
        return None

    def _named(self, name: str) -> list[Term]:
        """The terms with this name, or else those that the run gave this name in other letter case."""
        if exact := self.draft.terms.where(name=name):
            return exact
        others = (
            term for each in self._spellings.get(fold(name), ()) for term in self.draft.terms.where(name=each)
        )
        return list(dict.fromkeys(others))

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        return adjacency((fold(term.name), term.name) for term in self.draft.original.terms)

    def _claim(self, iri: str, term: Term) -> Term:
        self.found[iri] = term.id
        self.claimed.add(term.id)
        return term
