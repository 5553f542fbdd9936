"""What a topic tree or an is-a taxonomy holds, with look-ups that are built on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from taxograph.errors import NotFoundError, did_you_mean, plural, some
from taxograph.model.graph import adjacency, depths
from taxograph.model.names import fold, tidy
from taxograph.model.rows import (
    DeprecatedTerm,
    Document,
    Edge,
    KnownFile,
    Membership,
    Provenance,
    Related,
    TaggedDocument,
    Term,
    Topic,
)

ROOT_KEY = "root"
MOST_CHOICES = 10


def _other_names(term: Term) -> list[str]:
    return [*term.alt_names, *(label.text for label in term.labels if label.kind != "definition")]


@dataclass(frozen=True, kw_only=True, repr=False)
class Hierarchy:
    """The base of `Taxonomy`, which adds the conversions that are built on this."""

    terms: tuple[Term, ...] = ()
    edges: tuple[Edge, ...] = ()  # Never a cycle, never one pair twice.
    candidates: tuple[Edge, ...] = ()  # Runners-up, Hearst pairs, rejected and cycle-closing edges.
    related: tuple[Related, ...] = ()
    deprecated: tuple[DeprecatedTerm, ...] = ()  # Not among `terms`, and with ids that no term has.
    root: int | None = None  # The id of the term that the user named as the root.
    topics: tuple[Topic, ...] = ()  # With one root, `ROOT_KEY`; empty in an is-a taxonomy.
    memberships: tuple[Membership, ...] = ()
    documents: tuple[Document, ...] = ()
    mentions: tuple[TaggedDocument, ...] = ()
    artifacts: Mapping[str, bytes] = field(default_factory=dict)  # What `assign` needs. Never pickles.
    edits: tuple[Mapping[str, Any], ...] = ()  # Oldest first; plain JSON values only.
    provenance: Provenance = field(default_factory=Provenance)
    files: tuple[KnownFile, ...] = field(default=(), compare=False)  # Stored, and never exported.
    # Set in a part of a stored taxonomy: the terms that were not loaded have ids below this.
    id_limit: int = field(default=0, compare=False)
    # Set by the reader of our own JSON: saving it over a taxonomy restores it, and replays no edit.
    is_backup: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        if self.topics:
            sizes = f"{plural(len(self.topics) - 1, 'topic')}, {plural(len(self.documents), 'document')}"
        else:
            sizes = f"{plural(len(self.edges), 'is-a edge')}"
        return f"<Taxonomy: {plural(len(self.terms), 'term')}, {sizes}>"

    @cached_property
    def term(self) -> dict[int, Term]:
        return {term.id: term for term in self.terms}

    @cached_property
    def next_id(self) -> int:
        """The lowest id that a new term may take."""
        ids = [*self.term, *(each.term.id for each in self.deprecated)]
        return max(self.id_limit, max(ids, default=-1) + 1)

    @cached_property
    def topic(self) -> dict[str, Topic]:
        return {topic.key: topic for topic in self.topics}

    @cached_property
    def parents(self) -> dict[int, list[int]]:
        """Term ids by child; a term without a parent is absent."""
        return adjacency((edge.child, edge.parent) for edge in self.edges)

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """Term ids by parent; a leaf is absent."""
        return adjacency((edge.parent, edge.child) for edge in self.edges)

    @cached_property
    def term_depth(self) -> dict[int, int]:
        """The longest way up from each term that has an edge, parents first."""
        return depths(edge[:2] for edge in self.edges)

    @cached_property
    def subtopics(self) -> dict[str, list[str]]:
        """Topic keys by parent; a leaf is absent."""
        return adjacency((topic.parent, topic.key) for topic in self.topics if topic.parent is not None)

    @cached_property
    def topic_terms(self) -> dict[str, list[Membership]]:
        """Each topic's terms, best first."""
        ranked: dict[str, list[Membership]] = {topic.key: [] for topic in self.topics}
        for member in sorted(self.memberships, key=lambda member: -member.score):
            ranked[member.topic].append(member)
        return ranked

    def pairs(self) -> list[tuple[str, str]]:
        """The (child, parent) names of the is-a edges, or of the subtopic links."""
        if self.topics:
            return [(t.name, self.topic[t.parent].name) for t in self.topics if t.parent is not None]
        return [(self.term[edge.child].name, self.term[edge.parent].name) for edge in self.edges]

    def path(self, key: str) -> list[str]:
        """Topic keys from the top down to `key`, without the root."""
        keys = []
        while (parent := self.topic[key].parent) is not None:
            keys.append(key)
            key = parent
        return keys[::-1]

    def find_term(self, name: str) -> Term:
        """The one term with this name, IRI or `#id`; failing that, with this notation or other label.

        Exact spelling wins over other letter case.
        """
        name = tidy(name)
        folded = fold(name)
        found = [t for t in self.terms if name in (t.name, t.uri)]
        found = found or [t for t in self.terms if fold(t.name) == folded or name == f"#{t.id}"]
        if not self.id_limit:  # In a part of a taxonomy, a term that was not loaded may have it too.
            found = found or [t for t in self.terms if name in t.notations]
            found = found or [t for t in self.terms if folded in map(fold, _other_names(t))]
        if len(found) > 1:
            choices = ", ".join(self._choice(term, name) for term in found[:MOST_CHOICES])
            more = f" and {len(found) - MOST_CHOICES:,} more" if found[MOST_CHOICES:] else ""
            raise NotFoundError(f"{len(found)} terms are called {name!r}; give one of {choices}{more}")
        if not found:
            raise NotFoundError(
                f"No term is called {name!r}.{did_you_mean(name, (t.name for t in self.terms))}"
            )
        return found[0]

    def _choice(self, term: Term, ambiguous: str) -> str:
        """What names the term alone, and where it is."""
        codes = (code for code in term.notations if code != ambiguous)
        above = some((self.term[id].name for id in self.parents.get(term.id, ())), 2)
        return repr(next(codes, term.uri or f"#{term.id}")) + (f" (under {above})" if above else "")

    def find_topic(self, name: str) -> Topic:
        """The one topic with this key, or else this name in any letter case."""
        if name in self.topic:
            return self.topic[name]
        found = [t for t in self.topics if fold(t.name) == fold(tidy(name))]
        if len(found) > 1:
            choices = some((t.key for t in found), 10)
            raise NotFoundError(f"{len(found)} topics are called {name!r}; give one of the keys {choices}")
        if not found:
            raise NotFoundError(
                f"No topic is called {name!r}.{did_you_mean(name, (t.name for t in self.topics))}"
            )
        return found[0]
