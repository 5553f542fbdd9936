"""Where an imported file and the stored edits have both changed a term. There the file wins."""

from collections.abc import Mapping

from taxograph.edit import log
from taxograph.edit.diff import diff, match_nodes
from taxograph.errors import some
from taxograph.model import KnownFile, Taxonomy, Term, fold
from taxograph.model.graph import reachable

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
    by_edit = {each.last_edit: each for each in likely}
    states = ((state, state.edits[-1]["id"] if state.edits else None) for state in log.earlier_states(ours))
    found = [(state, by_edit[last]) for state, last in states if last in by_edit]
    if len(found) > 1:
        return min(found, key=lambda each: sum(map(len, vars(diff(each[0], theirs)).values())))
    # If the edit that an export ended with has been undone, the file is compared with the last import.
    return found[0] if found else (log.unedited(ours), likely[-1])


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
        if action in ("rename", "define", "names"):
            return self._reworded(node, action)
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
        return self._place(node) if clashes else None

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

    def _place(self, node: Term) -> str:
        names = [self.theirs.term[id].name for id in self.theirs.parents.get(node.id, ())]
        return f"The file puts {node.name!r} " + (f"under {some(names)}" if names else "at the top")

    def _wanted(self, node: Term, *, subtree: bool) -> str | None:
        """Why a term that we dropped must stay."""
        if self._is_moved(node.id):
            return self._place(node)
        if node.id in self.in_base and fold(self.base.term[self.in_base[node.id]].name) != fold(node.name):
            return self._reworded(node, "rename")
        below = reachable(self.theirs.children, node.id) if subtree else self.theirs.children.get(node.id, ())
        moved = (self.theirs.term[id] for id in sorted(below) if self._is_moved(id))
        return next(map(self._place, moved), None)

    def _reworded(self, node: Term, action: str) -> str | None:
        def wording(term: Term) -> set[str]:
            texts = {"rename": [term.name], "define": [term.definition or ""], "names": [*term.alt_names]}
            return set(filter(None, texts[action]))

        known = ((self.base, self.in_base), (self.ours, self.in_ours))
        # A format may have no room for definitions or other names, so their absence is no change.
        if wording(node) in [set(), *(wording(t.term[ids[node.id]]) for t, ids in known if node.id in ids)]:
            return None
        return f"The file has {some(sorted(wording(node)))} instead"
