"""What becomes of a merged or removed term's names, links and IRI."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from taxograph.edit.draft import Draft
from taxograph.edit.terms.links import is_above
from taxograph.edit.terms.lookup import is_published, pin_term
from taxograph.model import DeprecatedTerm, Related, Term

T = TypeVar("T")


def absorb(draft: Draft, into: Term, other: Term) -> None:
    """The other's names become alternative ones. A language keeps one preferred label and one definition."""
    stated = {label[:2] for label in into.labels}
    labels = [
        label._replace(kind="alt") if label.kind == "pref" and label[:2] in stated else label
        for label in other.labels
        if label not in into.labels and not (label.kind == "definition" and label[:2] in stated)
    ]
    names = _union(into.alt_names, (other.name, *other.alt_names))
    counts = [term.frequency for term in (into, other) if term.frequency is not None]
    filled = {cell.column for cell in into.columns}
    draft.terms.update(
        draft.terms.slots(id=into.id),
        alt_names=tuple(name for name in names if name != into.name),
        labels=_union(into.labels, labels),
        definition=into.definition or other.definition,
        frequency=sum(counts) if counts else None,
        notations=_union(into.notations, other.notations),
        notes=_union(into.notes, other.notes),
        mappings=_union(into.mappings, (match for match in other.mappings if match.uri != into.uri)),
        columns=(*into.columns, *(cell for cell in other.columns if cell.column not in filled)),
    )


def retire_merged(draft: Draft, term: Term, into: Term) -> None:
    """Its related terms and mentions go to `into`, which must have absorbed it."""
    for pair in draft.related.take(term=term.id) + draft.related.take(other=term.id):
        other = pair.other if pair.term == term.id else pair.term
        known = draft.related.slots(term=into.id, other=other) + draft.related.slots(
            term=other, other=into.id
        )
        # SKOS does not let a concept be related to one above it.
        if not (known or is_above(draft, other, into.id) or draft.edges.slots(child=other, parent=into.id)):
            draft.related.add(Related(*sorted((into.id, other))))
    _move_mentions(draft, term.id, into.id)
    _retire(draft, term._replace(status="merged", notations=(), notes=(), mappings=()), [into.id])


def retire_removed(draft: Draft, term: Term, successors: Sequence[int]) -> None:
    draft.related.take(term=term.id)
    draft.related.take(other=term.id)
    _move_mentions(draft, term.id, None)
    _retire(draft, term._replace(status="removed"), successors)


def _retire(draft: Draft, term: Term, successors: Sequence[int]) -> None:
    """A published IRI lives on as a deprecated term, whose status says how it left."""
    pin_term(draft, term)
    draft.terms.take(id=term.id)
    for table in draft.edges, draft.candidates:
        table.take(child=term.id)
        table.take(parent=term.id)
    if draft.root == term.id:
        draft.root = None
    for slot in draft.deprecated.slots(replaced_by=term.id):
        earlier, replaced_by = draft.deprecated[slot]
        if earlier.status == "merged":
            earlier = earlier._replace(status=term.status)
        others = (id for id in replaced_by if id != term.id)
        draft.deprecated.set(slot, DeprecatedTerm(earlier, _union(others, successors)))
    if is_published(term):
        draft.deprecated.add(DeprecatedTerm(term, tuple(successors)))


def _move_mentions(draft: Draft, term: int, into: int | None) -> None:
    for slot in draft.mentions.slots(terms=term):
        counts = dict(zip(draft.mentions[slot].terms, draft.mentions[slot].counts, strict=True))
        count = counts.pop(term)
        if into is not None:
            counts[into] = counts.get(into, 0) + count
        draft.mentions.update([slot], terms=tuple(counts), counts=tuple(counts.values()))


def _union(first: Iterable[T], second: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys((*first, *second)))
