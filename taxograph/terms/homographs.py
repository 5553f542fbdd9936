"""Chooses among terms that share a label, by what else their document says."""

from collections.abc import Mapping, Sequence

import numpy as np

from taxograph.terms.chunks import WordTable
from taxograph.terms.labels import SearchLabel
from taxograph.terms.ragged import RaggedArray, pack
from taxograph.terms.tokens import Tokens


class Disambiguator:
    def __init__(self, labels: Sequence[SearchLabel], parents: Mapping[int, Sequence[int]]) -> None:
        """Labels are passed to the methods by their places in `labels`, and documents by number."""
        numbers: dict[str, int] = {}
        self._qualifiers = RaggedArray(
            [numbers.setdefault(word, len(numbers) + 1) for word in label.qualifier.split()]
            for label in labels
        )
        self._qualifier_words = WordTable(lambda word: numbers.get(word.lower(), 0)) if numbers else None
        terms: dict[int, int] = {}  # Numbered afresh, since an id may not fit in 32 bits.
        self._lineages = RaggedArray(
            [terms.setdefault(term, len(terms)) for term in _lineage(label.term, parents)] for label in labels
        )

    def support(
        self,
        documents: np.ndarray,
        labels: np.ndarray,
        certain: tuple[np.ndarray, np.ndarray],
        tokens: Tokens,
    ) -> np.ndarray:
        """For each label in its document: the relatives that it shares with the terms found for certain, plus
        one if a word of its qualifier is there. `certain` is documents and labels, one for each term."""
        relatives, sizes = self._lineages.take(certain[1])
        shared = _occurrences(
            documents, labels, self._lineages, pack(np.repeat(certain[0], sizes), relatives)
        )
        if self._qualifier_words is None:
            return shared
        places = np.flatnonzero(words := self._qualifier_words.take(tokens.words, tokens.ids))
        qualifying = pack(np.searchsorted(tokens.starts, places, "right") - 1, words[places])
        return shared + (_occurrences(documents, labels, self._qualifiers, qualifying) > 0)


def sole_best(support: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whether each candidate is the best of its group, with no tie. The groups are consecutive."""
    firsts = np.cumsum(sizes) - sizes
    is_best = support == np.repeat(np.maximum.reduceat(support, firsts), sizes)
    return is_best & np.repeat(np.add.reduceat(is_best.astype(int), firsts) == 1, sizes)


def _lineage(term: int, parents: Mapping[int, Sequence[int]]) -> set[int]:
    """The term, its parents and its grandparents."""
    found = {term}
    for parent in parents.get(term, ()):
        found.add(parent)
        found.update(parents.get(parent, ()))
    return found


def _occurrences(
    documents: np.ndarray, labels: np.ndarray, rows: RaggedArray, seen: np.ndarray
) -> np.ndarray:
    """How often the values of each label's row are in `seen`, which pairs documents with values."""
    values, sizes = rows.take(labels)
    wanted, seen = pack(np.repeat(documents, sizes), values), np.sort(seen)
    counts = np.searchsorted(seen, wanted, "right") - np.searchsorted(seen, wanted)
    return np.bincount(np.repeat(np.arange(len(labels)), sizes), counts, len(labels))
