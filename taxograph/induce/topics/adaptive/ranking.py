"""Each topic's ranked terms. As in TaxoGen, a term sinks only as far as one child clearly has it."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.term_statistics import TermStatistics
from taxograph.model import ROOT_KEY

MAX_TERMS = 25  # Terms of a topic.
SHOWN_TERMS = 10  # Of these, the best few are filled up with terms that live elsewhere.
PHRASE_BONUS = 1.6  # A phrase is rarer than its words, and says more.
CHILD_TERM_DISCOUNT = 0.2  # A parent shows a child's terms only for want of others.
RATE_EXPONENT, LIFT_EXPONENT = 0.7, 1.5  # Distinctive counts for more than frequent.
MIN_NOUNS, OTHER_WORD_WEIGHT = 3, 1e-3  # With fewer nouns, other words fill up the end of a list.
GENERAL_DISCOUNT = 0.4  # What is left, further down, of the score of a word that the whole tree is about.


class TermRanking(NamedTuple):
    salient: dict[Branch, list[int]]  # Each topic's most salient terms, wherever they live.
    general: np.ndarray  # Whether each term is too general for any topic below the top.


def rank_terms(top: Branch, statistics: TermStatistics) -> TermRanking:
    """Fills in terms and coherence; for the top only if it is the root."""
    overall = statistics.document_frequency(top.rows)
    nouns = statistics.is_noun if statistics.is_noun.sum() >= len(list(top.walk())) else statistics.is_term
    ranked: dict[Branch, list[tuple[int, float, bool]]] = {}
    salient: dict[Branch, list[int]] = {}
    is_general = np.zeros(len(overall), bool)
    overall_rate, weights = overall / len(top.rows), nouns * np.where(statistics.words > 1, PHRASE_BONUS, 1)
    waiting = [(top, overall, overall_rate, nouns)]
    while waiting:
        branch, frequency, parent_rate, reached = waiting.pop()
        rate = frequency / max(len(branch.rows), 1)
        scores = rate if branch is top else _salience(frequency, rate, parent_rate, overall_rate)
        scores = scores * weights
        if branch is not top:
            scores[is_general] *= GENERAL_DISCOUNT
        is_shared = np.ones(len(frequency), bool)
        for child in branch.children:
            below = statistics.document_frequency(child.rows)
            # Half way from the child's share of the documents to all of them.
            has_it = below > frequency * (1 + len(child.rows) / max(len(branch.rows), 1)) / 2
            waiting.append((child, below, rate, reached & has_it))
            is_shared &= ~has_it
        salient[branch] = _best(scores, 2 * MAX_TERMS)
        if np.count_nonzero(scores) < MIN_NOUNS:  # As in the topic "yes, that is true".
            scores = scores + OTHER_WORD_WEIGHT * rate * statistics.is_term
        if branch is top:
            general = is_shared
            is_general[_best(scores * general * (statistics.words == 1), MAX_TERMS)] = True
        if branch is not top or top.key == ROOT_KEY:
            ranked[branch] = _listed(
                scores * np.where(is_shared, 1, CHILD_TERM_DISCOUNT), reached & is_shared, statistics
            )
    _choose_homes(ranked)
    for branch, listed in ranked.items():
        branch.coherence = coherence([term for term, *_ in listed[:SHOWN_TERMS]], statistics)
    return TermRanking(salient, general)


def _salience(
    frequency: np.ndarray, rate: np.ndarray, in_parent: np.ndarray, overall: np.ndarray
) -> np.ndarray:
    """Common here, and more so than among the siblings and in the corpus."""
    scores, held = np.zeros(len(rate)), np.flatnonzero(frequency > 0)
    frequency, rate = frequency[held], rate[held]
    lift = np.log((rate + 1e-9) / (np.sqrt(in_parent[held] * overall[held]) + 1e-9)).clip(0)
    scores[held] = rate**RATE_EXPONENT * lift**LIFT_EXPONENT * frequency / (frequency + 1)
    return scores


def _best(scores: np.ndarray, count: int) -> list[int]:
    terms = np.flatnonzero(scores != 0)
    return terms[np.argsort(-scores[terms], kind="stable")[:count]].tolist()


def _listed(
    scores: np.ndarray, is_home: np.ndarray, statistics: TermStatistics
) -> list[tuple[int, float, bool]]:
    """Term, score from 0 to 1, and whether it lives here; without two forms of one term."""
    terms = sorted(
        {*_best(scores, SHOWN_TERMS + 3), *_best(scores * is_home, MAX_TERMS)}, key=lambda t: (-scores[t], t)
    )
    distinct: dict[frozenset[str], int] = {}
    for term in terms:
        distinct.setdefault(statistics.stems(statistics.names[term]), term)
    return [(t, round(float(scores[t] / scores[terms[0]]), 4), is_home[t]) for t in distinct.values()][
        :MAX_TERMS
    ]


def _choose_homes(ranked: dict[Branch, list[tuple[int, float, bool]]]) -> None:
    """A term too weak to be listed at its home moves to where it ranks best."""
    homes: dict[int, tuple[bool, float, Branch]] = {}
    for branch, listed in ranked.items():
        for term, score, is_home in listed:
            if term not in homes or (is_home, score) > homes[term][:2]:
                homes[term] = is_home, score, branch
    for branch, listed in ranked.items():
        branch.terms = [(term, score) for term, score, _ in listed if homes[term][2] is branch]
        branch.borrowed = [(term, score) for term, score, _ in listed if homes[term][2] is not branch]


def coherence(terms: list[int], statistics: TermStatistics) -> float | None:
    """The mean normalised pointwise mutual information of the pairs, over documents: from -1 to 1."""
    if len(terms) < 2:
        return None
    columns = statistics.columns[:, terms]
    together = (columns.T @ columns).toarray().astype(float) / (columns.shape[0] + 1)
    left, right = np.triu_indices(len(terms), 1)
    both, apart = together[left, right], together[left, left] * together[right, right]
    seen = both > 0
    return round(
        float((np.log(both[seen] / apart[seen]) / -np.log(both[seen])).sum() - (~seen).sum()) / len(both), 4
    )
