"""Which terms the tree is made of."""

import numpy as np
from scipy import sparse

from taxograph import progress
from taxograph.errors import InputError
from taxograph.induce.topics.taxogen.index import tfidf
from taxograph.induce.topics.taxogen.settings import TaxogenSettings
from taxograph.terms.mining import mine_terms
from taxograph.terms.noun_phrases import role
from taxograph.terms.tokens import Tokens
from taxograph.terms.vocabulary import Occurrences, Vocabulary, given_terms

DOMAIN_LIKENESS = 1.5  # How much more alike than random documents those of a domain term are.
_BLOCK = 1000


def choose_terms(tokens: Tokens, language: str, settings: TaxogenSettings) -> tuple[Vocabulary, Occurrences]:
    if settings.terms is not None:
        vocabulary = given_terms(settings.terms, tokens, language=language, lemmas=settings.lemmas)
        if dropped := len(settings.terms) - len(vocabulary):
            progress.note(f"{dropped:,} listed terms repeat another or hold no word")
        if not len(vocabulary):
            raise InputError("No listed term holds a word; give one term a line")
        return vocabulary, vocabulary.find(tokens)
    vocabulary, text = mine_terms(
        tokens,
        language=language,
        min_count=settings.min_count,
        lemmas=settings.lemmas,
        phrases=settings.phrases,
    )
    names = enumerate(vocabulary.names)
    rows = [row for row, name in names if not settings.nouns or is_noun_phrase(name, language)]
    if len(rows) == len(vocabulary) <= settings.max_terms:
        return vocabulary, text
    vocabulary = vocabulary.subset(rows[: settings.max_terms])
    return vocabulary, vocabulary.find(tokens)


def is_noun_phrase(name: str, language: str) -> bool:
    """By its last word. Outside English nothing tells, and every term passes."""
    return role(name.lower().replace("-", " ").split()[-1], language.partition("-")[0]) == "noun"


def in_domain(counts: sparse.csr_array) -> np.ndarray:
    """Which terms have a subject: apart from the term itself, their documents resemble each other.

    Likeness is the mean cosine of two documents' tf-idf vectors, so no reference corpus is needed.
    """
    weights = tfidf(counts)
    weights = sparse.diags_array(1 / np.sqrt((weights**2).sum(axis=1)).clip(min=1e-9)) @ weights
    lengths, total = (weights**2).sum(axis=1), counts.shape[0]
    chance = ((weights.sum(axis=0) ** 2).sum() - lengths.sum()) / max(total * (total - 1), 1)
    holds = counts.sign().T.tocsr()
    blocks = (holds[start : start + _BLOCK] @ weights for start in range(0, holds.shape[0], _BLOCK))
    all_pairs = np.concatenate([(block**2).sum(axis=1) for block in blocks]) - holds @ lengths
    through_itself = weights.sum(axis=0) ** 2 - (weights**2).sum(axis=0)
    rest = weights.copy()  # What is left of a document's length without the term.
    rest.data = np.sqrt((1 - weights.data**2).clip(min=0))
    by_chance = chance * (rest.sum(axis=0) ** 2 - (rest**2).sum(axis=0))
    return all_pairs - through_itself >= DOMAIN_LIKENESS * by_chance
