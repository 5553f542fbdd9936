"""Builds a new tree's exemplar index, and calibrates it on documents that the classifier has not seen."""

from collections.abc import Iterable

import numpy as np

from taxograph import progress
from taxograph.induce.topics.adaptive.space import HELD_OUT, Space
from taxograph.induce.topics.exemplars.index import MAX_EXEMPLARS, ExemplarIndex
from taxograph.induce.topics.exemplars.vectors import HashedWords, joined
from taxograph.induce.topics.sample import Sample
from taxograph.model import text_digest
from taxograph.terms.tokens import Tokens, tokenize

FOLDS = 5


def digests(texts: Iterable[str]) -> np.ndarray:
    return np.array([int(text_digest(text), 16) for text in texts], np.uint64)


def index_of_space(space: Space, sample: Sample, leaves: np.ndarray, jobs: int | None) -> ExemplarIndex:
    """`leaves` are the clusters of the sample's documents.

    The classifier draws the documents that it was fitted to towards their neighbours. Calibrated on those,
    the index would flag several times too many of the next.
    """
    size, count = len(space.texts), min(MAX_EXEMPLARS, space.trained)
    is_held_out = space.trained < size
    rows = np.concatenate([np.arange(count), np.arange(space.trained, size)[:HELD_OUT]])
    with progress.stage("indexing"):
        if space.projection.dense is None:
            words = HashedWords.of(_subset(space.tokens, rows))
            idf = words.idf()
            detail = words.vectors(idf)
        else:
            idf, detail = None, space.encodings[rows]
        vectors = joined(space.points[rows], detail)
        index = ExemplarIndex.of(vectors[:count], digests(sample.sources[:count]), leaves[:count], idf)
        if is_held_out and len(rows) - count == HELD_OUT:
            return index.calibrated(index.closeness(index.search(vectors[count:])))
        closeness = []
        for fold in range(min(FOLDS, count, -(-HELD_OUT * FOLDS // count))):
            tested = np.arange(fold, count, FOLDS)[:HELD_OUT]
            points = space.points_without(tested, jobs)
            closeness.append(index.closeness(index.search(joined(points, detail[tested]), tested)))
    return index.calibrated(np.concatenate(closeness))


def index_of_words(texts: list[str], leaves: np.ndarray) -> ExemplarIndex:
    """For a tree whose classifier has no space of its own."""
    words = HashedWords.of(tokenize(texts))
    idf = words.idf()
    return ExemplarIndex.of(joined(None, words.vectors(idf)), digests(texts), leaves, idf)


def _subset(tokens: Tokens, rows: np.ndarray) -> Tokens:
    parts = [tokens.ids[tokens.starts[row] : tokens.starts[row + 1]] for row in rows.tolist()]
    used, ids = np.unique(np.concatenate(parts), return_inverse=True)
    return Tokens([tokens.words[n] for n in used.tolist()], ids, np.cumsum([0, *map(len, parts)]))
