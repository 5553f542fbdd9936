"""A linear map from a text's terms, and perhaps its encoding, to the space in which topics lie."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from taxograph.errors import ModelError
from taxograph.terms.tokens import clean, tokenize
from taxograph.terms.vocabulary import Vocabulary
from taxograph.vectors.protocol import Encoder

if TYPE_CHECKING:
    from taxograph.vectors.encoder import TextEncoder

CUSTOM_ENCODER = "custom"  # Stands for an object, which cannot be stored with the tree.
_CHARACTERS_PER_TOKEN = 40  # Room for markup, which is removed.


@dataclass(frozen=True)
class EncoderConfig:
    """An encoder, and how much of a text it reads."""

    name: str
    quantized: bool
    tokens: int = 128
    mean_pooled: bool = False  # Whatever the model declares, as in format 1.
    model: Encoder | None = field(default=None, compare=False)

    def stored(self) -> dict[str, str | int]:
        return {name: value for name, value in vars(self).items() if name != "model"}

    def using(self, encoder: str | Encoder | None) -> "EncoderConfig":
        """With the object that it stands for, or with its model in another place."""
        if encoder is None:
            return self
        return replace(self, name=encoder) if isinstance(encoder, str) else replace(self, model=encoder)

    def load(self) -> "TextEncoder":
        from taxograph.vectors.encoder import load_encoder

        if self.model is None and self.name == CUSTOM_ENCODER:
            raise ModelError(
                "This tree was made with your own encoder or embeddings; "
                "from Python, give the same again as encoder= or embeddings="
            )
        model = self.name if self.model is None else self.model
        return load_encoder(model, quantized=self.quantized, mean_pooled=self.mean_pooled)

    def encode(self, texts: Sequence[str], jobs: int | None, *, exact: bool = False) -> np.ndarray:
        """Only `exact` vectors are independent of the other texts; the others come twice as fast."""
        starts = list(map(self.start, texts))
        return self.load().encode(starts, max_tokens=self.tokens, jobs=jobs, exact=exact)

    def start(self, text: str) -> str:
        words = clean(text[: _CHARACTERS_PER_TOKEN * self.tokens]).split(maxsplit=self.tokens)[: self.tokens]
        return " ".join(words).replace("_", " ").encode(errors="replace").decode()


def parts_matrix(keys: Sequence[str]) -> sparse.csr_array:
    """Terms by features, which begin with the terms. A phrase counts as itself and as each of its words."""
    index = {key: number for number, key in enumerate(keys)}
    parts = [
        [index.setdefault(part, len(index)) for part in dict.fromkeys([key, *key.split("_")])] for key in keys
    ]
    flat = np.array([feature for row in parts for feature in row], np.int32)
    starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), shape=(len(keys), len(index)))


def tfidf(features: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Sublinear, with rows of length one."""
    matrix = features.copy()
    matrix.sort_indices()  # One order of summing, whatever else is in the batch.
    matrix.data = (1 + np.log(matrix.data)) * idf[matrix.indices]
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows].astype(np.float32)
    return matrix


@dataclass(frozen=True, eq=False)
class Projection:
    vocabulary: Vocabulary
    idf: np.ndarray
    weights: np.ndarray  # Features by dimensions, in float16.
    encoder: EncoderConfig | None = None
    # The encoder's dimensions and a constant, by dimensions. None if it was distilled into `weights`.
    dense: np.ndarray | None = None

    def __call__(
        self, texts: Sequence[str], jobs: int | None, encoder: str | Encoder | None = None
    ) -> np.ndarray:
        """A text that says nothing known becomes zeros."""
        counts = self.vocabulary.find(tokenize(texts)).counts()
        encodings = None
        if self.encoder and self.dense is not None:
            encodings = self.encoder.using(encoder).encode(texts, jobs, exact=True)
            if encodings.shape[1] != len(self.dense) - 1:
                raise ModelError(f"This is not the encoder that made the tree; give {self.encoder.name!r}")
        return self.apply(tfidf(counts @ self._parts, self.idf), encodings, texts)

    def apply(
        self, matrix: sparse.csr_array, encodings: np.ndarray | None, texts: Sequence[str]
    ) -> np.ndarray:
        # In float64, what the size of a batch does to the last bits decides no document's topic.
        points = (matrix @ self._weights).astype(float)
        if encodings is not None and self.dense is not None:
            has_words = np.array([any(map(str.isalpha, text)) for text in texts])
            points += (encodings.astype(float) @ self.dense[:-1] + self.dense[-1]) * has_words[:, None]
        return points

    @cached_property
    def _parts(self) -> sparse.csr_array:
        return parts_matrix(self.vocabulary.keys)

    @cached_property
    def _weights(self) -> np.ndarray:
        return self.weights.astype(np.float32)
