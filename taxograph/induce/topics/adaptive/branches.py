"""Between a taxonomy's topics and the branches that are being grown."""

from dataclasses import replace

import numpy as np

from taxograph import progress
from taxograph.induce.naming.protocol import Name, Namer
from taxograph.induce.topics.adaptive.names import name_topics
from taxograph.induce.topics.adaptive.ranking import rank_terms
from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.space import Space
from taxograph.induce.topics.adaptive.term_statistics import TermStatistics
from taxograph.induce.topics.tree import graft
from taxograph.model import Taxonomy, Term, tidy
from taxograph.terms.identification import language_shares, text_languages
from taxograph.terms.languages import MIXED

CONTEXT_ROWS, CONTEXTS, CONTEXT_CHARACTERS = (
    200,
    3,
    100,
)  # Searched for a name; and kept of those that hold it.


def branches_of(tree: Taxonomy, key: str) -> Branch:
    children = [branches_of(tree, child) for child in tree.subtopics.get(key, ())]
    return Branch(key=key, name=tree.topic[key].name, children=children)


def set_rows(branch: Branch, own: dict[Branch, np.ndarray]) -> None:
    """Gives each existing topic its own rows and those of the existing topics below it."""
    old = [child for child in branch.children if child.key is not None]
    for child in old:
        set_rows(child, own)
    branch.rows = np.sort(np.concatenate([own.get(branch, branch.rows[:0]), *(child.rows for child in old)]))


def attach_branches(
    tree: Taxonomy,
    top: Branch,
    space: Space,
    namer: Namer | None,
    jobs: int | None,
    *,
    only_new: bool = False,
) -> Taxonomy:
    """The tree with the new branches under `top`, described and named.

    With `only_new`, the existing topics keep their terms as they are.
    """
    statistics = TermStatistics(space)
    with progress.stage("ranking terms"):
        salient, general = rank_terms(top, statistics)
    with progress.stage("naming"):
        names = name_topics(top, salient, statistics, (topic.name for topic in tree.topics), jobs, namer)
    for branch, name in names.items():
        branch.naming = name
    if space.language == MIXED:
        _tag_languages([branch for branch in top.walk() if branch.key is None], space.texts)
    if only_new:
        _leave_old_topics(top)
        general = np.ones_like(general)
    terms = _renumber(tree, top, statistics, general)
    existing = {
        branch.key: replace(branch, children=[child for child in branch.children if child.key is None])
        for branch in top.walk()
        if branch.key is not None
    }
    return graft(replace(tree, terms=terms), existing)


def _tag_languages(branches: list[Branch], texts: list[str]) -> None:
    """A name is too short to tell its language by, so it is read together with the documents that use it."""
    shares, contexts = language_shares(texts), []
    for branch in branches:
        name, own = branch.name.casefold(), (texts[row] for row in branch.rows[:CONTEXT_ROWS].tolist())
        using = [text[:CONTEXT_CHARACTERS] for text in own if name in text.casefold()]
        contexts.append(" ".join([branch.name, *using[:CONTEXTS]]))
    for branch, language in zip(branches, text_languages(contexts, shares), strict=True):
        naming = branch.naming or Name(branch.name)
        branch.naming = naming._replace(language=naming.language or language)


def _leave_old_topics(top: Branch) -> None:
    """A term of new topics lives in the first of them, unless the tree has a home for it."""
    housed: set[int] = set()
    for branch in top.walk():
        listed = [*branch.terms, *branch.borrowed] if branch.key is None else []
        branch.terms = [pair for pair in listed if pair[0] not in housed]
        branch.borrowed = [pair for pair in listed if pair[0] in housed]
        branch.coherence = branch.coherence if branch.key is None else None
        housed.update(term for term, _ in listed)


def _renumber(
    tree: Taxonomy, top: Branch, statistics: TermStatistics, general: np.ndarray
) -> tuple[Term, ...]:
    """Turns the branches' terms into the tree's ids, and returns the tree's terms with the new ones."""
    terms, uses = list(tree.terms), statistics.space.counts.sum(axis=0)
    old = {statistics.term(term.name): term.id for term in tree.terms}
    homes = {member.term: member.topic for member in tree.memberships if member.rank == 1}
    ids, stays, next_id = {}, set(), max(tree.term, default=-1) + 1
    for term in sorted(term for branch in top.walk() for term, _ in branch.terms):
        ids[term] = old.get(term, next_id + len(terms) - len(tree.terms))
        if term not in old:
            terms.append(Term(ids[term], tidy(statistics.names[term]), frequency=int(uses[term])))
        elif ids[term] in homes and (general[term] or homes[ids[term]] != top.key):
            stays.add(term)
    for branch in top.walk():
        borrowed = [*branch.borrowed, *(pair for pair in branch.terms if pair[0] in stays)]
        branch.terms = [(ids[term], score) for term, score in branch.terms if term not in stays]
        branch.borrowed = [(ids[term], score) for term, score in borrowed]
    return tuple(terms)
