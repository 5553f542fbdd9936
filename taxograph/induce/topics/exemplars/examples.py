"""Examples of taught and proposed topics, which take the documents nearer to them than to the tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from taxograph.induce.topics.artifacts import numbered, pack, unpack, with_next
from taxograph.induce.topics.exemplars.index import ExemplarIndex, Neighbours
from taxograph.induce.topics.exemplars.vectors import SCALE, cosines, quantized
from taxograph.model import text_digest
from taxograph.vectors.table import unit

MAX_MARGIN = 1
_PREFIX = "examples-"


@dataclass(frozen=True, eq=False)
class ExampleSet:
    """The examples of one cluster."""

    cluster: int
    vectors: np.ndarray
    digests: np.ndarray
    centroid: np.ndarray
    bonus: float  # Added to the cosine to the centroid. The fewer the examples, the farther off it lies.

    @classmethod
    def of(cls, cluster: int, vectors: np.ndarray, digests: np.ndarray, bonus: float) -> "ExampleSet":
        return cls(cluster, vectors, digests, quantized(vectors.sum(axis=0, dtype=np.float32)), bonus)

    def limited(self, index: ExemplarIndex, share: float) -> "ExampleSet":
        """With a bonus so low that the centroid would take at most this share of the tree's own documents.

        Long texts need that: any centroid is nearer to them than they are to one another.
        """
        if not index.density.any():
            return self
        margins = cosines(index.vectors, self.centroid[None])[:, 0] - index.density
        highest = -float(np.quantile(margins, 1 - share, method="higher"))
        return replace(self, bonus=round(min(self.bonus, highest), 4))

    @cached_property
    def density(self) -> float:
        """The mean cosine of an example to the centroid of the others; 1 for a single one."""
        points = unit(self.vectors.astype(np.float32))
        return float(cosines_to_others(points).mean()) if len(points) > 1 else 1.0


def cosines_to_others(points: np.ndarray) -> np.ndarray:
    """Each point's cosine to the centroid of the rest."""
    return np.einsum("ij,ij->i", points, unit(points.sum(axis=0) - points))


class Matches(NamedTuple):
    clusters: np.ndarray  # The best set's, for each document.
    margins: np.ndarray  # Above zero where that set takes the document.
    similarity: np.ndarray
    density: np.ndarray  # Of that set.


@dataclass(frozen=True, eq=False)
class ExampleSets:
    sets: Sequence[ExampleSet]  # Oldest first.

    @cached_property
    def digests(self) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.uint64), *(each.digests for each in self.sets)])

    def pinned(self, matches: Matches, texts: Sequence[str]) -> Matches:
        """A document that was moved goes there, even if the tree has no vector for it."""
        latest = {digest: each.cluster for each in self.sets for digest in each.digests.tolist()}
        for row, text in enumerate(texts):
            if (cluster := latest.get(int(text_digest(text), 16))) is not None:
                matches.clusters[row], matches.margins[row] = cluster, MAX_MARGIN
        return matches

    def match(self, vectors: np.ndarray, others: Neighbours, least: float) -> Matches:
        """`others` are the documents' neighbours among the tree's own. A cosine under `least` never wins."""
        queries, others_similarity = vectors.astype(np.float32), others.similarity
        itself = (queries**2).sum(axis=1) / np.float32(SCALE**2)
        best = Matches(
            np.zeros(len(queries), int), np.full(len(queries), -np.inf), *np.zeros((2, len(queries)))
        )
        for each in self.sets:
            nearest = cosines(queries, each.vectors).max(axis=1)
            central = cosines(queries, each.centroid[None])[:, 0] + each.bonus
            margins = np.maximum(central - others_similarity, nearest - others.cosines[:, 0])
            margins[np.maximum(central, nearest) < least] = -1
            # An example itself always goes where it was put last; a text without words goes nowhere.
            margins[nearest == itself] = MAX_MARGIN
            margins[itself == 0] = -1
            wins = margins >= best.margins
            best.clusters[wins], best.margins[wins] = each.cluster, margins[wins]
            best.similarity[wins], best.density[wins] = np.maximum(central, nearest)[wins], each.density
        return best


def with_examples(artifacts: Mapping[str, bytes], sets: Sequence[ExampleSet]) -> dict[str, bytes]:
    values = {"sets": [[each.cluster, len(each.vectors), each.bonus] for each in sets]}
    vectors, digests = (np.concatenate([getattr(s, name) for s in sets]) for name in ("vectors", "digests"))
    data = pack(values, vectors=vectors, digests=digests, centroids=np.array([s.centroid for s in sets]))
    return with_next(artifacts, _PREFIX, data)


def examples_of(artifacts: Mapping[str, bytes]) -> ExampleSets:
    return ExampleSets([each for data in numbered(artifacts, _PREFIX) for each in _read(data)])


@lru_cache(maxsize=256)
def _read(data: bytes) -> list[ExampleSet]:
    values, arrays = unpack(data)
    sets, start = [], 0
    for (cluster, count, bonus), centroid in zip(values["sets"], arrays["centroids"], strict=True):
        rows = slice(start, start := start + count)
        sets.append(ExampleSet(cluster, arrays["vectors"][rows], arrays["digests"][rows], centroid, bonus))
    return sets
