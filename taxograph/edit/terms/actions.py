"""The edits of an is-a taxonomy. Each changes a draft, and says in a sentence what it did."""

from collections.abc import Sequence
from typing import Any

from taxograph.edit.draft import Draft
from taxograph.edit.terms.checks import name_taken
from taxograph.edit.terms.links import (
    demote_proposed_parents,
    is_above,
    link,
    link_unless_rejected,
    parents,
    set_aside,
)
from taxograph.edit.terms.lookup import is_published, pin_term
from taxograph.edit.terms.succession import absorb, retire_merged, retire_removed
from taxograph.errors import InputError, some
from taxograph.model import Edge, Label, Term
from taxograph.model.labels import prose
from taxograph.model.readings import row_headings


def add(
    draft: Draft,
    name: str,
    parent: Term | None = None,
    score: float | None = None,
    source: str = "edit",
    model: str | None = None,
    uri: str | None = None,
    node: Term | None = None,
    found: Term | None = None,
) -> str:
    """A new term, or one more parent for `node`. An edge with a score awaits review.

    `found` is the new term, if a later run has it too; the user's word then counts for more than the run's.
    """
    status = "accepted" if score is None else "proposed"
    known, node = node is not None, node or found
    if found and parent and score is None:
        demote_proposed_parents(draft, found, parent)
    if node is None:
        draft.last_id += 1
        free = uri is not None and not draft.terms.slots(uri=uri)
        node = Term(draft.last_id, name, uri if free else None, status=status)
        draft.terms.add(node)
    pin_term(draft, node)
    if parent:
        link(draft, Edge(node.id, parent.id, score, source, status=status, model=model))
    if known and parent:
        return f"Gave {node.name!r} the parent {parent.name!r}"
    return f"Added {name!r} " + (f"under {parent.name!r}" if parent else "at the top")


def move(draft: Draft, node: Term, parent: Term | None = None, old_parent: Term | None = None) -> str:
    """Leaves `old_parent`, or else all its parents; those edges count as rejected."""
    left = [p for p in parents(draft, node) if p != parent and old_parent in (None, p)]
    if parent:
        link(draft, Edge(node.id, parent.id, source="edit", status="accepted"))
    else:
        _change(draft, node, status="accepted")
    for each in left:
        set_aside(draft, node.id, each.id, "rejected")
    origin = f" from {some(p.name for p in left)}" if left else ""
    return f"Moved {node.name!r}{origin} to " + (repr(parent.name) if parent else "the top")


def accept(draft: Draft, node: Term, parent: Term | None = None, sole: bool = False) -> str:
    """Without a parent, it is confirmed as a top term.

    `sole` says that it was the term's one parent, so it displaces what a later run proposes instead.
    """
    _change(draft, node, status="accepted")
    if sole or parent is None:
        demote_proposed_parents(draft, node, parent)
    if parent is None:
        return f"Accepted {node.name!r} at the top"
    link(draft, Edge(node.id, parent.id, source="edit", status="accepted"))
    return f"Accepted {node.name!r} under {parent.name!r}"


def reject(draft: Draft, node: Term, parent: Term) -> str:
    was_edge = draft.edges.slots(child=node.id, parent=parent.id)
    set_aside(draft, node.id, parent.id, "rejected")
    if not was_edge or draft.edges.slots(child=node.id):
        return f"Rejected {node.name!r} under {parent.name!r}"
    _change(draft, node, status="proposed")  # Nobody has confirmed it as a top term.
    return f"Rejected {node.name!r} under {parent.name!r}; it is now at the top"


def reset(draft: Draft, node: Term, parent: Term | None = None, linked: bool = True) -> str:
    """Takes back a verdict. The pair is then a proposed edge if `linked`, else at most a runner-up."""
    if parent is None:
        _change(draft, node, status="proposed")
        return f"Cleared the verdict on {node.name!r} at the top"
    pair = {"child": node.id, "parent": parent.id}
    if linked:
        link(draft, Edge(node.id, parent.id, source="edit"))
        draft.edges.update(draft.edges.slots(**pair), status="proposed")
        return f"Left {node.name!r} under {parent.name!r} without a verdict"
    set_aside(draft, node.id, parent.id, "proposed")
    draft.candidates.take(**pair, source="edit", score=None)
    return f"Cleared the link from {node.name!r} to {parent.name!r}"


def rename(draft: Draft, node: Term, name: str) -> str:
    """The old name stays as an alternative one, unless a method had made it up."""
    if name != node.name and (other := draft.terms.first(name=name)):
        raise name_taken(other)
    pin_term(draft, node)
    names = dict.fromkeys(node.alt_names if node.invented else (*node.alt_names, node.name))
    _change(draft, node, name=name, alt_names=tuple(each for each in names if each != name))
    if node.invented:
        _change(draft, node, source="user", model=None)
    return f"Renamed {node.name!r} to {name!r}"


def set_label(draft: Draft, node: Term, name: str, language: str) -> str:
    """Its preferred label in another language. The old one stays as an alternative."""
    others = (lb for lb in node.labels if lb.kind == "definition" or lb[1:] != (language, name))
    demoted = (label._replace(kind="alt") if label[:2] == ("pref", language) else label for label in others)
    _change(draft, node, labels=tuple(sorted({*demoted, Label("pref", language, name)})))
    return f"Named {node.name!r} {name!r} in {language}"


def define(draft: Draft, node: Term, definition: str) -> str:
    _change(draft, node, definition=prose(definition) or None)
    return f"{'Set' if prose(definition) else 'Cleared'} the definition of {node.name!r}"


def set_names(draft: Draft, node: Term, names: Sequence[str]) -> str:
    others = tuple(name for name in names if name != node.name)
    _change(draft, node, alt_names=others)
    if not others:
        return f"Cleared the other names of {node.name!r}"
    return f"Set the other names of {node.name!r} to {some(others)}"


def merge(draft: Draft, node: Term, into: Term) -> str:
    """`into` gains all that the other has, except parents that are above or below `into` already."""
    if node.id == into.id:
        raise InputError(f"{node.name!r} cannot be merged into itself; name two different terms")
    had = {parent.id for parent in parents(draft, into)}
    for edge in draft.edges.take(child=node.id):
        if not (is_above(draft, into.id, edge.parent) or is_above(draft, edge.parent, into.id)):
            link_unless_rejected(draft, edge._replace(child=into.id))
    for edge in draft.edges.take(parent=node.id):
        if edge.child != into.id:
            link(draft, edge._replace(parent=into.id))
    for edge in draft.candidates.take(child=node.id) + draft.candidates.take(parent=node.id):
        child, parent = (into.id if end == node.id else end for end in edge[:2])
        known = any(table.slots(child=child, parent=parent) for table in (draft.edges, draft.candidates))
        if child != parent and not known:
            draft.candidates.add(edge._replace(child=child, parent=parent))
    absorb(draft, into, node)
    draft.root = into.id if draft.root == node.id else draft.root
    retire_merged(draft, node, into)
    draft.merged = [node.id, into.id]
    gained = some(parent.name for parent in parents(draft, into) if parent.id not in had)
    also = f", which is now also under {gained}" if gained and had else ""
    notes = f"{also}{_deprecation(node)}{_not_taken_over(draft, node, into)}"
    return f"Merged {node.name!r} into {into.name!r}{notes}"


def remove(draft: Draft, node: Term, subtree: bool = False) -> str:
    """Its children move up to its parents. With `subtree`, those that hang nowhere else go too."""
    above, below = parents(draft, node), draft.edges.where(parent=node.id)
    successors = [parent.id for parent in above]
    if subtree:
        gone = [node]
        for term in gone:
            children = [edge.child for edge in draft.edges.where(parent=term.id)]
            retire_removed(draft, term, successors)
            gone += [draft.terms.where(id=id)[0] for id in children if not draft.edges.slots(child=id)]
        others = f" and {len(gone) - 1:,} below it" if gone[1:] else ""
        return f"Removed {node.name!r}{others}{_deprecation(node)}"
    retire_removed(draft, node, successors)
    for edge in below:
        for parent in successors:
            if not is_above(draft, parent, edge.child):
                link_unless_rejected(draft, Edge(edge.child, parent, edge.score, "edit", status=edge.status))
    lifted = "its child" if len(below) == 1 else f"its {len(below):,} children"
    moved = f"; {lifted} moved up to {some(p.name for p in above) or 'the top'}" if below else ""
    return f"Removed {node.name!r}{moved}{_deprecation(node)}"


def _not_taken_over(draft: Draft, node: Term, into: Term) -> str:
    """Where both had a value, that of `into` stays."""
    own, of_the_row = dict(into.columns), row_headings(draft.original)
    lost = [
        f"{column} {text[:40]!r}"
        for column, text in node.columns
        if own.get(column, text) != text and column not in of_the_row
    ]
    if node.definition and into.definition not in (None, node.definition):
        lost.append(f"definition {node.definition[:40]!r}")
    return f"; not taken over: {', '.join(lost)}" if lost else ""


def _deprecation(term: Term) -> str:
    return "; its IRI stays, as deprecated" if is_published(term) else ""


def _change(draft: Draft, term: Term, **changes: Any) -> None:
    draft.terms.update(draft.terms.slots(id=term.id), **changes)
