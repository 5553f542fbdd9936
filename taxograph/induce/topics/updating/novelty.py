"""Finds the groups of documents in a batch that are about something which the tree does not have."""

import numpy as np

from taxograph.induce.topics.adaptive.algebra import neighbours
from taxograph.induce.topics.adaptive.clustering import cluster_documents
from taxograph.induce.topics.exemplars.examples import cosines_to_others
from taxograph.induce.topics.exemplars.index import NEIGHBOURS, ExemplarIndex
from taxograph.induce.topics.router import ExemplarComparison
from taxograph.vectors.table import unit

MIN_SIZE = 5  # Documents of a proposed topic.
# Novelty is smoothed over neighbours, since one odd document is noise and several alike are a subject.
OWN_WEIGHT, STEPS = 2, 3
EXEMPLAR_NOVELTY = 0.3  # Under the half that is usual, because a known neighbour is evidence against.
MIN_NOVELTY = 0.56  # After smoothing. Some familiar documents pass too, but seldom as a group.
MIN_MEAN_NOVELTY = 0.7  # Of a group, before smoothing.
CHANCE = 0.4  # Over the root of its size, what a small group must have on top of that.
FRAGMENT_SIZE, MAX_FRAGMENTS = 8, 400  # Groups start small, and are merged until as far apart as the leaves.
MERGE_MARGIN = 0.03  # Subjects that the tree has not met look more alike than its own.
SAME_SUBJECT = 0.86  # Of the similarity between neighbouring leaves, in the second half of the vectors.
SLACK = 0.1  # A document that is nearer to the tree than to its group, by more than this, is left out.


def novel_groups(
    compared: ExemplarComparison, index: ExemplarIndex, seed: int, jobs: int | None
) -> list[np.ndarray]:
    """The rows of each group, the largest group first and the most central row first."""
    rows = np.flatnonzero(compared.vectors.any(axis=1))
    if len(rows) < MIN_SIZE:
        return []
    points, known = unit(compared.vectors[rows].astype(np.float32)), compared.neighbours.cosines[rows]
    novelty, similarity = index.novelty(compared.closeness[rows]), compared.neighbours.similarity[rows]
    candidates = np.flatnonzero(_smoothed(novelty, points, known, jobs) > MIN_NOVELTY)
    if len(candidates) < MIN_SIZE:
        return []
    count = min(MAX_FRAGMENTS, -(-len(candidates) // FRAGMENT_SIZE))
    labels = cluster_documents(points[candidates], count, np.random.default_rng(seed))
    fragments = [candidates[labels == label] for label in range(count)]
    groups = []
    for group in _merged(fragments, points, index.leaf_similarity + MERGE_MARGIN):
        cohesion = cosines_to_others(points[group])
        is_new = (
            novelty[group].mean() >= MIN_MEAN_NOVELTY + CHANCE / len(group) ** 0.5
            and cohesion.mean() > similarity[group].mean()
        )
        if is_new and len(kept := group[cohesion > similarity[group] - SLACK]) >= MIN_SIZE:
            groups.append(kept)
    # The tree's own space scatters a subject that it has not met, by its likeness to old ones.
    groups = _merged(groups, index.details(points), SAME_SUBJECT * index.detail_similarity)
    groups = [rows[each[np.argsort(-cosines_to_others(points[each]), kind="stable")]] for each in groups]
    return sorted(groups, key=lambda group: -len(group))


def _smoothed(novelty: np.ndarray, points: np.ndarray, known: np.ndarray, jobs: int | None) -> np.ndarray:
    """Over each document's nearest neighbours in the batch and the tree together."""
    near = neighbours(points, min(NEIGHBOURS, len(points) - 1), jobs)
    cosines = np.column_stack([np.einsum("ij,ij->i", points, points[column]) for column in near.T])
    is_nearer = cosines > known[:, ::-1][:, : near.shape[1]]  # Both are sorted, so this merges them.
    from_tree = EXEMPLAR_NOVELTY * (near.shape[1] - is_nearer.sum(axis=1))
    smoothed = novelty
    for _ in range(STEPS):
        total = OWN_WEIGHT * novelty + from_tree + (smoothed[near] * is_nearer).sum(axis=1)
        smoothed = total / (OWN_WEIGHT + near.shape[1])
    return smoothed


def _merged(groups: list[np.ndarray], points: np.ndarray, threshold: float) -> list[np.ndarray]:
    """Average linkage on the centroids, so that a large group does not draw in all the others."""
    from scipy.cluster import hierarchy

    if len(groups) < 2:
        return groups
    centroids = unit(np.array([points[group].sum(axis=0) for group in groups]))
    merges = hierarchy.linkage(centroids, "average", "cosine").clip(0)
    labels = hierarchy.fcluster(merges, 1 - threshold, "distance")
    return [np.concatenate([groups[n] for n in np.flatnonzero(labels == each)]) for each in np.unique(labels)]
