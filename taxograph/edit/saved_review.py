"""Applies a file that the explorer saved, which states how each reviewed node should end up.

Only what differs is changed, so applying it twice does nothing. A node that clashes is skipped whole.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from taxograph.edit import log
from taxograph.edit.draft import Draft
from taxograph.edit.requests import apply_request
from taxograph.errors import InputError, NotFoundError, TaxographError, some
from taxograph.model import Taxonomy, tidy

LINK_STATES = ("accepted", "proposed", "rejected", "absent")
_LINKED = LINK_STATES[:2]


class WantedNode(NamedTuple):
    node: str
    label: str
    name: str | None
    known_names: Sequence[str]  # All that the page has seen; any other is someone else's.
    links: Mapping[str, str]  # A state for each parent that the page knows of.
    top: bool | None
    merge_into: str | None
    unmerged: bool  # An earlier file merged it, and the page has undone that.


def read_nodes(entries: Any) -> list[WantedNode]:
    """Raises ValueError, TypeError or LookupError if they are malformed."""
    nodes = []
    for entry in entries:
        links = {link["parent"]: link["state"] for link in entry.get("links", ())}
        label, names = entry.get("label", entry["node"]), entry.get("known_names", ())
        into = entry.get("merge_into")
        node = WantedNode(
            entry["node"],
            label,
            entry.get("name"),
            names,
            links,
            entry.get("top"),
            into,
            into is None and "merge_into" in entry,
        )
        texts = node.node, node.name or "", node.merge_into or "", *names, *links
        if not all(isinstance(text, str) for text in texts) or not set(links.values()) <= set(LINK_STATES):
            raise ValueError(entry)
        nodes.append(node)
    return nodes


def apply_review(taxonomy: Taxonomy, nodes: Sequence[WantedNode]) -> tuple[Taxonomy, list[str]]:
    """The result, which one `undo` takes back, and a sentence on each clash."""
    log.records(taxonomy)
    skipped: dict[str, str] = {}
    while True:  # A node's steps are interleaved with the others', so a clash means starting again.
        review = _Review(Draft(taxonomy), [node for node in nodes if node.node not in skipped])
        if not (clashes := review.run()):
            return log.as_one_step(review.draft.freeze(), len(taxonomy.edits)), list(skipped.values())
        skipped |= clashes


class _Review:
    def __init__(self, draft: Draft, nodes: Sequence[WantedNode]) -> None:
        self.draft, self.kind, self.nodes = draft, log.kind(draft), nodes
        self.merged_into = {node.node: node.merge_into for node in nodes if node.merge_into}

    def run(self) -> dict[str, str]:
        """Stops after the first stage that has clashes, and returns them."""
        # Links are dropped before any is added, so that the order of the nodes makes no false cycle.
        for stage in (
            self._check_node,
            self._merge,
            self._check_links,
            self._drop_links,
            self._add_links,
            self._rename,
        ):
            waiting = [node for node in self.nodes if not self._is_merged(node)]
            while waiting:  # One node may free a name or a place for another.
                clashes = {}
                for node in waiting:
                    try:
                        stage(node)
                    except TaxographError as error:
                        self.draft.rollback()
                        clashes[node.node] = f"The changes to {node.label!r} were not applied. {error}"
                if len(clashes) == len(waiting):
                    return clashes
                waiting = [node for node in waiting if node.node in clashes]
        return {}

    def _is_merged(self, wanted: WantedNode) -> bool:
        return bool(wanted.merge_into) and not self._find(wanted.node) and bool(self._successor(wanted.node))

    def _find(self, name: str) -> Any:
        return self.kind.get(self.draft, name)

    def _successor(self, name: str) -> Any:
        """The node itself, or the one that this file has merged it into."""
        for _ in range(len(self.merged_into) + 1):
            if (found := self._find(name)) or name not in self.merged_into:
                return found
            name = self.merged_into[name]
        return None

    def _differences(self, wanted: WantedNode) -> list[tuple[Any, str, str]]:
        """Each parent whose link is not as wanted, with its present and its wanted state."""
        node = self._find(wanted.node)
        links = ((self._find(parent), state) for parent, state in wanted.links.items())
        found = ((p, self.kind.link_state(self.draft, node, p), state) for p, state in links if p)
        return [each for each in found if each[1] != each[2]]

    def _gains_a_parent(self, wanted: WantedNode) -> bool:
        return any(now not in _LINKED and state in _LINKED for _, now, state in self._differences(wanted))

    def _check_node(self, wanted: WantedNode) -> None:
        if (node := self._find(wanted.node)) is None and wanted.unmerged:
            raise NotFoundError(
                "A file cannot take back the merge that an earlier one made; "
                "run `taxograph edit NAME undo` until that merge is undone, then apply this file again"
            )
        if node is None:
            raise NotFoundError("It has been merged or removed since")
        if wanted.name and node.name not in (tidy(wanted.name), *wanted.known_names):
            raise InputError(f"It has been renamed to {node.name!r} since")

    def _check_links(self, wanted: WantedNode) -> None:
        node = self._find(wanted.node)
        if any(state in _LINKED and not self._find(parent) for parent, state in wanted.links.items()):
            raise NotFoundError("The parent that was chosen for it has been merged or removed since")
        known = [self._find(parent) for parent in wanted.links]
        others = [parent.name for parent in self.kind.parents(self.draft, node) if parent not in known]
        if others and (wanted.top or self._gains_a_parent(wanted)):
            raise InputError(f"It has been put under {some(others)} since")

    def _move(self, wanted: WantedNode) -> tuple[Any, Any] | None:
        """The old and the new parent, if one is rejected and one accepted: the log then says `Moved`."""
        changes = self._differences(wanted)
        left = [parent for parent, now, state in changes if now in _LINKED and state == "rejected"]
        joined = [parent for parent, now, state in changes if now not in _LINKED and state == "accepted"]
        return (left[0], joined[0]) if len(left) == len(joined) == 1 else None

    def _drop_links(self, wanted: WantedNode) -> None:
        if self.kind is log.TERMS:  # A topic leaves its parent by getting another.
            left, _ = self._move(wanted) or (None, None)
            for parent, _, state in self._differences(wanted):
                if state == "rejected" and parent != left:
                    self._perform("reject", wanted, parent=parent)
                elif state == "absent":
                    self._perform("reset", wanted, parent=parent, linked=False)

    def _add_links(self, wanted: WantedNode) -> None:
        if move := self._move(wanted):
            leaving = {"old_parent": move[0]} if self.kind is log.TERMS else {}
            self._perform("move", wanted, parent=move[1], **leaving)
        has_one = sum(state in _LINKED for state in wanted.links.values()) == 1
        for parent, _, state in self._differences(wanted):
            if state == "proposed":
                self._perform("reset", wanted, parent=parent)
            elif state == "accepted":
                above = self.kind.parents(self.draft, self._find(wanted.node))
                sole = {"sole": has_one and above in ([], [parent])} if self.kind is log.TERMS else {}
                self._perform("accept", wanted, parent=parent, **sole)
        node = self._find(wanted.node)
        at_top = not self.kind.parents(self.draft, node)
        if at_top and wanted.top is not None and wanted.top != (node.status == "accepted"):
            self._perform("accept" if wanted.top else "reset", wanted)

    def _merge(self, wanted: WantedNode) -> None:
        if wanted.merge_into:
            if (into := self._successor(wanted.merge_into)) is None:
                raise NotFoundError("What it was to be merged into has been merged or removed since")
            self._perform("merge", wanted, into=into)

    def _rename(self, wanted: WantedNode) -> None:
        if wanted.name and self._find(wanted.node).name != tidy(wanted.name):
            node = self.kind.handle(self._find(wanted.node))
            apply_request(self.draft, {"action": "rename", "node": node, "name": wanted.name})

    def _perform(self, action: str, wanted: WantedNode, **arguments: Any) -> None:
        log.perform(self.draft, action, {"node": self._find(wanted.node), **arguments}, None)
