"""The main signals behind each ranked parent, in plain words."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.neighbours import blocks
from taxograph.induce.hypernyms.ranker.sparse import gather, row_products

EXPLAINED = 5  # Parents a term: the one chosen, its runners-up, and one to spare.
MIN_SIGNAL = 0.05
NEIGHBOURS = 8  # So near a term is worth naming as similar.
MIN_PLACED = 0.3  # With a lower score, a term may well not end up under its best parent.
CLOSE, RELATED = 0.55, 0.3  # Cosines, for the wording only.

# For each kind of evidence, the first feature that is set gives the words.
_REASONS = (
    {"definition": "its definition mentions the parent"},
    {
        "head": "the parent is the head of its name",
        "head of part": "the head of its name is one of the things that the parent names",
        "suffix": "its name ends in the parent's",
        "inside": "its name contains the parent's",
        "same head": "its name has the same head as the parent's",
        "parent's stems": "its name shares a word or stem with the parent's",
    },
    {
        "hypernym": "WordNet has it directly under the parent",
        "ancestor": "WordNet has it under the parent",
        "head's ancestor": "WordNet has the head of its name under the parent",
        "holonym": "WordNet has it as a part of the parent, or in its field",
        "gloss": "WordNet's definition of it or its head mentions the parent",
    },
)
_WORDS = [["", *kind.values()] for kind in _REASONS]


class EdgeEvidence:
    """Kept as a few numbers a pair, and put into words only for the pairs that are asked about."""

    def __init__(
        self,
        context: FeatureContext,
        names: Sequence[str],
        parents: np.ndarray,
        scores: np.ndarray,
        known: Sequence[tuple[int, int]],
    ) -> None:
        """`parents` has each term's candidates, best first."""
        placed = np.where(scores[:, 0] >= MIN_PLACED, parents[:, 0], -2)
        for child, parent in known:
            placed[child] = parent
        parts = context.mapper(
            lambda rows: _signals(context, rows, parents[rows, :EXPLAINED], placed), blocks(context.size)
        )
        self._names, self._signals = names, np.concatenate(list(parts))

    def __call__(self, child: int, place: int) -> tuple[str, ...]:
        if place >= EXPLAINED:
            return ()
        *reasons, sibling, hundredths = self._signals[child, place].tolist()
        said = [words[reason] for words, reason in zip(_WORDS, reasons, strict=True) if reason]
        if sibling >= 0:
            said.append(f"the similar term {self._names[sibling]!r} hangs there too")
        return (*said, _closeness(hundredths))


@cache
def _closeness(hundredths: int) -> str:
    cosine = hundredths / 100
    closeness = "close" if cosine > CLOSE else "related" if cosine > RELATED else "far apart"
    return f"the two are {closeness} in meaning (cosine {cosine:.2f})"


def _signals(
    context: FeatureContext, rows: np.ndarray, shortlist: np.ndarray, placed: np.ndarray
) -> np.ndarray:
    """For each pair: a reason of each kind, a similar term with that parent or -1, and the cosine."""
    lexical, space = context.lexical, context.embeddings

    def is_set(name: str) -> np.ndarray:
        if name in lexical.links:
            return gather(lexical.links[name], rows, shortlist) > MIN_SIGNAL
        return row_products(*lexical.overlaps[name], rows, shortlist) > MIN_SIGNAL

    reasons = [np.select(list(map(is_set, kind)), range(1, len(kind) + 1)) for kind in _REASONS]
    neighbours = space.neighbours[rows, :NEIGHBOURS]
    beside = np.where(neighbours >= 0, placed[neighbours], -2)[:, None] == shortlist[..., None]
    siblings = np.where(beside.any(axis=2), np.take_along_axis(neighbours, beside.argmax(axis=2), 1), -1)
    cosine = space.cosine(rows, shortlist)
    return np.stack([*reasons, siblings, np.round(100 * cosine)], axis=2).astype(np.int32)
