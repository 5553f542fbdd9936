"""Where an imported file and the stored edits have both changed a term. There the file wins."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from taxograph.edit import log
from taxograph.edit.diff import diff, match_nodes
from taxograph.errors import some
from taxograph.model import KnownFile, Taxonomy, Term, fold
from taxograph.model.graph import adjacency, reachable

REMEMBERED_SOURCES = 20
_UNKNOWN_SOURCE = KnownFile("source", "", "")


def is_imported_file(taxonomy: Taxonomy) -> bool:
    return taxonomy.provenance.method == "import" and bool(taxonomy.files)


def common_ancestor(ours: Taxonomy, theirs: Taxonomy) -> tuple[Taxonomy, KnownFile]:
    """`ours` as it was at the import or export that the file descends from, and the record of that.

    The file's path tells which it was; failing that its extension, and then its likeness.
    """
    file = theirs.files[0]
    known = [each for each in ours.files if each.role == "export" or ours.provenance.method == "import"]
    if not any(each.role == "source" for each in known):
        known.insert(0, _UNKNOWN_SOURCE)
    same_path = [each for each in known if each.path == file.path][-1:]
    likely = same_path or [each for each in known if each.suffix == file.suffix] or known
    # Sources come newest first and exports oldest first; of those with one state, the newest counts.
    by_edit = {each.last_edit: each for each in [*likely[::-1], *(f for f in likely if f.role == "export")]}
    states = ((state, state.edits[-1]["id"] if state.edits else None) for state in log.earlier_states(ours))
    found = [(state, by_edit[last]) for state, last in states if last in by_edit]
    if len(found) > 1:
        return min(found, key=lambda each: sum(map(len, vars(diff(each[0], theirs)).values())))
    # If the edit that an export ended with has been undone, the file is compared with the last import.
    return found[0] if found else (log.unedited(ours), likely[-1])


def with_earlier_sources(ours: Taxonomy, theirs: Taxonomy) -> Taxonomy:
    """An earlier source may be imported again, and must still not be written over."""
    sources = (file for file in ours.files if file.role == "source")
    return replace(theirs, files=tuple(dict.fromkeys((*theirs.files, *sources)))[:REMEMBERED_SOURCES])


def file_changes(ours: Taxonomy, theirs: Taxonomy) -> "FileChanges | EarlierSource":
    base, origin = common_ancestor(ours, theirs)
    if origin.role == "source" and origin in ours.files[1:]:
        return EarlierSource(ours, theirs)
    return FileChanges(base, ours, theirs)


def _place(taxonomy: Taxonomy, node: Term) -> str:
    names = [taxonomy.term[id].name for id in taxonomy.parents.get(node.id, ())]
    return f"The file puts {node.name!r} " + (f"under {some(names)}" if names else "at the top")


class EarlierSource:
    """A file that another import has replaced since. Only the log still knows what it held then."""

    shown: frozenset[str] = frozenset()

    def __init__(self, ours: Taxonomy, theirs: Taxonomy) -> None:
        self.ours, self.theirs, self.in_ours = ours, theirs, match_nodes(theirs, ours)
        self.first_name: dict[str, str] = {}
        self.history = adjacency((r["node"].get("iri"), r["node"]) for r in ours.edits if "node" in r)
        for record in (record for record in ours.edits if record["action"] == "rename"):
            old = record["node"]["name"]
            self.first_name[record["name"]] = self.first_name.get(old, old)

    def clash(self, record: log.Record, node: Term | None, parent: Term | None) -> str | None:
        if node is None or node.id not in self.theirs.term or "was_under" not in record.get("node", ()):
            return None
        node, history = self.theirs.term[node.id], self.history[record["node"]["iri"]]
        if record["action"] == "rename":
            known = {*self.first_name, *(each["name"] for each in history)}
            return None if node.name in known else f"The file has {node.name!r} instead"
        if record["action"] not in ("move", "merge", "remove") and not record.get("sole"):
            return None
        places = [each.get("was_under", ()) for each in history]
        if node.id in self.in_ours:
            places.append(self._parent_names(self.ours, self.in_ours[node.id]))
        known_places = [self._as_first_named(names) for names in places]
        is_known = self._as_first_named(self._parent_names(self.theirs, node.id)) in known_places
        return None if is_known else _place(self.theirs, node)

    def _parent_names(self, taxonomy: Taxonomy, id: int) -> list[str]:
        return [taxonomy.term[parent].name for parent in taxonomy.parents.get(id, ())]

    def _as_first_named(self, names: Iterable[str]) -> set[str]:
        return {self.first_name.get(name, name) for name in names}


class FileChanges:
    """What the file has changed since the common ancestor, other than to what we have."""

    def __init__(self, base: Taxonomy, ours: Taxonomy, theirs: Taxonomy) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs
        self.in_base, self.in_ours = match_nodes(theirs, base), match_nodes(theirs, ours)
        self.shown = {record["id"] for record in base.edits}  # The edits that the file started with.

    def clash(self, record: log.Record, node: Term | None, parent: Term | None) -> str | None:
        """What the file does instead. `node` and `parent` are the record's, as the file has them."""
        action = record["action"]
        if node is None or node.id not in self.theirs.term:
            return "The file has removed it" if "made" in record and self._was_deleted(record) else None
        node = self.theirs.term[node.id]
        if action in ("merge", "remove"):
            return self._wanted(node, subtree=bool(record.get("subtree")))
        if action in ("rename", "define", "names", "label"):
            return self._reworded(node, action, record.get("language", ""))
        if not self._is_moved(node.id):
            return None
        is_linked = parent is not None and parent.id in self.theirs.parents.get(node.id, ())
        was_linked = parent is not None and self.in_base.get(parent.id) in self._base_parents(node.id)
        if action == "reject":
            clashes = is_linked and not was_linked
        elif parent and action in ("accept", "add") and not (record.get("sole") or "made" in record):
            clashes = was_linked and not is_linked  # These leave its other parents alone.
        else:
            clashes = True
        return _place(self.theirs, node) if clashes else None

    def _was_deleted(self, record: log.Record) -> bool:
        name = record["made"][0]["name"]
        kept = set(self.in_base.values())
        return record["id"] in self.shown and any(
            t.name == name and t.id not in kept for t in self.base.terms
        )

    def _base_parents(self, id: int) -> list[int]:
        return self.base.parents.get(self.in_base.get(id, -1), [])

    def _is_moved(self, id: int) -> bool:
        def differs(other: Taxonomy, same: Mapping[int, int]) -> bool:
            parents = {same.get(parent) for parent in self.theirs.parents.get(id, ())}
            return id not in same or parents != set(other.parents.get(same[id], ()))

        return differs(self.base, self.in_base) and differs(self.ours, self.in_ours)

    def _wanted(self, node: Term, *, subtree: bool) -> str | None:
        """Why a term that we dropped must stay."""
        if self._is_moved(node.id):
            return _place(self.theirs, node)
        if node.id in self.in_base and fold(self.base.term[self.in_base[node.id]].name) != fold(node.name):
            return self._reworded(node, "rename")
        below = reachable(self.theirs.children, node.id) if subtree else self.theirs.children.get(node.id, ())
        moved = (self.theirs.term[id] for id in sorted(below) if self._is_moved(id))
        return next((_place(self.theirs, term) for term in moved), None)

    def _reworded(self, node: Term, action: str, language: str = "") -> str | None:
        def wording(term: Term) -> set[str]:
            texts = {"rename": [term.name], "define": [term.definition or ""], "names": [*term.alt_names]}
            texts["label"] = [label.text for label in term.labels if label[:2] == ("pref", language)]
            return set(filter(None, texts[action]))

        known = ((self.base, self.in_base), (self.ours, self.in_ours))
        # A format may have no room for definitions or other names, so their absence is no change.
        if wording(node) in [set(), *(wording(t.term[ids[node.id]]) for t, ids in known if node.id in ids)]:
            return None
        return f"The file has {some(sorted(wording(node)))} instead"
