"""One step of the recursion: cluster a node's terms, and hold back those too general for any child."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from taxograph.induce.topics.taxogen import clustering
from taxograph.induce.topics.taxogen.scores import SCORERS, Scores, tally
from taxograph.induce.topics.taxogen.settings import TaxogenSettings

GENERAL_SHARE = 0.2  # Of a node's terms, when the threshold is set from the scores.


@dataclass(frozen=True)
class TermCluster:
    """A child's terms. Each array has a row a term, but for `documents`."""

    terms: np.ndarray
    vectors: np.ndarray  # In the space in which the cluster was found.
    idf: np.ndarray  # What an occurrence weighs when a document chooses among the siblings.
    representativeness: np.ndarray
    specificity: np.ndarray
    documents: np.ndarray


def split(
    terms: np.ndarray,
    vectors: np.ndarray,
    documents: np.ndarray,
    counts: sparse.csr_array,
    settings: TaxogenSettings,
    *,
    depth: int,
    seed: int,
) -> list[TermCluster]:
    """The children: none, or at least two. A term that is in none of them stays at the node."""
    counts = counts[documents]
    held = vectors.any(axis=1)
    if held.sum() < max(settings.min_terms, _least_branches(settings)):
        return []
    terms, vectors = terms[held], vectors[held]
    branches = settings.branches if not isinstance(settings.branches, str) else clustering.knee(vectors, seed)
    threshold = settings.threshold_at(depth, branches)
    for _ in range(settings.passes):
        groups = _clusterer(settings)(vectors, branches, seed)
        if (scored := _score(counts, terms, groups, settings)) is None:
            return []
        if threshold is None:
            threshold = threshold_from(scored.specificity, groups)
        kept = _specific(scored.specificity, groups, threshold, settings) & (groups >= 0)
        terms, vectors, groups = terms[kept], vectors[kept], groups[kept]
        if kept.all() or len(terms) < branches:
            break
    return _children(terms, vectors, groups, documents, counts, settings)


def _least_branches(settings: TaxogenSettings) -> int:
    return 2 if isinstance(settings.branches, str) else settings.branches


def _clusterer(settings: TaxogenSettings) -> clustering.Clusterer:
    chosen = settings.clustering
    if isinstance(chosen, str):
        return clustering.CLUSTERERS[chosen]
    return partial(clustering.estimator, chosen) if hasattr(chosen, "fit_predict") else chosen


def assignment_idf(counts: sparse.csr_array) -> np.ndarray:
    """For the terms that are the columns, over the documents that hold any of them. 0 for an absent term."""
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log1p(np.count_nonzero(np.diff(counts.indptr)) / np.maximum(df, 1)) * (df > 0)


def strongest(counts: sparse.csr_array, weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each document the group whose terms weigh most in it, the lowest of a tie, or -1 if it has none."""
    sums = counts @ (weights[:, None] * (groups[:, None] == np.arange(groups.max(initial=0) + 1)))
    return np.where(sums.any(axis=1), sums.argmax(axis=1), -1)


def _score(
    counts: sparse.csr_array, terms: np.ndarray, groups: np.ndarray, settings: TaxogenSettings
) -> Scores | None:
    """Each term's score in its own cluster, and its specificity. None if under two groups get a document."""
    own = counts[:, terms]
    homes = strongest(own, assignment_idf(own), groups)
    if len(np.unique(homes[homes >= 0])) < 2:
        return None
    tallies = tally(counts, homes, terms, groups)
    scores = (SCORERS[settings.score] if isinstance(settings.score, str) else settings.score)(tallies)
    return Scores((scores.representativeness * tallies.own).sum(axis=1), scores.specificity)


def threshold_from(specificity: np.ndarray, groups: np.ndarray) -> float:
    """High enough to keep a share of the terms at the node, and low enough to empty no cluster."""
    bests = [specificity[groups == group].max() for group in np.unique(groups)]
    ceiling = min((best for best in bests if best > specificity.min()), default=specificity.min())
    return min(np.quantile(specificity, GENERAL_SHARE), np.nextafter(ceiling, -np.inf))


def _specific(
    scores: np.ndarray, groups: np.ndarray, threshold: float, settings: TaxogenSettings
) -> np.ndarray:
    if not settings.push_up:
        return np.ones(len(scores), dtype=bool)
    kept = scores > threshold
    if settings.push_worst and kept.all():
        for group in np.flatnonzero(np.bincount(groups[groups >= 0]) > 1):
            kept[np.where(groups == group, scores, np.inf).argmin()] = False
    return kept


def _children(
    terms: np.ndarray,
    vectors: np.ndarray,
    groups: np.ndarray,
    documents: np.ndarray,
    counts: sparse.csr_array,
    settings: TaxogenSettings,
) -> list[TermCluster]:
    """Documents choose again, now that only the survivors count. A cluster that gets none is no topic."""
    if (scored := _score(counts, terms, groups, settings)) is None:
        return []
    idf = assignment_idf(own := counts[:, terms])
    homes = strongest(own, idf, groups)
    # A term that the node's documents lack says nothing about any child.
    rows = {group: (groups == group) & (idf > 0) for group in np.unique(homes[homes >= 0])}
    return [
        TermCluster(terms[at], vectors[at], idf[at], scored[0][at], scored[1][at], documents[homes == group])
        for group, at in rows.items()
    ]
