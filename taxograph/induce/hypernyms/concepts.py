"""A term list as the methods see it: variants of one term are one concept, and order plays no part."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from taxograph import progress
from taxograph.errors import InputError, SettingsError
from taxograph.induce.hypernyms.phrases import Phrase, parse
from taxograph.model import Edge, Provenance, Taxonomy, Term, fold
from taxograph.terms.languages import MIXED

MAX_TERMS = 200_000
MAX_CHARACTERS = 250


class Proposal(NamedTuple):
    """What a method found, between concept numbers."""

    edges: list[Edge]
    candidates: list[Edge]


@dataclass(frozen=True)
class Concepts:
    spellings: list[list[str]]  # The first is the one that takes the concept's children.
    phrases: list[Phrase]
    root: int | None
    language: str

    @property
    def names(self) -> list[str]:
        return [spellings[0] for spellings in self.spellings]


def check_language(language: str) -> None:
    if not re.fullmatch("[a-z]{2}", language) and language != MIXED:
        raise SettingsError(
            f"The language {language!r} is not supported; give a code such as en, or {MIXED} for several"
        )


def check_terms(names: Sequence[str]) -> None:
    if not names:
        raise InputError("There are no terms; give at least one, one a line")
    if len(names) > MAX_TERMS:
        raise InputError(
            f"There are {len(names):,} terms and the limit is {MAX_TERMS:,}; split the list by subject"
        )
    if len(longest := max(names, key=len)) > MAX_CHARACTERS:
        raise InputError(
            f"{longest[:50]!r}... has {len(longest):,} characters and a term may have {MAX_CHARACTERS}; "
            "give one term a line, and running text as --corpus"
        )


def gather(names: Sequence[str], root: str | None, language: str) -> Concepts:
    distinct = sorted(set(names))
    if repeats := len(names) - len(distinct):
        progress.note(f"Repeated terms left out: {repeats:,}")
    if root is not None and root not in distinct:
        if listed := [name for name in distinct if fold(name) == fold(root)]:
            root = listed[0]
        else:
            progress.note(f"The root {root!r} is not in the list, so it was added")
            distinct.append(root)
    check_terms(distinct)
    groups: dict[str, list[tuple[str, Phrase]]] = {}
    for name, phrase in zip(distinct, parse(distinct, language), strict=True):
        group = groups.setdefault(phrase.key, [])
        group.insert(0 if name == root else len(group), (name, phrase))
    ordered = [groups[key] for key in sorted(groups)]
    top = next((number for number, group in enumerate(ordered) if group[0][0] == root), None)
    return Concepts(
        [[name for name, _ in group] for group in ordered], [g[0][1] for g in ordered], top, language
    )


def assemble(
    concepts: Concepts,
    proposal: Proposal,
    provenance: Provenance,
    definitions: Mapping[str, str],
    *,
    attach_all: bool,
) -> Taxonomy:
    """Every spelling becomes a term, and variants hang side by side under one parent."""
    spellings, edges, root = list(concepts.spellings), list(proposal.edges), concepts.root
    aliases: dict[str, tuple[str, ...]] = {}
    if attach_all and root is not None:
        placed = {root, *(edge.child for edge in edges)}
        reason = ("no better parent was found",)
        edges += [
            Edge(n, root, None, "root", evidence=reason) for n in range(len(spellings)) if n not in placed
        ]
        # The root's variants can neither hang under it nor stay apart.
        aliases[spellings[root][0]] = tuple(spellings[root][1:])
        spellings[root] = spellings[root][:1]
    names = sorted(name for group in spellings for name in group)
    number = {name: position for position, name in enumerate(names)}
    ids = [[number[name] for name in group] for group in spellings]

    def between_terms(found: Iterable[Edge]) -> tuple[Edge, ...]:
        return tuple(Edge(child, ids[e.parent][0], *e[2:]) for e in found for child in ids[e.child])

    taken = {edge[:2] for edge in edges}
    return Taxonomy(
        terms=tuple(
            Term(number[name], name, alt_names=aliases.get(name, ()), definition=definitions.get(name))
            for name in names
        ),
        edges=between_terms(sorted(edges, key=lambda edge: edge.child)),
        candidates=between_terms(edge for edge in proposal.candidates if edge[:2] not in taken),
        root=None if root is None else ids[root][0],
        provenance=provenance,
    )
