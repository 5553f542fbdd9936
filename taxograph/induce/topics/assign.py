"""The one classifier that sends a document down a topic tree, when it is fitted and ever after."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from taxograph.errors import InputError, warn
from taxograph.induce.topics.adaptive.stage import stages_of
from taxograph.induce.topics.sample import MAX_CHARACTERS
from taxograph.induce.topics.tree import owners
from taxograph.model import ROOT_KEY, Corpus, Shard, Taxonomy
from taxograph.parallel import LocalRunner, Runner
from taxograph.terms.languages import UNKNOWN, other_language, primary
from taxograph.vectors.protocol import Encoder

DIGITS = 4


class Assignment(NamedTuple):
    id: str
    path: tuple[str, ...]  # Topic keys, top first. Empty for a document that says nothing known.
    labels: tuple[str, ...]
    scores: tuple[float, ...]  # The document's share in each topic of the path, from 0 to 1.


@dataclass(frozen=True, eq=False)
class Router:
    """What a worker needs of a taxonomy. Topics are numbered in the taxonomy's order."""

    artifacts: Mapping[str, bytes]
    owners: dict[int, int]  # By cluster.
    paths: list[list[int]]
    root: int
    jobs: int | None = None
    encoder: str | Encoder | None = None  # In place of the one that the artifacts name.

    @classmethod
    def of(
        cls, taxonomy: Taxonomy, jobs: int | None = None, encoder: str | Encoder | None = None
    ) -> "Router":
        if not taxonomy.topics:
            raise InputError("This is an is-a taxonomy, which holds terms; for topics below it, use --under")
        if not taxonomy.artifacts:
            raise InputError("This tree was not induced from documents; fit it to some with topics --under")
        number = {topic.key: n for n, topic in enumerate(taxonomy.topics)}
        paths = [[number[key] for key in taxonomy.path(topic.key)] for topic in taxonomy.topics]
        clusters = {cluster: number[key] for cluster, key in owners(taxonomy).items()}
        return cls(dict(taxonomy.artifacts), clusters, paths, number[ROOT_KEY], jobs, encoder)

    def runner(self, usual: Runner) -> Runner:
        """The caller's own encoder stays in this process: it may be large, or on a GPU."""
        return usual if isinstance(self.encoder, str | None) else LocalRunner(1)

    def classify(self, texts: Sequence[str], *, threads: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Each text's cluster, and its share in every cluster."""
        texts = [text[:MAX_CHARACTERS] for text in texts]
        with threadpool_limits(1):
            clusters, weights = np.zeros(len(texts), int), np.ones((len(texts), 1))
            if "taxogen" in self.artifacts:
                clusters, weights = _taxogen(self.artifacts["taxogen"])(texts)
            for stage in stages_of(self.artifacts):
                points = stage.points(texts, clusters, self.jobs if threads else 1, self.encoder)
                clusters, weights = stage.route(points, clusters, weights)
        return clusters, weights

    def topics(self, clusters: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each text's deepest topic, and its scores from the top down.

        A topic's score is the share of all clusters at or below it, wherever edits have put them.
        """
        owner = np.array([self.owners.get(cluster, self.root) for cluster in range(weights.shape[1])])
        above = [self.paths[topic] for topic in owner]
        starts = np.cumsum([0, *map(len, above)])
        flat = np.array([topic for path in above for topic in path], dtype=int)
        totals = weights @ sparse.csr_array((np.ones(len(flat)), flat, starts), (len(owner), len(self.paths)))
        # Padded with the topic itself, so the last column is always the deepest score.
        width = max(map(len, self.paths)) + 1
        steps = np.array([path + [topic] * (width - len(path)) for topic, path in enumerate(self.paths)])
        return owner[clusters], np.take_along_axis(totals, steps[owner[clusters]], axis=1).clip(0, 1)


@lru_cache(maxsize=1)
def _taxogen(data: bytes) -> Any:
    from taxograph.induce.topics.taxogen.routing import load_router

    return load_router({"taxogen": data})


def assignments(taxonomy: Taxonomy, corpus: Corpus, runner: Runner, router: Router) -> Iterator[Assignment]:
    keys = [tuple(taxonomy.topics[n].key for n in path) for path in router.paths]
    labels = [tuple(taxonomy.topics[n].name for n in path) for path in router.paths]
    is_english = primary(taxonomy.provenance.language) == "en"
    for names, other, topics, scores in router.runner(runner).map(
        _assign_shard, corpus.shards(), router, is_english
    ):
        if other:
            warn(f"{describe_language(*other)}, which an English tree sorts poorly; induce a tree from them")
        for name, topic, row in zip(names, topics.tolist(), scores.round(DIGITS).tolist(), strict=True):
            yield Assignment(name, keys[topic], labels[topic], tuple(row[: len(keys[topic])]))


def _assign_shard(shard: Shard, router: Router, is_english: bool) -> tuple[Any, ...]:
    records = shard.read()
    texts, is_first = [record.text for record in records], shard.number == 0
    other = other_language(texts) if is_english and is_first else None
    # The first shard may be the only one, and then it has all the cores to itself.
    return [record.id for record in records], other, *router.topics(*router.classify(texts, threads=is_first))


def describe_language(language: str, share: float) -> str:
    named = "another language" if language == UNKNOWN else f"the language {language!r}"
    return f"About {share:.0%} of the documents seem to be in {named}"
