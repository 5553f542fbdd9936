"""Brings any encoder's vectors into the space of the heading vocabulary, where the scorer was trained."""

from collections.abc import Callable, Sequence

import numpy as np

from taxograph.induce.naming.vocabulary import ATTRIBUTES, HeadingVocabulary
from taxograph.vectors.table import unit

Encode = Callable[[Sequence[str]], np.ndarray]

ANCHORS = 1200  # Headings that another encoder reads, to learn the map: about 4,000 tokens.
PROBES = 4
SAME_ENCODER = 0.9  # The cosine between a probe's stored and fresh vectors; int8 weights give about .97.


def remembering(encode: Encode) -> Encode:
    """Encodes each text once, for callers that read the same names in several steps."""
    known: dict[str, np.ndarray] = {}

    def remembered(texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts])

    return remembered


def _anchors(vocabulary: HeadingVocabulary, count: int) -> tuple[list[str], np.ndarray]:
    """The headings that most sources have, and their vectors."""
    rows = np.argsort(-vocabulary.attributes[:, ATTRIBUTES.index("sources")], kind="stable")[:count]
    return [vocabulary.names[row] for row in rows], vocabulary.vectors[rows]


def is_default_encoder(encode: Encode, vocabulary: HeadingVocabulary) -> bool:
    """Told by its vectors, so that it is recognised in a folder or inside a user's object too."""
    names, stored = _anchors(vocabulary, PROBES)
    fresh = encode(names)
    return bool(fresh.shape == stored.shape and (fresh * stored).sum(axis=1).min() > SAME_ENCODER)


class EncoderAlignment:
    """An orthogonal Procrustes map, or none for the default encoder."""

    def __init__(self, encode: Encode, vocabulary: HeadingVocabulary) -> None:
        self._encode, self.is_identity = encode, is_default_encoder(encode, vocabulary)
        if not self.is_identity:
            names, target = _anchors(vocabulary, ANCHORS)
            source = encode(names)
            self._means = source.mean(axis=0), target.mean(axis=0)
            source, target = source - self._means[0], target - self._means[1]
            left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
            self._map = left @ right * (np.linalg.norm(target) / (np.linalg.norm(source) or 1))

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        if self.is_identity:
            return vectors
        return unit((vectors - self._means[0]) @ self._map + self._means[1]).astype(np.float32)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return self(self._encode(texts))
