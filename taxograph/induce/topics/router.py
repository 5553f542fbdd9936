"""The one classifier that sends a document down a topic tree, when the tree is fitted and ever after."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from taxograph.errors import InputError
from taxograph.induce.topics.adaptive.encoding import EncoderSource
from taxograph.induce.topics.adaptive.stage import (
    INVERSE_TEMPERATURE,
    ROUTED_AT_ONCE,
    RoutingStage,
    stages_of,
)
from taxograph.induce.topics.exemplars.examples import Matches, examples_of
from taxograph.induce.topics.exemplars.index import ARTIFACT, ExemplarIndex, Neighbours, read_index
from taxograph.induce.topics.exemplars.legacy import index_of_centroids
from taxograph.induce.topics.exemplars.stored import BATCH_PREFIX
from taxograph.induce.topics.exemplars.vectors import HashedWords, joined
from taxograph.induce.topics.noise.boilerplate import boilerplate_of
from taxograph.induce.topics.sample import MAX_CHARACTERS
from taxograph.induce.topics.tree import owners
from taxograph.model import ROOT_KEY, Taxonomy
from taxograph.model.corpus import SHARD_SIZE
from taxograph.parallel import LocalRunner, Runner
from taxograph.terms.tokens import Tokens, tokenize

if TYPE_CHECKING:
    from taxograph.induce.topics.taxogen.routing import TermRouter


# To examples, as a share of that among the tree's documents: merely being the least unlike is not enough.
MIN_SIMILARITY = 0.5


class ExemplarComparison(NamedTuple):
    """Documents beside the tree's exemplars."""

    vectors: np.ndarray
    neighbours: Neighbours
    closeness: np.ndarray


class Routed(NamedTuple):
    clusters: np.ndarray
    weights: np.ndarray  # Documents by clusters; a row adds up to one.
    comparison: ExemplarComparison | None = None


@dataclass(frozen=True, eq=False)
class Router:
    """What a worker needs of a taxonomy. Topics are numbered in the taxonomy's order."""

    artifacts: Mapping[str, bytes]
    owners: dict[int, int]  # By cluster.
    paths: list[list[int]]
    root: int
    jobs: int | None
    encoder: EncoderSource

    @classmethod
    def of(
        cls, taxonomy: Taxonomy, jobs: int | None = None, encoder: EncoderSource | None = None
    ) -> "Router":
        if not taxonomy.topics:
            raise InputError("This is an is-a taxonomy, which holds terms; for topics below it, use --under")
        if not taxonomy.artifacts:
            raise InputError("This tree was not induced from documents; fit it to some with topics --under")
        number = {topic.key: n for n, topic in enumerate(taxonomy.topics)}
        paths = [[number[key] for key in taxonomy.path(topic.key)] for topic in taxonomy.topics]
        artifacts = {
            name: data for name, data in taxonomy.artifacts.items() if not name.startswith(BATCH_PREFIX)
        }
        clusters = {cluster: number[key] for cluster, key in owners(taxonomy).items()}
        return cls(artifacts, clusters, paths, number[ROOT_KEY], jobs, encoder or EncoderSource())

    @property
    def stays_here(self) -> bool:
        """The caller's own encoder may be large or on a GPU, and a cache is of no use elsewhere."""
        is_local = self.encoder.model is not None or self.encoder.cache is not None
        return is_local and any(stage.projection.dense is not None for stage in stages_of(self.artifacts))

    def runner(self, usual: Runner) -> Runner:
        return LocalRunner(1) if self.stays_here else usual

    @property
    def index(self) -> ExemplarIndex | None:
        """None only for a TaxoGen tree of format 1."""
        if ARTIFACT in self.artifacts:
            return read_index(self.artifacts[ARTIFACT])
        return None if "taxogen" in self.artifacts else index_of_centroids(stages_of(self.artifacts)[0])

    def require_index(self) -> ExemplarIndex:
        if (index := self.index) is None:
            raise InputError("This TaxoGen tree is too old to learn; induce it again with `topics --replace`")
        return index

    def classify(self, texts: Sequence[str], *, threads: bool = True, compare: bool = False) -> Routed:
        """Examples come after the first stage, so that a topic that they feed can be split in turn."""
        sources, texts = texts, boilerplate_of(self.artifacts).strip([t[:MAX_CHARACTERS] for t in texts])
        jobs = self.jobs if threads or self.stays_here else 1
        # Stages share their encodings, but the caller's cache must not grow with the corpus.
        encoder = replace(self.encoder, cache=dict(self.encoder.cache or {}))
        stages, tokens = stages_of(self.artifacts), tokenize(texts)
        with threadpool_limits(1):
            first = None if "taxogen" in self.artifacts else stages.pop(0)
            routed, vectors = self._first_stage(first, texts, tokens, jobs, encoder, compare)
            routed = routed if vectors is None else self.compared(routed, vectors, sources)
            for stage in stages:
                points = stage.points(texts, routed.clusters, jobs, encoder)
                routed = Routed(*stage.route(points, routed.clusters, routed.weights), routed.comparison)
        return routed

    def in_shards(self, texts: Sequence[str], *, compare: bool = False) -> Iterator[Routed]:
        for at in range(0, len(texts), SHARD_SIZE):
            yield self.classify(texts[at : at + SHARD_SIZE], compare=compare)

    def _first_stage(
        self,
        stage: RoutingStage | None,
        texts: list[str],
        tokens: Tokens,
        jobs: int | None,
        encoder: EncoderSource,
        compare: bool,
    ) -> tuple[Routed, np.ndarray | None]:
        points = detail = None
        if stage is None:
            routed = Routed(*_taxogen(self.artifacts["taxogen"])(tokens))
        else:
            points, detail = stage.projection(texts, tokens, jobs, encoder)
            routed = Routed(*stage.route(points, np.zeros(len(texts), int), np.ones((len(texts), 1))))
        if not (compare or examples_of(self.artifacts).sets) or (index := self.index) is None:
            return routed, None
        if index.idf is not None:
            detail = HashedWords.of(tokens, index.detail.dimensions).vectors(index.idf)
        vectors = joined(points, detail if ARTIFACT in self.artifacts else None, index.detail.weight)
        return routed, vectors

    def compared(self, routed: Routed, vectors: np.ndarray, texts: Sequence[str]) -> Routed:
        """With the comparison, and with the documents that examples take."""
        index, examples = self.require_index(), examples_of(self.artifacts)
        neighbours = index.search(
            vectors, hidden=np.isin(index.digests, examples.digests) & (index.digests > 0)
        )
        closeness = index.closeness(neighbours)
        if examples.sets:
            matches = examples.pinned(
                examples.match(vectors, neighbours, MIN_SIMILARITY * index.mean_density), texts
            )
            near = np.maximum(closeness, index.closeness_to_examples(matches.similarity, matches.density))
            routed, closeness = _taken(routed, matches), np.where(matches.margins > 0, near, closeness)
        closeness[~vectors.any(axis=1)] = -np.inf
        return routed._replace(comparison=ExemplarComparison(vectors, neighbours, closeness))

    def topics(self, routed: Routed) -> tuple[np.ndarray, np.ndarray]:
        """Each text's deepest topic, and its scores from the top down.

        A topic's score is the share of all clusters at or below it, wherever edits have put them.
        """
        owner = np.array([self.owners.get(cluster, self.root) for cluster in range(routed.weights.shape[1])])
        above = [self.paths[topic] for topic in owner]
        starts = np.cumsum([0, *map(len, above)])
        flat = np.array([topic for path in above for topic in path], dtype=int)
        below = sparse.csr_array((np.ones(len(flat)), flat, starts), (len(owner), len(self.paths)))
        # Padded with the topic itself, so the last column is always the deepest score.
        width = max(map(len, self.paths)) + 1
        steps = np.array([path + [topic] * (width - len(path)) for topic, path in enumerate(self.paths)])
        topics = owner[routed.clusters]
        scores = np.empty((len(topics), width))
        for at in range(0, len(topics), ROUTED_AT_ONCE):
            rows = slice(at, at + ROUTED_AT_ONCE)
            scores[rows] = np.take_along_axis(routed.weights[rows] @ below, steps[topics[rows]], axis=1)
        return topics, scores.clip(0, 1)

    def fit(self, routed: Routed) -> np.ndarray:
        """From 0 to 1. Without an index, all that is known is whether a document has one of the terms."""
        if (index := self.index) is None or routed.comparison is None:
            return (routed.clusters > 0).astype(float)
        return index.fit(routed.comparison.closeness)


def _taken(routed: Routed, matches: Matches) -> Routed:
    rows = np.flatnonzero(matches.margins > 0)
    missing = max(0, matches.clusters.max(initial=0) + 1 - routed.weights.shape[1])
    clusters, weights = routed.clusters.copy(), np.pad(routed.weights, ((0, 0), (0, missing)))
    shares = expit(INVERSE_TEMPERATURE * matches.margins[rows])
    clusters[rows] = matches.clusters[rows]
    weights[rows] *= 1 - shares[:, None]
    weights[rows, clusters[rows]] += shares
    return Routed(clusters, weights)


def next_cluster(taxonomy: Taxonomy) -> int:
    """The first number that no stage, example or topic uses."""
    ends = [stage.first + len(stage.centroids) for stage in stages_of(taxonomy.artifacts)]
    used = [*owners(taxonomy), *(each.cluster for each in examples_of(taxonomy.artifacts).sets)]
    return max([*ends, *(cluster + 1 for cluster in used)])


@lru_cache(maxsize=1)
def _taxogen(data: bytes) -> "TermRouter":
    from taxograph.induce.topics.taxogen.routing import load_router

    return load_router({"taxogen": data})
