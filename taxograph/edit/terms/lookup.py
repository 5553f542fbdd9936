"""Finding a term, and keeping its IRI."""

import re
from typing import Any

from taxograph.edit.draft import Draft
from taxograph.edit.terms.links import parents
from taxograph.edit.tracked import TrackedRows
from taxograph.model import Taxonomy, Term, tidy
from taxograph.model.iris import has_scheme, term_iris


def nodes(draft: Draft) -> TrackedRows[Term]:
    return draft.terms


def get(draft: Draft, identifier: str) -> Term | None:
    if re.fullmatch(r"#\d{1,18}", identifier) and (term := draft.terms.first(id=int(identifier[1:]))):
        return term
    if (term := draft.terms.first(uri=identifier)) or not (part := minted_part(identifier)):
        return term
    likely = draft.terms.where(uri=part) or draft.terms.where(name_hash=_hash_in(part))
    return next((term for term in likely if iri(draft, term) == part), None)


def find(draft: Draft, name: str) -> Term:
    exact = draft.terms.where(name=tidy(name))
    if len(exact) == 1:
        return exact[0]
    return get(draft, name) or _current_taxonomy(draft).find_term(name)


def _current_taxonomy(draft: Draft) -> Taxonomy:
    return Taxonomy(terms=draft.terms.rows(), edges=draft.edges.rows(), id_limit=draft.original.id_limit)


def handle(term: Term) -> str:
    return f"#{term.id}"


def minted_part(iri: str) -> str | None:
    """The part after the base that an export put in front, if the IRI is one of ours."""
    return re.split("[/#]", iri)[-1] if _hash_in(iri) else None


def _hash_in(iri: str) -> str | None:
    found = re.search(r"-([0-9a-f]{8})(-\d+)?$", iri)
    return found and found[1]


def is_published(term: Term) -> bool:
    """Whether its IRI came from a file, so that others may link to it."""
    return term.uri is not None and (has_scheme(term.uri) or not minted_part(term.uri))


def reference(draft: Draft, term: Term) -> dict[str, Any]:
    found: dict[str, Any] = {"name": term.name, "iri": iri(draft, term)}
    found["was_under"] = parent_names(draft, term)  # For a three-way merge. `under` tells homonyms apart.
    if len(draft.terms.slots(name=term.name)) > 1:
        found["under"] = parent_names(draft, term)
    return found


def parent_names(draft: Draft, term: Term) -> list[str]:
    return sorted(parent.name for parent in parents(draft, term))


def iri(draft: Draft, term: Term) -> str:
    """What `term_iris` gives for the whole taxonomy, from the few terms that bear on it."""
    group = set(draft.terms.where(name=term.name))
    while True:
        iris = term_iris(Taxonomy(terms=tuple(group)))
        owners = {owner for each in iris.values() for owner in draft.terms.where(uri=each)}
        if owners <= group:
            return iris[term.id]
        group |= owners


def pin(draft: Draft) -> None:
    """A term's IRI depends only on its own name, so the actions that change that call `pin_term`."""


def pin_term(draft: Draft, term: Term) -> None:
    """Fixes its IRI and those of its homonyms, which are numbered among each other."""
    iris = {slot: iri(draft, draft.terms[slot]) for slot in draft.terms.slots(name=term.name, uri=None)}
    for slot, each in iris.items():
        draft.terms.update([slot], uri=each)
