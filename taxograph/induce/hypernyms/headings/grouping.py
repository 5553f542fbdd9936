"""Sorts terms into families, and families into as many levels as the list needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from taxograph.induce.naming.vocabulary import HeadingVocabulary
from taxograph.induce.topics.kmeans import indicator, kmeans_plus_plus, spherical_kmeans
from taxograph.vectors.table import unit

# A family has (number of terms) ** 0.37 members on average: 5 among 70 terms, 8 among 250.
FAMILY_EXPONENT, MIN_FAMILY, MAX_FAMILY = 0.37, 4.5, 12
MAX_FAMILIES = 3000  # Beyond this, families grow instead: there are no more good headings to give out.
MAX_TOP, BRANCHING = 10, 5  # Groups side by side at the top, and under a heading on average.
MIN_BRANCHING = 3.5  # Just below the top, where more and narrower headings fit better.
BLOCK = 1500  # Ward's method is quadratic, so a longer list is first cut into blocks by k-means.
MAX_BLOCKS, BLOCK_SAMPLE, KMEANS_ITERATIONS = 16, 300, 10  # Of one cut; the sample is for each block.
NEIGHBOURS, SMOOTHING, SMOOTHING_STEPS = 8, 0.8, 3
CONTEXT_WEIGHT = 0.7
MAX_ENRICHED = 20_000  # Terms. Each is compared with every heading.
NEAREST_HEADINGS, HEADING_TEMPERATURE, HEADING_WEIGHT = 20, 0.05, 0.8


@dataclass(eq=False)
class HeadingCluster:
    rows: np.ndarray  # The terms here and below. A family's are in random order.
    children: list["HeadingCluster"] = field(default_factory=list)
    name: str | None = None  # Where it has one already.

    def walk(self) -> Iterator["HeadingCluster"]:
        yield self
        for child in self.children:
            yield from child.walk()


def group_terms(
    vectors: np.ndarray,
    describe: Callable[[list[HeadingCluster]], np.ndarray],
    vocabulary: HeadingVocabulary | None,
    seed: int,
) -> list[HeadingCluster]:
    """The top clusters. `describe` gives families' vectors. The vocabulary must share their space."""
    kinds = TermKinds.for_list(vocabulary, len(vectors))
    level = families_of(vectors, kinds, seed)
    if len(level) <= MAX_TOP:
        return level
    points = describe(level)
    while len(level) > MAX_TOP:
        directions = centred(unit(points + HEADING_WEIGHT * kinds(points)) if kinds else points)
        groups = _ward(
            directions, max(round(len(level) / BRANCHING), min(MAX_TOP, round(len(level) / MIN_BRANCHING)))
        )
        level = [_joined([level[row] for row in rows]) for rows in groups]
        points = unit(np.array([points[rows].mean(axis=0) for rows in groups]))
    return level


def family_size(terms: int) -> float:
    return max(min(terms**FAMILY_EXPONENT, MAX_FAMILY), MIN_FAMILY, terms / MAX_FAMILIES)


def families_of(vectors: np.ndarray, kinds: "TermKinds | None", seed: int) -> list[HeadingCluster]:
    count, random = len(vectors), np.random.default_rng(seed)
    size, level = family_size(count), []
    for block in _blocks(np.arange(count), vectors, random):
        points = vectors[block]
        points = smoothed(
            centred(unit(points + HEADING_WEIGHT * kinds(in_context(points))) if kinds else points)
        )
        level += [
            HeadingCluster(random.permutation(block[rows]))
            for rows in _ward(points, round(len(block) / size))
        ]
    return level


def _joined(clusters: list[HeadingCluster]) -> HeadingCluster:
    return (
        clusters[0]
        if len(clusters) == 1
        else HeadingCluster(np.concatenate([c.rows for c in clusters]), clusters)
    )


class TermKinds:
    """Where the kinds of a term lie: the centroids of the headings above its nearest headings."""

    def __init__(self, vocabulary: HeadingVocabulary) -> None:
        self._keys = vocabulary.blends
        # The power leaves little but the direct parents.
        self._values = unit(vocabulary.ancestors.power(4) @ vocabulary.centroids + vocabulary.centroids / 2)

    @classmethod
    def for_list(cls, vocabulary: HeadingVocabulary | None, terms: int) -> "TermKinds | None":
        return cls(vocabulary) if vocabulary and terms <= MAX_ENRICHED else None

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return np.concatenate([self._of(part) for part in np.array_split(points, len(points) // 256 + 1)])

    def _of(self, points: np.ndarray) -> np.ndarray:
        cosines = points @ self._keys.T
        near = np.argpartition(-cosines, NEAREST_HEADINGS, axis=1)[:, :NEAREST_HEADINGS]
        weights = np.exp(np.take_along_axis(cosines, near, 1) / HEADING_TEMPERATURE)
        return np.einsum("nk,nkd->nd", weights / weights.sum(axis=1, keepdims=True), self._values[near])


def in_context(points: np.ndarray) -> np.ndarray:
    """A term's neighbours settle its sense: "Java" beside "Kotlin" is no island."""
    return unit(points + CONTEXT_WEIGHT * (_neighbour_weights(points) @ points))


def centred(points: np.ndarray) -> np.ndarray:
    return unit(points - points.mean(axis=0))


def _neighbour_weights(points: np.ndarray) -> sparse.csr_array:
    """A symmetric nearest-neighbour graph, weighted by squared cosine, with rows that sum to one."""
    size = len(points)
    count = min(NEIGHBOURS, max(1, round(size**FAMILY_EXPONENT) - 1), size - 1)
    cosines = points @ points.T
    np.fill_diagonal(cosines, -np.inf)
    near = np.argpartition(-cosines, count, axis=1)[:, :count]
    weights = np.take_along_axis(cosines, near, 1).clip(1e-3) ** 2
    graph = sparse.csr_array((weights.ravel(), near.ravel(), np.arange(size + 1) * count), shape=(size, size))
    graph = graph + graph.T
    return sparse.diags_array(1 / graph.sum(axis=1).clip(1e-9)) @ graph


def smoothed(points: np.ndarray) -> np.ndarray:
    weights, smooth = _neighbour_weights(points), points
    for _ in range(SMOOTHING_STEPS):
        smooth = points + SMOOTHING * (weights @ smooth)
    return unit(smooth)


def dendrogram(points: np.ndarray) -> np.ndarray:
    """By Ward's method. The points have unit length."""
    return linkage(np.sqrt((2 - 2 * squareform(points @ points.T, checks=False)).clip(0)), "ward")


def _ward(points: np.ndarray, count: int) -> list[np.ndarray]:
    """The rows of each cluster."""
    if count < 2:
        return [np.arange(len(points))]
    labels = fcluster(dendrogram(points), count, "maxclust")
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _blocks(rows: np.ndarray, vectors: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    if len(rows) <= BLOCK:
        yield rows
        return
    count = min(MAX_BLOCKS, -(-2 * len(rows) // BLOCK))
    sample = vectors[random.choice(rows, min(len(rows), BLOCK_SAMPLE * count), replace=False)]
    found = spherical_kmeans(sample, kmeans_plus_plus(sample, count, random), iterations=KMEANS_ITERATIONS)
    centres = unit(indicator(found.labels, count) @ sample)
    labels = np.concatenate(
        [(vectors[part] @ centres.T).argmax(axis=1) for part in np.array_split(rows, count)]
    )
    parts = [rows[labels == label] for label in np.unique(labels)]
    if max(map(len, parts)) > 0.9 * len(rows):  # The vectors are nearly all the same.
        parts = np.array_split(rows, count)
    for part in parts:
        yield from _blocks(part, vectors, random)
