"""Gives every node its ranked terms, from the top down, and may then swap labels for coherence."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.topics.taxogen.labels import RANKERS, SHOWN, Candidates, CorpusStatistics
from taxograph.induce.topics.taxogen.recursion import TermNode
from taxograph.induce.topics.taxogen.settings import TaxogenSettings
from taxograph.vectors.table import unit

RANK_COST = 0.02  # The cosine that a label must gain for each place that it moves up.


class RankedTerms(NamedTuple):
    """A topic's own terms and those that it borrows, best first."""

    terms: np.ndarray
    scores: np.ndarray


def rank_terms(
    tree: list[TermNode], evidence: CorpusStatistics, settings: TaxogenSettings
) -> list[RankedTerms]:
    ranker = RANKERS[settings.labels] if isinstance(settings.labels, str) else settings.labels
    rankings = [RankedTerms(np.empty(0, dtype=int), np.empty(0))]  # The root's terms stand for no subject.
    labels_above: list[list[int]] = [[]]
    for branch in tree[1:]:
        terms, own = branch.cluster.terms, branch.stays(tree)
        eligible = own if settings.label_from == "own" and own.any() else np.ones_like(own)
        scores = ranker(Candidates(branch.cluster, eligible, rankings[branch.parent].terms[:SHOWN], evidence))
        # A term that was borrowed to name an ancestor would say nothing new here.
        scores = np.where(np.isin(terms, labels_above[branch.parent]), scores.min() - 1e-6, scores)
        order = np.argsort(-scores, kind="stable")
        order = order[eligible[order]]
        order = order[own[order] | (np.arange(len(order)) < SHOWN)]
        rankings.append(RankedTerms(terms[order], scores[order]))
        labels_above.append([*labels_above[branch.parent], terms[order[0]]])
    return rankings


def swap_labels(tree: list[TermNode], rankings: list[RankedTerms], vectors: np.ndarray) -> list[RankedTerms]:
    """Chooses all labels at once, each among its topic's best terms, so that neighbours' labels are alike.

    The sum of the cosines along the edges is maximised exactly, by dynamic programming from the leaves up.
    """
    best = [ranking.terms[:SHOWN] for ranking in rankings]
    gains = [-RANK_COST * np.arange(len(terms)) for terms in best]
    replies = {}  # For each label of the parent, the child's best.
    for number in range(len(tree) - 1, 0, -1):
        if parent := tree[number].parent:
            cosines = unit(vectors[best[parent]]) @ unit(vectors[best[number]]).T
            totals = np.where(best[parent][:, None] == best[number], -1, cosines) + gains[number]
            replies[number] = totals.argmax(axis=1)
            gains[parent] += totals.max(axis=1)
    chosen: dict[int, int | np.intp] = {}
    swapped = rankings[:1]
    for number, (terms, scores) in enumerate(rankings[1:], 1):
        parent = tree[number].parent
        place = chosen[number] = replies[number][chosen[parent]] if parent else gains[number].argmax()
        # The scores stay where they are, so that they still give the order.
        swapped.append(RankedTerms(np.append(terms[place], np.delete(terms, place)), scores))
    return swapped
