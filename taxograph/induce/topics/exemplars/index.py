"""A sample of a tree's own documents, as vectors in an inverted file, and how near others come to them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taxograph.induce.topics.artifacts import pack, unpack
from taxograph.induce.topics.exemplars.vectors import SHORT_DETAIL, Detail, cosines, quantized
from taxograph.induce.topics.kmeans import indicator, spherical_kmeans
from taxograph.vectors.table import unit

ARTIFACT = "exemplars"
MAX_EXEMPLARS = 12_000  # About 5 MB, and more than a corpus that the encoder reads in full.
LIST_SIZE, PROBES, LIST_ITERATIONS = 150, 4, 5  # A search reads about 600 exemplars, however many there are.
NEIGHBOURS, AVERAGED = 5, 3  # Found; and the nearest of them, whose mean cosine is a document's similarity.
# Beside a dense topic a document must be nearer to fit, as in the local outlier factor.
DENSITY_WEIGHT = 0.5
FLAGGED = 0.025  # The share of the tree's own kind that does not fit. Sampling error leaves it under 5%.
MEDIAN_FIT = 0.9
MIN_SPREAD = 0.05  # Between the median and the threshold, where the documents are nearly all alike.
QUANTILES = np.linspace(0, 1, 201)


class Neighbours(NamedTuple):
    cosines: np.ndarray  # Documents by exemplars, nearest first.
    rows: np.ndarray

    @property
    def similarity(self) -> np.ndarray:
        return self.cosines[:, :AVERAGED].mean(axis=1)


@dataclass(frozen=True, eq=False)
class ExemplarIndex:
    vectors: np.ndarray
    digests: np.ndarray  # `Document.digest`, as numbers.
    lists: np.ndarray  # The list of each exemplar.
    density: np.ndarray  # Each one's similarity to the others.
    quantiles: np.ndarray  # Of `closeness`, among documents that the classifier was not fitted to.
    leaf_similarity: float  # Of two neighbouring leaves; it says how fine the tree is.
    idf: np.ndarray | None = None  # Where the vectors hold hashed words.
    detail: Detail = SHORT_DETAIL
    detail_start: int = 0  # The first column of the second half.
    detail_similarity: float = 1  # As `leaf_similarity`, in that half alone.

    @classmethod
    def of(
        cls,
        vectors: np.ndarray,
        digests: np.ndarray,
        leaves: np.ndarray,
        idf: np.ndarray | None,
        detail: Detail,
        detail_start: int,
    ) -> "ExemplarIndex":
        """Calibrated on the exemplars themselves, each left out in turn."""
        points = unit(vectors.astype(np.float32))
        seeds = points[::LIST_SIZE]
        lists = spherical_kmeans(points, seeds, iterations=LIST_ITERATIONS, min_size=1).labels.astype(
            np.int16
        )
        rows, blank = np.arange(len(vectors)), np.zeros(len(vectors), np.float16)
        index = cls(
            vectors,
            digests,
            lists,
            blank,
            QUANTILES,
            _leaf_similarity(points, leaves),
            idf,
            detail,
            detail_start,
        )
        index = replace(index, detail_similarity=_leaf_similarity(index.details(vectors), leaves))
        found = index.search(vectors, rows)
        index = replace(index, density=found.similarity.astype(np.float16))
        return index.calibrated(index.closeness(found))

    def calibrated(self, closeness: np.ndarray) -> "ExemplarIndex":
        return replace(self, quantiles=np.quantile(closeness, QUANTILES, method="weibull"))

    @cached_property
    def _members(self) -> tuple[np.ndarray, list[np.ndarray]]:
        count = int(self.lists.max()) + 1
        centroids = quantized(indicator(self.lists.astype(np.int32), count) @ self.vectors.astype(np.float32))
        return centroids, [np.flatnonzero(self.lists == number) for number in range(count)]

    def search(
        self, vectors: np.ndarray, own: np.ndarray | None = None, hidden: np.ndarray | None = None
    ) -> Neighbours:
        """`own` is each document's row here, which it must not find. No one finds the `hidden` rows."""
        centroids, members = self._members
        queries = vectors.astype(np.float32)
        probes = np.argsort(-cosines(queries, centroids), axis=1, kind="stable")[:, :PROBES]
        best = np.zeros((*probes.shape, NEIGHBOURS), np.float32)
        rows = np.zeros(best.shape, int)
        for number, listed in enumerate(members):
            listed = listed if hidden is None else listed[~hidden[listed]]
            asking, slots = np.nonzero(probes == number)
            block = cosines(queries[asking], self.vectors[listed])
            if own is not None:
                block[own[asking, None] == listed] = -1
            for rank in range(min(NEIGHBOURS, len(listed))):
                at = np.arange(len(block)), block.argmax(axis=1)
                best[asking, slots, rank], rows[asking, slots, rank] = block[at].clip(0), listed[at[1]]
                block[at] = -1
        best, rows = (each.reshape(len(queries), probes.shape[1] * NEIGHBOURS) for each in (best, rows))
        order = np.argsort(-best, axis=1, kind="stable")[:, :NEIGHBOURS]
        return Neighbours(np.take_along_axis(best, order, 1), np.take_along_axis(rows, order, 1))

    def details(self, vectors: np.ndarray) -> np.ndarray:
        """The half of the vectors that does not depend on the tree."""
        return unit(vectors[:, self.detail_start :].astype(np.float32))

    @property
    def mean_density(self) -> float:
        return float(self.density.mean(dtype=np.float32))

    def closeness(self, found: Neighbours) -> np.ndarray:
        return found.similarity - DENSITY_WEIGHT * self.density[found.rows].mean(axis=1, dtype=np.float32)

    def closeness_to_examples(self, similarity: np.ndarray, density: np.ndarray) -> np.ndarray:
        """As near to a set of examples as they are to one another is as close as the median document."""
        usual = np.minimum(density, self.mean_density or 1)
        return np.interp(0.5, QUANTILES, self.quantiles) + similarity - usual

    def fit(self, closeness: np.ndarray) -> np.ndarray:
        """From 0 to 1: a half at the threshold, and `MEDIAN_FIT` for the tree's median document."""
        threshold, median = np.interp([FLAGGED, 0.5], QUANTILES, self.quantiles)
        spread = max(median - threshold, MIN_SPREAD)
        return expit(np.log(MEDIAN_FIT / (1 - MEDIAN_FIT)) * (1 + (closeness - median) / spread))

    def novelty(self, closeness: np.ndarray) -> np.ndarray:
        """The share of the tree's own documents that fit better."""
        return 1 - np.interp(closeness, self.quantiles, QUANTILES)

    def artifact(self) -> bytes:
        arrays = {
            name: getattr(self, name) for name in ("vectors", "digests", "lists", "density", "quantiles")
        }
        arrays |= {} if self.idf is None else {"idf": self.idf}
        values = "leaf_similarity", "detail", "detail_start", "detail_similarity"
        return pack({name: getattr(self, name) for name in values}, **arrays)


@lru_cache(maxsize=4)  # A worker gets the same bytes with every shard.
def read_index(data: bytes) -> ExemplarIndex:
    values, arrays = unpack(data)
    return ExemplarIndex(**{**values, **arrays, "detail": Detail(*values.get("detail", SHORT_DETAIL))})


def _leaf_similarity(points: np.ndarray, leaves: np.ndarray) -> float:
    labels = np.unique(leaves, return_inverse=True)[1]
    centroids = unit(indicator(labels, labels.max() + 1) @ points)
    between = centroids @ centroids.T
    np.fill_diagonal(between, 0)
    return round(float(np.median(between.max(axis=1))), 4)
