"""Which stored documents a taught topic takes from the others."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.topics.assign import DIGITS
from taxograph.induce.topics.exemplars.examples import examples_of
from taxograph.induce.topics.exemplars.index import ExemplarIndex
from taxograph.induce.topics.exemplars.stored import stored_vectors
from taxograph.induce.topics.kmeans import indicator
from taxograph.induce.topics.router import Routed, Router
from taxograph.model import Taxonomy
from taxograph.vectors.table import unit

BONUS = 0.1  # For the centroid of a few examples, beside that of a whole topic.
MIN_SIMILARITY = (
    0.9  # As a share of that among neighbours. It keeps a broad topic from losing half of itself.
)


class StoredDocuments(NamedTuple):
    """Those that a topic could take: with a vector, not in it, and not placed by the user."""

    digests: list[str]
    topics: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, tree: Taxonomy, key: str) -> "StoredDocuments":
        stored = stored_vectors(tree.artifacts)
        placed = {digest for record in tree.edits for digest in record.get("digests", ())}
        inside = {each for each in tree.topic if key in (each, *tree.path(each))}
        homes = {
            d.digest: d.topic
            for d in tree.documents
            if d.digest and d.digest in stored and d.digest not in placed and d.topic not in inside
        }
        width = Router.of(tree).require_index().vectors.shape[1]
        vectors = np.array([stored[digest] for digest in homes], np.int8).reshape(-1, width)
        return cls(list(homes), np.unique(list(homes.values()), return_inverse=True)[1], vectors)

    @property
    def ids(self) -> np.ndarray:
        return np.array([int(digest, 16) for digest in self.digests], np.uint64)

    def nearer_to(self, examples: np.ndarray, index: ExemplarIndex) -> np.ndarray:
        """Which are nearer to the examples' centroid than to their own topic's: two steps of k-means."""
        points, total = unit(self.vectors.astype(np.float32)), unit(examples.astype(np.float32)).sum(axis=0)
        centroids = unit(indicator(self.topics, int(self.topics.max(initial=0)) + 1) @ points)
        own, least = (points * centroids[self.topics]).sum(axis=1), MIN_SIMILARITY * index.mean_density
        first = points @ unit(total) > np.maximum(own - BONUS, least)
        if not first.any():
            return first
        cosines = points @ unit(total + points[first].sum(axis=0))
        # Where an old topic has the same subject, the user's wins the documents that are central to it.
        is_central = (cosines >= np.median(cosines[first])) & (cosines > own - BONUS)
        return first | is_central | (cosines > np.maximum(own, least))

    def taken(self, tree: Taxonomy) -> dict[str | None, float]:
        """By digest, the scores of those that the latest examples take, as `assign` would find."""
        size, latest = len(self.digests), examples_of(tree.artifacts).sets[-1]
        routed = Router.of(tree).compared(Routed(np.zeros(size, int), np.ones((size, 1))), self.vectors, ())
        rows = np.flatnonzero(routed.clusters == latest.cluster).tolist()
        return {self.digests[row]: round(float(routed.weights[row, latest.cluster]), DIGITS) for row in rows}
