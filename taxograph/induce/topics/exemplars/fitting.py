"""Builds a new tree's exemplar index, and calibrates it on documents that the classifier has not seen."""

from collections.abc import Iterable

import numpy as np

from taxograph.induce.topics.adaptive.budget import are_short
from taxograph.induce.topics.adaptive.space import HELD_OUT, Space
from taxograph.induce.topics.exemplars.index import MAX_EXEMPLARS, ExemplarIndex
from taxograph.induce.topics.exemplars.vectors import LONG_DETAIL, SHORT_DETAIL, Detail, HashedWords, joined
from taxograph.induce.topics.sample import Sample
from taxograph.model import text_digest
from taxograph.terms.tokens import tokenize

FOLDS = 5
MAX_LONG = 6000  # Exemplars of long texts, whose vectors are wider.


def digests(texts: Iterable[str]) -> np.ndarray:
    return np.array([int(text_digest(text), 16) for text in texts], np.uint64)


def index_of_space(space: Space, sample: Sample, leaves: np.ndarray, jobs: int | None) -> ExemplarIndex:
    """`leaves` are the topics of the sample's documents.

    The classifier draws the documents that it was fitted to towards their neighbours. Calibrated on those,
    the index would flag several times too many of the next.
    """
    kind = SHORT_DETAIL if space.projection.dense is not None else _detail_for(space.texts)
    size, count = len(space.texts), min(MAX_EXEMPLARS if kind is SHORT_DETAIL else MAX_LONG, space.trained)
    is_held_out = space.trained < size
    rows = np.concatenate([np.arange(count), np.arange(space.trained, size)[:HELD_OUT]])
    if space.projection.dense is None:
        words = HashedWords.of(space.tokens.subset(rows), kind.dimensions)
        idf = words.idf()
        detail = words.vectors(idf)
    else:
        idf, detail = None, space.encodings[rows]
    vectors = joined(space.points[rows], detail, kind.weight)
    index = ExemplarIndex.of(
        vectors[:count], digests(sample.sources[:count]), leaves[:count], idf, kind, space.points.shape[1]
    )
    if is_held_out and len(rows) - count == HELD_OUT:
        return index.calibrated(index.closeness(index.search(vectors[count:])))
    closeness = []
    for fold in range(min(FOLDS, count, -(-HELD_OUT * FOLDS // count))):
        tested = np.arange(fold, count, FOLDS)[:HELD_OUT]
        points = space.points_without(tested, jobs)
        closeness.append(index.closeness(index.search(joined(points, detail[tested], kind.weight), tested)))
    return index.calibrated(np.concatenate(closeness))


def index_of_words(texts: list[str], leaves: np.ndarray) -> ExemplarIndex:
    """For a tree whose classifier has no space of its own."""
    kind = _detail_for(texts)
    words = HashedWords.of(tokenize(texts), kind.dimensions)
    idf = words.idf()
    return ExemplarIndex.of(joined(None, words.vectors(idf)), digests(texts), leaves, idf, kind, 0)


def _detail_for(texts: list[str]) -> Detail:
    return SHORT_DETAIL if are_short(texts) else LONG_DETAIL
