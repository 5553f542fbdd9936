"""A routing stage sends the documents of some clusters on to finer ones. Each split adds one to a tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from taxograph.induce.topics.adaptive.encoding import EncoderConfig, EncoderSource
from taxograph.induce.topics.adaptive.projection import TextProjection
from taxograph.induce.topics.artifacts import numbered, pack, unpack, with_next
from taxograph.terms.tokens import tokenize
from taxograph.terms.vocabulary import Vocabulary

INVERSE_TEMPERATURE = 12  # Of the softmax over the similarities to the centroids.
ROUTED_AT_ONCE = 256  # Documents, whose shares in all clusters stay in the processor's cache.
_PREFIX = "layer-"


@dataclass(frozen=True, eq=False)
class RoutingStage:
    projection: TextProjection
    centroids: np.ndarray  # One for each new cluster.
    first: int  # The number of the first new cluster.
    splits: Sequence[tuple[Sequence[int], Sequence[int]]]  # Old clusters, and the centroids of their parts.

    def points(
        self, texts: Sequence[str], clusters: np.ndarray, jobs: int | None, encoder: EncoderSource
    ) -> np.ndarray:
        """Zeros for the texts in clusters that this stage leaves alone."""
        rows = np.flatnonzero(np.isin(clusters, [cluster for old, _ in self.splits for cluster in old]))
        points = np.zeros((len(texts), self.centroids.shape[1]))
        if len(rows):
            own = [texts[row] for row in rows.tolist()]
            points[rows] = self.projection(own, tokenize(own), jobs, encoder)[0]
        return points

    def route(
        self, points: np.ndarray, clusters: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each text's cluster, and its share in every cluster, from those before this stage."""
        clusters = clusters.copy()
        weights = np.pad(weights, ((0, 0), (0, max(0, self.first + len(self.centroids) - weights.shape[1]))))
        is_known = points.any(axis=1)
        for old, new in self.splits:
            centroids, targets = self.centroids[list(new)].T.astype(float), self.first + np.array(new)
            routed = np.flatnonzero(np.isin(clusters, old) & is_known)
            for at in range(0, len(routed), ROUTED_AT_ONCE):
                rows = routed[at : at + ROUTED_AT_ONCE]
                # Points are not normalised: little evidence makes a short one, and so flat shares.
                similarity = points[rows] @ centroids
                clusters[rows] = targets[similarity.argmax(axis=1)]
                shares = np.exp(INVERSE_TEMPERATURE * similarity)
                before = np.ix_(rows, np.array(old, dtype=int))
                shares *= (weights[before].sum(axis=1) / shares.sum(axis=1))[:, None]
                weights[before] = 0
                weights[rows, targets[0] : targets[-1] + 1] = shares  # A split's centroids are consecutive.
        return clusters, weights


def with_stage(artifacts: Mapping[str, bytes], stage: RoutingStage) -> dict[str, bytes]:
    """The artifacts as they are, and one more."""
    projection = stage.projection
    keys = projection.vocabulary.keys
    words = {word for key in keys for word in key.split("_")}
    forms = {
        form: base
        for form, base in projection.vocabulary.forms.items()
        if not words.isdisjoint((form.rpartition("_")[2], base.rpartition("_")[2]))
    }
    values = {"keys": keys, "forms": forms, "first": stage.first, "forks": stage.splits}
    arrays = {"centres": stage.centroids, "idf": projection.idf, "weights": projection.weights}
    if projection.encoder:
        values["reader"] = projection.encoder.stored()
    if projection.dense is not None:
        arrays["dense"] = projection.dense
    return with_next(artifacts, _PREFIX, pack(values, **arrays))


def stages_of(artifacts: Mapping[str, bytes]) -> list[RoutingStage]:
    return list(map(read_stage, numbered(artifacts, _PREFIX)))


def encoder_of(artifacts: Mapping[str, bytes]) -> EncoderConfig | None:
    """The encoder that made a tree."""
    return next((stage.projection.encoder for stage in stages_of(artifacts)), None)


@lru_cache(maxsize=32)  # A worker gets the same bytes with every shard.
def read_stage(data: bytes) -> RoutingStage:
    values, arrays = unpack(data)
    vocabulary = Vocabulary(values["keys"], values["keys"], values["forms"])
    encoder = EncoderConfig(**{"mean_pooled": True} | values["reader"]) if "reader" in values else None
    projection = TextProjection(vocabulary, arrays["idf"], arrays["weights"], encoder, arrays.get("dense"))
    return RoutingStage(projection, arrays["centres"], values["first"], values["forks"])
