"""What is particular to a taxonomy whose terms were mined from a corpus."""

from collections.abc import Sequence
from dataclasses import replace

from taxograph.induce.hypernyms.headings.invention import HeadingSettings
from taxograph.induce.hypernyms.lexical_headings import with_lexical_parents
from taxograph.model import Edge, Taxonomy, Term
from taxograph.model.graph import reachable
from taxograph.terms.candidates import term_key
from taxograph.terms.extraction import MinedTerm, general_count
from taxograph.terms.hearst import head_parts
from taxograph.terms.wordnet import WordNet, load_wordnet

MIN_STATED_ONCE_SCORE = 0.45  # One sentence about an everyday word is mostly about one case of it.
MAX_LOOSE_SHARE = 0.14  # Of the terms, without a parent.
# Added to a runner-up's score: for a statement about a term of the field, and for WordNet's direct hypernym.
STATED_BONUS, WORDNET_BONUS, MIN_LIKELIHOOD = 0.35, 0.15, 0.25


def with_details(taxonomy: Taxonomy, mined: Sequence[MinedTerm]) -> Taxonomy:
    by_name = {term.name: term for term in mined}

    def detailed(term: Term) -> Term:
        if (found := by_name.get(term.name)) is None:
            return term
        alt_names = term.alt_names + found.alt_names
        return term._replace(alt_names=alt_names, definition=found.definition, frequency=found.documents)

    return replace(taxonomy, terms=tuple(map(detailed, taxonomy.terms)))


def with_mined_edges(
    taxonomy: Taxonomy, asked: HeadingSettings, *, has_namer: bool
) -> tuple[Taxonomy, HeadingSettings]:
    """Also returns the settings for the headings that are still to be made."""
    invent = asked.invent is not False
    if not (asked.keep_edges or asked.attach_all):
        taxonomy = without_guesses(taxonomy)
        # A caller who says how headings are to be made gets those.
        if taxonomy.provenance.language == "en" and not (asked.given or has_namer):
            taxonomy, invent = with_doubtful_parents(with_lexical_parents(taxonomy, invent=invent)), False
    return taxonomy, replace(asked, invent=invent, keep_edges=True)


def without_guesses(taxonomy: Taxonomy) -> Taxonomy:
    """The ranker's edges become runners-up, unless the corpus or the terms' heads bear them out.

    A mined list is not curated, so most of its terms have no parent in it, whatever the ranker finds likely.
    """
    language = taxonomy.provenance.language

    def is_guess(edge: Edge) -> bool:
        child = taxonomy.term[edge.child]
        is_sure = edge.support > 1 or not child.name.islower() or (edge.score or 0) >= MIN_STATED_ONCE_SCORE
        if edge.source != "ranker" or (edge.support and is_sure):
            return False
        heads = head_parts(child.name, language)
        return term_key(taxonomy.term[edge.parent].name, language) not in (
            term_key(h, language) for h in heads
        )

    guesses = set(filter(is_guess, taxonomy.edges))
    return replace(
        taxonomy,
        edges=tuple(edge for edge in taxonomy.edges if edge not in guesses),
        candidates=tuple(edge for edge in taxonomy.edges if edge in guesses) + taxonomy.candidates,
    )


def with_doubtful_parents(taxonomy: Taxonomy) -> Taxonomy:
    """Runners-up that the corpus or WordNet bears out, likeliest first, until few terms lack a parent.

    Little over half of them are right, so no more are taken than a tree that can be browsed needs.
    """
    wordnet = load_wordnet()

    def likelihood(edge: Edge) -> float:
        child, parent = (taxonomy.term[end].name for end in edge[:2])
        score = edge.score or 0
        if edge.support and not general_count(child, "en"):
            return score + STATED_BONUS
        steps = _steps_up(child, parent, wordnet)
        if 1 in steps:
            return score + WORDNET_BONUS
        return score if edge.support or steps else 0

    placed = {*taxonomy.parents, taxonomy.root}
    open_edges = (
        edge
        for edge in taxonomy.candidates
        if edge.child not in placed and edge.score and edge.status != "rejected"
    )
    likely = sorted(((likelihood(edge), edge) for edge in open_edges), key=lambda each: -each[0])
    wanted = len(taxonomy.terms) - len(taxonomy.parents) - MAX_LOOSE_SHARE * len(taxonomy.terms)
    parents, taken = dict(taxonomy.parents), list[Edge]()
    for value, edge in likely:
        if value < MIN_LIKELIHOOD or len(taken) >= wanted:
            break
        if edge.child not in parents and edge.child not in reachable(parents, edge.parent):
            parents[edge.child] = [edge.parent]
            taken.append(edge)
    left = set(taxonomy.candidates).difference(taken)
    candidates = tuple(edge for edge in taxonomy.candidates if edge in left)
    return replace(taxonomy, edges=(*taxonomy.edges, *taken), candidates=candidates)


def _steps_up(child: str, parent: str, wordnet: WordNet) -> set[int]:
    """From each sense of the child to each sense of the parent that lies above it."""
    wanted = wordnet.senses(parent.lower())
    ancestors = map(wordnet.ancestors, wordnet.senses(child.lower()))
    return {above[sense] for above in ancestors for sense in wanted if sense in above}
