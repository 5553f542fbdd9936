"""Why a term hangs where it does. Reads the stored evidence, and needs no model."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from taxograph.errors import NotFoundError, plural
from taxograph.model import Cell, Edge, Label, Match, Note, Scope, Taxonomy, Term, fold, tidy

if TYPE_CHECKING:
    from taxograph.api.store import Store


class Parent(NamedTuple):
    name: str
    score: float | None
    source: str
    status: str
    support: int  # Sentences of the corpus that say so.
    evidence: tuple[str, ...]


class Explanation(NamedTuple):
    term: str
    path: tuple[str, ...]  # From the top down to its first parent.
    parents: tuple[Parent, ...]
    runners_up: tuple[Parent, ...]  # Best first; rejected parents come last.
    iri: str | None = None
    definition: str | None = None
    alt_names: tuple[str, ...] = ()
    notations: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    related: tuple[str, ...] = ()
    mappings: tuple[Match, ...] = ()
    columns: tuple[Cell, ...] = ()
    invented_by: str | None = None  # The method that made the term up, if it was not in the user's list.
    is_root: bool = False
    deprecated: bool = False
    replaced_by: tuple[str, ...] = ()
    labels: tuple[Label, ...] = ()  # Hidden ones, and those in other languages.


def explain(taxonomy: Taxonomy, term: str) -> Explanation:
    """In a topic tree, a term's parent is its topic. A deprecated term is found too."""
    try:
        found = taxonomy.find_term(term)
    except NotFoundError:
        if retired := _deprecated(taxonomy, tidy(term)):
            return retired
        raise
    if taxonomy.topics:
        return _in_topics(taxonomy, found.id)
    path, above = [], found.id
    while above in taxonomy.parents:
        above = taxonomy.parents[above][0]
        path.append(taxonomy.term[above].name)
    related = (end for pair in taxonomy.related if found.id in pair for end in pair if end != found.id)
    return _described(found)._replace(
        path=tuple(path[::-1]),
        parents=_ranked(taxonomy, taxonomy.edges, found.id),
        runners_up=_ranked(taxonomy, taxonomy.candidates, found.id),
        related=tuple(sorted({taxonomy.term[id].name for id in related})),
        is_root=found.id == taxonomy.root,
    )


def explain_stored(store: "Store", name: str, term: str) -> Explanation:
    """Loads only the term's neighbourhood, unless that does not find it."""
    with suppress(NotFoundError):
        return explain(
            store.load(name, artifacts=False, documents=False, scope=Scope(frozenset([term]))), term
        )
    return explain(store.load(name, artifacts=False, documents=False), term)


def _described(term: Term) -> Explanation:
    return Explanation(
        term.name, (), (), (), term.uri, term.definition, term.alt_names, term.notations, term.notes,
        mappings=term.mappings, columns=term.columns, labels=term.labels,
        invented_by=(term.source or "a method") if term.invented else None,
    )  # fmt: skip


def _deprecated(taxonomy: Taxonomy, name: str) -> Explanation | None:
    if any(fold(term.name) == fold(name) for term in taxonomy.terms):  # It is ambiguous, not missing.
        return None
    for term, successors in taxonomy.deprecated:
        if fold(name) == fold(term.name) or name in (term.uri, f"#{term.id}"):
            names = tuple(taxonomy.term[id].name for id in successors if id in taxonomy.term)
            return _described(term)._replace(deprecated=True, replaced_by=names)
    return None


def _ranked(taxonomy: Taxonomy, edges: tuple[Edge, ...], child: int) -> tuple[Parent, ...]:
    own = sorted(
        (e for e in edges if e.child == child), key=lambda e: (e.status == "rejected", -(e.score or 0))
    )
    return tuple(
        Parent(taxonomy.term[e.parent].name, e.score, e.source, e.status, e.support, e.evidence) for e in own
    )


def _in_topics(taxonomy: Taxonomy, term: int) -> Explanation:
    members = sorted((member for member in taxonomy.memberships if member.term == term), key=lambda m: m.rank)
    topics = []
    for member in members:
        topic, ranking = taxonomy.topic[member.topic], taxonomy.topic_terms[member.topic]
        reason = f"it is number {ranking.index(member) + 1:,} of that topic's {plural(len(ranking), 'term')}"
        topics.append(
            Parent(topic.name, member.score, taxonomy.provenance.method, topic.status, 0, (reason,))
        )
    path = tuple(taxonomy.topic[key].name for member in members[:1] for key in taxonomy.path(member.topic))
    return Explanation(taxonomy.term[term].name, path, tuple(topics[:1]), tuple(topics[1:]))
