"""What is particular to a taxonomy whose terms were mined from a corpus."""

from collections.abc import Sequence
from dataclasses import replace

from taxograph.model import Edge, Taxonomy, Term
from taxograph.terms.candidates import term_key
from taxograph.terms.extraction import MinedTerm
from taxograph.terms.hearst import head_parts

# A mined list is not curated, so most of its terms have no parent in it, whatever the ranker finds likely.
MIN_UNSUPPORTED_SCORE = 0.8
MIN_STATED_ONCE_SCORE = 0.45  # One sentence about an everyday word is mostly about one case of it.


def with_details(taxonomy: Taxonomy, mined: Sequence[MinedTerm]) -> Taxonomy:
    by_name = {term.name: term for term in mined}

    def detailed(term: Term) -> Term:
        if (found := by_name.get(term.name)) is None:
            return term
        alt_names = term.alt_names + found.alt_names
        return term._replace(alt_names=alt_names, definition=found.definition, frequency=found.documents)

    return replace(taxonomy, terms=tuple(map(detailed, taxonomy.terms)))


def without_guesses(taxonomy: Taxonomy) -> Taxonomy:
    """The ranker's edges become runners-up, unless the corpus or the terms' heads bear them out."""
    language = taxonomy.provenance.language

    def is_guess(edge: Edge) -> bool:
        child = taxonomy.term[edge.child]
        if edge.source != "ranker" or edge.support > 1 or (edge.support and not child.name.islower()):
            return False
        if (edge.score or 0) >= (MIN_STATED_ONCE_SCORE if edge.support else MIN_UNSUPPORTED_SCORE):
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
