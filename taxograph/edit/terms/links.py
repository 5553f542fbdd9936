"""Making and dropping is-a edges, without ever closing a cycle."""

from taxograph.edit.draft import Draft
from taxograph.errors import InputError
from taxograph.model import Edge, Term


def parents(draft: Draft, term: Term) -> list[Term]:
    return [draft.terms.where(id=edge.parent)[0] for edge in draft.edges.where(child=term.id)]


def link_state(draft: Draft, node: Term, parent: Term) -> str:
    if edge := draft.edges.first(child=node.id, parent=parent.id):
        return edge.status
    return (
        "rejected" if draft.candidates.slots(child=node.id, parent=parent.id, status="rejected") else "absent"
    )


def is_above(draft: Draft, upper: int, lower: int) -> bool:
    """Or the same."""
    seen, waiting = {lower}, [lower]
    while waiting and upper not in seen:
        found = {edge.parent for edge in draft.edges.where(child=waiting.pop())} - seen
        seen |= found
        waiting += found
    return upper in seen


def link(draft: Draft, edge: Edge) -> None:
    """An edge or runner-up for the same pair keeps its score and evidence."""
    if slots := draft.edges.slots(child=edge.child, parent=edge.parent):
        if edge.status == "accepted":
            draft.edges.update(slots, status="accepted")
        return
    if is_above(draft, edge.child, edge.parent):
        child, parent = (draft.terms.where(id=end)[0].name for end in edge[:2])
        remedy = "choose another parent" if edge.child == edge.parent else f"first move {parent!r} elsewhere"
        raise InputError(f"Putting {child!r} under {parent!r} would close a cycle; {remedy}")
    for known in draft.candidates.take(child=edge.child, parent=edge.parent)[:1]:
        edge = known._replace(status=edge.status, source="edit" if known.source == "cycle" else known.source)
    draft.edges.add(edge)


def link_unless_rejected(draft: Draft, edge: Edge) -> None:
    if not draft.candidates.slots(child=edge.child, parent=edge.parent, status="rejected"):
        link(draft, edge)


def set_aside(draft: Draft, child: int, parent: int, status: str) -> None:
    """Makes the pair a candidate, whether or not it was an edge."""
    pair = {"child": child, "parent": parent}
    edge, *_ = *draft.edges.take(**pair), *draft.candidates.take(**pair), Edge(child, parent, source="edit")
    # A `cycle` candidate counts as stated, in exports and in evaluation; a rejected one must not.
    draft.candidates.add(
        edge._replace(status=status, source="edit" if edge.source == "cycle" else edge.source)
    )


def demote_proposed_parents(draft: Draft, node: Term, parent: Term | None) -> None:
    """Unless it is under `parent`, the parents that nobody accepted become runners-up."""
    if not (parent and draft.edges.slots(child=node.id, parent=parent.id)):
        for edge in draft.edges.where(child=node.id, status="proposed"):
            set_aside(draft, node.id, edge.parent, "proposed")


def lift_conflicting_branch(draft: Draft, node: Term, parent: Term) -> None:
    """Where a run guessed that `parent` is below `node`, the branch that holds it moves up beside `node`."""
    for edge in draft.edges.where(parent=node.id, status="proposed"):
        if edge.score is not None and is_above(draft, edge.child, parent.id):
            set_aside(draft, edge.child, node.id, "proposed")
            for above in parents(draft, node):
                link_unless_rejected(draft, Edge(edge.child, above.id, edge.score, "edit"))
