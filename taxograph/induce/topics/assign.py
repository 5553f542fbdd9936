"""A path and a fit for each document of a corpus, as it is read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taxograph.errors import some, warn
from taxograph.induce.topics.adaptive.stage import encoder_of
from taxograph.induce.topics.router import Router
from taxograph.model import Corpus, Shard, Taxonomy
from taxograph.model.garbage import without_collection
from taxograph.parallel import Runner
from taxograph.terms.identification import language_shares
from taxograph.terms.languages import primary
from taxograph.vectors.hub import DEFAULT_ENCODER

DIGITS = 4
MIN_FIT = 0.5
MIN_CHARACTERS = 200  # A few words are too little to tell their language.


class Assignment(NamedTuple):
    id: str
    path: tuple[str, ...]  # Topic keys, top first. Empty for a document that says nothing known.
    labels: tuple[str, ...]
    scores: tuple[float, ...]  # The document's share in each topic of the path, from 0 to 1.
    fit: float  # How like the tree's own documents it is, from 0 to 1.
    fits: bool  # Whether `fit` is at least a half.


class _AssignedShard(NamedTuple):
    names: list[str]
    languages: dict[str, float]
    topics: np.ndarray
    scores: np.ndarray
    fit: np.ndarray


def assignments(taxonomy: Taxonomy, corpus: Corpus, runner: Runner, router: Router) -> Iterator[Assignment]:
    keys = [tuple(taxonomy.topics[n].key for n in path) for path in router.paths]
    labels = [tuple(taxonomy.topics[n].name for n in path) for path in router.paths]
    for part in router.runner(runner).map(_assign_shard, corpus.shards(), router, is_english_only(taxonomy)):
        warn_of_other_language(part.languages)
        columns = part.topics.tolist(), part.scores.round(DIGITS).tolist(), part.fit.round(DIGITS).tolist()
        for name, topic, scores, fit in zip(part.names, *columns, strict=True):
            path = keys[topic]
            yield Assignment(name, path, labels[topic], tuple(scores[: len(path)]), fit, fit >= MIN_FIT)


@without_collection()
def _assign_shard(shard: Shard, router: Router, check_language: bool) -> _AssignedShard:
    records = shard.read()
    texts, is_first = [record.text for record in records], shard.number == 0
    is_checked = check_language and is_first and sum(map(len, texts)) >= MIN_CHARACTERS
    # The first shard may be the only one, and then it has all the cores to itself.
    routed = router.classify(texts, threads=is_first, compare=True)
    names, languages = [record.id for record in records], language_shares(texts) if is_checked else {}
    return _AssignedShard(names, languages, *router.topics(routed), router.fit(routed).astype(float))


def is_english_only(taxonomy: Taxonomy) -> bool:
    encoder = encoder_of(taxonomy.artifacts)
    return primary(taxonomy.provenance.language) == "en" and (not encoder or encoder.name == DEFAULT_ENCODER)


def warn_of_other_language(shares: dict[str, float]) -> None:
    if others := some(language for language in shares if language != "en"):
        warn(
            f"About {1 - shares.get('en', 0):.0%} of the documents seem to be in {others}, "
            "which an English tree sorts poorly; induce a tree from all the documents together"
        )
