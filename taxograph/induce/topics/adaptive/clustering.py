"""Documents into a given number of leaves, and topics into a given number of parents. None is empty."""

import numpy as np

from taxograph.induce.topics.kmeans import (
    Clustering,
    fill_small_clusters,
    indicator,
    kmeans_plus_plus,
    spherical_kmeans,
)
from taxograph.vectors.table import unit

SEEDING_TRIALS = 6  # Greedy k-means++, with about as many draws as scikit-learn makes.
SEEDING_POINTS = 5000  # Enough to meet every subject that can get a topic.
ITERATIONS, MIN_MOVED = 25, 0.002  # Later moves are on the borders, and change no topic.
# Budgets that keep each step near a second. Small problems get more restarts.
LEAF_BUDGET = 1_500_000  # Points times clusters times restarts.
PARENT_BUDGET, MAX_PARENT_RESTARTS = 100_000, 60  # Topics times parents times restarts.
MOVE_BUDGET = 300_000_000  # Moves compared in one restart of Hartigan's method.


def cluster_documents(
    points: np.ndarray, count: int, random: np.random.Generator, restarts: int = 10
) -> np.ndarray:
    """Spherical k-means: the best of as many restarts as the budget allows."""
    restarts = min(restarts, max(1, LEAF_BUDGET // (len(points) * count)))
    first = points[: max(SEEDING_POINTS, 3 * count)]
    starts = (kmeans_plus_plus(first, count, random, SEEDING_TRIALS) for _ in range(restarts))
    runs = (
        spherical_kmeans(points, start, iterations=ITERATIONS, min_moved=MIN_MOVED, min_size=1)
        for start in starts
    )
    return max(runs, key=lambda run: run.similarity).labels


def cluster_topics(
    means: np.ndarray, sizes: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Topics into parents of two or more, with the least variance among their documents."""
    restarts = int(np.clip(PARENT_BUDGET // (len(means) * count), 1, MAX_PARENT_RESTARTS))
    sums = means.astype(float) * sizes[:, None]
    runs = []
    for _ in range(restarts):
        similarity = means @ kmeans_plus_plus(unit(means), count, random, SEEDING_TRIALS).T
        labels = similarity.argmax(axis=1)
        fill_small_clusters(labels, similarity, count, min_size=2)
        runs.append(_hartigan(sums, sizes, labels, count))
    return max(runs, key=lambda run: run.similarity).labels


def _hartigan(sums: np.ndarray, sizes: np.ndarray, labels: np.ndarray, count: int) -> Clustering:
    """Hartigan's method, best move first. Topics are few and heavy, so Lloyd's would stop too early."""
    rows, squares = np.arange(len(sums)), (sums**2).sum(axis=1)
    totals = indicator(labels, count) @ sums
    dots = sums @ totals.T
    for _ in range(min(5 * len(sums), 1 + MOVE_BUDGET // dots.size)):
        mass, norms = np.bincount(labels, sizes), (totals**2).sum(axis=1)
        explained = norms / mass
        joined = (norms + 2 * dots + squares[:, None]) / (mass + sizes[:, None]) - explained
        left = (norms[labels] - 2 * dots[rows, labels] + squares) / (mass[labels] - sizes) - explained[labels]
        gain = joined + np.where(np.bincount(labels)[labels] > 2, left, -np.inf)[:, None]
        gain[rows, labels] = 0
        row, label = np.unravel_index(gain.argmax(), gain.shape)
        if gain[row, label] < 1e-9:
            break
        moved = sums @ sums[row]
        for end, sign in (labels[row], -1), (label, 1):
            totals[end] += sign * sums[row]
            dots[:, end] += sign * moved
        labels[row] = label
    return Clustering(float(explained.sum()) / sizes.sum(), labels)


def silhouette(points: np.ndarray, labels: np.ndarray) -> float:
    """By cosine, the mean distance to a cluster is that to its mean: linear, unlike scikit-learn's."""
    rows, sizes = np.arange(len(points)), np.bincount(labels)
    distances = 1 - points @ (indicator(labels, len(sizes)) @ points).T / sizes
    own = distances[rows, labels] * sizes[labels] / (sizes[labels] - 1).clip(1)
    distances[rows, labels] = np.inf
    other = distances.min(axis=1)
    return float(((other - own) / np.maximum(own, other).clip(1e-6) * (sizes[labels] > 1)).mean())
