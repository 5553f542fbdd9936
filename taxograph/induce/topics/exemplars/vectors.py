"""The vectors by which documents are compared with exemplars.

One half is a document's place among the topics. The other keeps what that leaves out, which matters for a
subject that the tree has not met: the encoder's vector, or else a random projection of all its words.
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxograph.terms.tokens import Tokens
from taxograph.vectors.table import unit

SCALE = 127  # Whole numbers multiply exactly, so that no result depends on the batch or on the processor.
IDF_BUCKETS = 2**15
STEM_LETTERS = 6  # Truncation is a fair stemmer in any language.
IDF_SMOOTHING = 3  # An unseen word is no more telling than a rare one.


class Detail(NamedTuple):
    weight: float  # The second half's share of a cosine.
    dimensions: int  # If it is hashed words.


# Two long texts share few of their words, so their cosines are small and need a finer projection.
SHORT_DETAIL, LONG_DETAIL = Detail(0.4, 256), Detail(0.8, 512)


class HashedWords(NamedTuple):
    counts: sparse.csr_array  # Documents by stems, sublinear.
    buckets: np.ndarray  # Of each stem.
    signs: np.ndarray  # Stems by dimensions.

    @classmethod
    def of(cls, tokens: Tokens, dimensions: int) -> "HashedWords":
        stems = [word.casefold()[:STEM_LETTERS] if word[:1].isalpha() else "" for word in tokens.words]
        # Sorted, so that a document's sum is taken in one order, whatever else is in the batch.
        number = {stem: n for n, stem in enumerate(sorted(set(stems)))}
        ids = np.array([number[stem] for stem in stems], np.int32)[tokens.ids]
        shape = len(tokens.starts) - 1, len(number)
        counts = sparse.csr_array((np.ones(len(ids), np.float32), ids, tokens.starts.copy()), shape)
        counts.sum_duplicates()
        counts.data = 1 + np.log(counts.data)
        digests = (blake2b(stem.encode(), digest_size=dimensions // 8).digest() for stem in number)
        data = np.frombuffer(b"".join(digests), np.uint8).reshape(len(number), -1)
        signs = np.unpackbits(data, axis=1).view(np.int8) * 2 - 1
        signs[0] = 0  # Punctuation and numbers.
        return cls(counts, data.view("<u2")[:, 0] % IDF_BUCKETS, signs)

    def idf(self) -> np.ndarray:
        """By bucket, so that no word is stored."""
        frequency, size = (
            np.bincount(self.buckets[self.counts.indices], None, IDF_BUCKETS),
            self.counts.shape[0],
        )
        return np.log((size + IDF_SMOOTHING + 1) / (frequency.clip(max=size) + IDF_SMOOTHING)).astype(
            np.float16
        )

    def vectors(self, idf: np.ndarray) -> np.ndarray:
        return self.counts @ (self.signs * idf[self.buckets, None].astype(np.float32))


def joined(
    points: np.ndarray | None, detail: np.ndarray | None, detail_weight: float = SHORT_DETAIL.weight
) -> np.ndarray:
    """int8 rows of length `SCALE`, or zeros. Either half may be absent."""
    weighted: Sequence[tuple[np.ndarray | None, float]] = (points, 1 - detail_weight), (detail, detail_weight)
    halves = [unit(half.astype(np.float32)) * weight**0.5 for half, weight in weighted if half is not None]
    return quantized(np.hstack(halves))


def quantized(vectors: np.ndarray) -> np.ndarray:
    return (unit(vectors.astype(np.float32)) * SCALE).round().astype(np.int8)


def cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left.astype(np.float32, copy=False) @ right.astype(np.float32, copy=False).T / np.float32(SCALE**2)
