"""The caller's own document vectors, in the place of an encoder."""

from typing import Any

import numpy as np

from taxograph.errors import InputError, plural
from taxograph.induce.topics.sample import MAX_CHARACTERS, fingerprints
from taxograph.model import Corpus


class GivenEmbeddings:
    """An `Encoder` that looks texts up. Documents with the same text share the first one's vector."""

    def __init__(self, corpus: Corpus, embeddings: Any) -> None:
        try:
            self._matrix = np.asarray(embeddings, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise InputError("embeddings must be a matrix of numbers, with one row a document") from error
        hashes = fingerprints(record.text[:MAX_CHARACTERS] for record in corpus)
        if self._matrix.ndim != 2 or len(self._matrix) != len(hashes) or not self._matrix.size:
            raise InputError(
                f"embeddings has the shape {self._matrix.shape} for {plural(len(hashes), 'document')}; "
                "give one row a document, in the same order"
            )
        if not (is_finite := np.isfinite(self._matrix).all(axis=1)).all():
            raise InputError(f"The embedding of document {is_finite.argmin() + 1:,} is not finite; mend it")
        self._hashes, self._rows = np.unique(hashes, return_index=True)

    def encode(self, texts: list[str], /) -> np.ndarray:
        hashes = fingerprints(texts)
        at = np.searchsorted(self._hashes, hashes).clip(max=len(self._hashes) - 1)
        if (self._hashes[at] != hashes).any():
            raise InputError(
                "embeddings= holds only the documents' vectors; to encode other text, give encoder="
            )
        return self._matrix[self._rows[at]]
