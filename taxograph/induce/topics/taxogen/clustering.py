"""Ways to cut terms' vectors into groups. Each gives a group number for every row, or -1 for none."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from taxograph.errors import SettingsError
from taxograph.induce.topics.kmeans import Clustering, kmeans_plus_plus, spherical_kmeans
from taxograph.vectors.table import unit

Clusterer = Callable[[np.ndarray, int, int], np.ndarray]  # Vectors, how many groups, seed.

STARTS, ITERATIONS, TOLERANCE = 10, 300, 1e-4  # As in scikit-learn's k-means.
MOST_BRANCHES = 10  # The widest split that `knee` tries.
KNEE_SAMPLE = 2000
LINKAGE_METRICS = {"ward": "euclidean", "complete": "cosine", "average": "cosine"}


def spherical(vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Spherical k-means: the best of several k-means++ starts."""
    return _best_start(unit(vectors), count, np.random.default_rng(seed), STARTS).labels


def _best_start(points: np.ndarray, count: int, random: np.random.Generator, starts: int) -> Clustering:
    seeds = (kmeans_plus_plus(points, count, random) for _ in range(starts))
    runs = (spherical_kmeans(points, seed, iterations=ITERATIONS, min_shift=TOLERANCE) for seed in seeds)
    return max(runs, key=lambda run: run.similarity)


def knee(vectors: np.ndarray, seed: int) -> int:
    """The number of groups after which one more helps least: where the fit is farthest above its chord."""
    random = np.random.default_rng(seed)
    points = unit(vectors[random.permutation(len(vectors))[:KNEE_SAMPLE]])
    counts = range(1, min(MOST_BRANCHES + 1, len(points)) + 1)
    fits = np.array([_best_start(points, count, random, starts=3).similarity for count in counts])
    return max(2, counts[int(np.argmax(fits - np.linspace(fits[0], fits[-1], len(fits))))])


def linkage(method: str, vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    from scipy.cluster import hierarchy

    merges = hierarchy.linkage(vectors, method, LINKAGE_METRICS[method])
    return hierarchy.fcluster(merges, count, "maxclust") - 1


def check_memory(method: Any, terms: int) -> None:
    """Refuses a linkage that would not fit. No node has more terms than the root."""
    if not (isinstance(method, str) and method in LINKAGE_METRICS):
        return
    needed = 8 * terms * (terms - 1)  # A float64 for each pair, and scipy's working copy of them.
    if needed > (free := _free_memory()):
        raise SettingsError(
            f"{method} linkage of {terms:,} terms needs {needed / 1e9:.1f} GB, of {free / 1e9:.1f} GB free; "
            f"use at most {math.isqrt(free // 8):,} terms (--max-terms), or --clustering spherical"
        )


def _free_memory() -> int:
    import psutil

    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # A container's limit, which psutil does not see.
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free


def estimator(model: Any, vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    """A copy of a scikit-learn clusterer, told the number of groups and the seed where it takes them."""
    from sklearn.base import clone

    copy = clone(model, safe=False)
    known = copy.get_params() if hasattr(copy, "get_params") else {}
    counted = "n_clusters" if known.get("n_clusters") else "n_components"
    if known.get(counted):
        copy.set_params(**{counted: count})
    if known.get("random_state", seed) is None:
        copy.set_params(random_state=seed)
    try:
        return np.asarray(copy.fit_predict(unit(vectors)))
    except ValueError as error:
        raise SettingsError(
            f"{type(model).__name__} failed on a topic of {len(vectors):,} terms ({error}); "
            "change its parameters, or raise min_terms so that small topics are not split"
        ) from error


CLUSTERERS: dict[str, Clusterer] = {"spherical": spherical} | {
    method: partial(linkage, method) for method in LINKAGE_METRICS
}
