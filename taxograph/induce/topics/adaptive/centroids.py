"""Fits a routing stage to new branches, which then hold exactly the documents that it sends them."""

from collections.abc import Sequence

import numpy as np

from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.space import Space
from taxograph.induce.topics.adaptive.stage import RoutingStage
from taxograph.model.corpus import SHARD_SIZE
from taxograph.vectors.table import unit

# A document stays at a parent only if the parent's centroid is clearly nearer than any child's.
PARENT_DISCOUNT = 0.85


def fit_stage(
    splits: Sequence[tuple[Branch, Sequence[int]]], before: np.ndarray, first: int, space: Space
) -> RoutingStage:
    """One cluster for each branch below the splits, which are branches with their old clusters.

    `before` is each document's old cluster.
    """
    points = unit(space.points[: len(space.fine)])  # The branches hold no others yet.
    branches: list[Branch] = []
    shares = []
    for parent_topic, old in splits:
        below = [branch for branch in parent_topic.walk() if branch is not parent_topic and len(branch.rows)]
        shares.append((list(old), list(range(len(branches), len(branches) + len(below)))))
        branches += below
        for parent in parent_topic.walk():
            for child in parent.children:
                pair = unit(np.array([points[each.rows].sum(axis=0) for each in (parent, child)]))
                child.score = round(max(0, float(pair[0] @ pair[1])), 4)
    centroids = unit(np.array([points[branch.rows].sum(axis=0) for branch in branches]))
    centroids[[bool(branch.children) for branch in branches]] *= PARENT_DISCOUNT
    centroids *= np.array([branch.reach for branch in branches])[:, None]
    stage = RoutingStage(space.projection, centroids, first, shares)
    for _ in branches:
        clusters = _route(stage, space.points, before)
        sizes = np.bincount(clusters, minlength=first + len(branches))[first:]
        if not (empty := [n for n in np.flatnonzero(sizes == 0) if not branches[n].children]):
            break
        for n in empty:  # A centroid that sits on a document has that document for good.
            own = points[branches[n].rows]
            centroids[n] = own[(own @ centroids[n]).argmax()]
    for cluster, branch in enumerate(branches, first):
        branch.clusters = (cluster,)
    for branch in branches:
        branch.rows = np.flatnonzero(np.isin(clusters, [own for b in branch.walk() for own in b.clusters]))
    return stage


def _route(stage: RoutingStage, points: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    blocks = np.array_split(np.arange(len(clusters)), len(clusters) // SHARD_SIZE + 1)
    return np.concatenate(
        [stage.route(points[rows], clusters[rows], np.ones((len(rows), 1)))[0] for rows in blocks]
    )
