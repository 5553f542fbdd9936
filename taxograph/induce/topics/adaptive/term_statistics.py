"""What the sample says about each term: where it occurs, and whether it can describe a topic."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from taxograph.induce.topics.adaptive.space import Space
from taxograph.terms.languages import lemmatizer, primary


class TermStatistics:
    def __init__(self, space: Space) -> None:
        self.space, self.language = space, primary(space.language)
        self.keys, self.names = space.projection.vocabulary.keys, space.projection.vocabulary.names
        self._key = space.projection.vocabulary.key
        self.is_term = np.arange(len(self.keys)) < space.terms
        self.is_noun = space.is_noun
        self.presence = _binary(space.counts)
        self._terms = {key: term for term, key in enumerate(self.keys)}
        self.words = np.array([len(name.split()) for name in self.names])
        self._lemma: Callable[[str], str] = cache(lemmatizer(self.language))

    def term(self, name: str) -> int:
        """The term of this name in any inflection, or -1."""
        return self._terms.get("_".join(map(self._key, name.split())), -1)

    def document_frequency(self, rows: np.ndarray) -> np.ndarray:
        """How many of these documents hold each term."""
        return np.bincount(self.presence[rows].indices, minlength=len(self.keys))

    @cached_property
    def columns(self) -> sparse.csc_array:
        return self.presence.tocsc()

    def stems(self, name: str) -> frozenset[str]:
        """What "clustering", "clusters" and "cluster" share."""
        return frozenset(
            self._lemma(self._key(word)) for word in name.replace("-", " ").split() if word != "and"
        )


def _binary(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(matrix.nnz, np.float32), matrix.indices, matrix.indptr), matrix.shape)
