"""English headings with their vectors and broader headings. `scripts/build_headings.py` writes the file."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from taxograph.errors import ModelError
from taxograph.induce.naming.words import heading_key

FILE = Path(__file__).parent / "data" / "headings.npz"
TRANSLATIONS = FILE.with_name("translations.json.gz")
ATTRIBUTES = ("descendants", "sources", "subject_sources", "parent_sources", "word_rarity")
PROBED = ("descendants", "subject_sources")  # Attributes that are also predicted, for names that lack them.
# Components are rounded to this step, which moves a cosine by about .005 and compresses to four bits.
QUANTIZATION_STEP = 0.016


@dataclass(frozen=True, eq=False)
class HeadingVocabulary:
    names: Sequence[str]
    keys: Sequence[str]
    vectors: np.ndarray  # Of the names, by the default encoder.
    centroids: np.ndarray  # Of the terms under each heading; its own vector where there are none.
    ancestors: sparse.csr_array  # Headings by broader headings: 1 for a parent, less further up.
    attributes: np.ndarray  # Headings by `ATTRIBUTES`.
    probes: np.ndarray  # For each of `PROBED`, the weights of a linear regression on a name's vector.
    language: str = "en"

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @cached_property
    def blends(self) -> np.ndarray:
        """Half way between each name and its centroid."""
        return _normalised(self.vectors + self.centroids)

    def row(self, name: str) -> int:
        """-1 if it is no heading."""
        return self._rows.get(heading_key(name), -1)

    def above(self, row: int) -> dict[int, float]:
        span = slice(*self.ancestors.indptr[row : row + 2])
        return dict(
            zip(self.ancestors.indices[span].tolist(), self.ancestors.data[span].tolist(), strict=True)
        )

    def translated(self, language: str) -> "HeadingVocabulary":
        """The headings that have a name in this language, if any has. Their vectors stay the English ones."""
        if not (names := _translations().get(language)):
            return self
        rows = [row for row, key in enumerate(self.keys) if key in names]
        labels = [names[self.keys[row]] for row in rows]
        return HeadingVocabulary(
            labels,
            list(map(heading_key, labels)),
            self.vectors[rows],
            self.centroids[rows],
            self.ancestors[rows][:, rows],
            self.attributes[rows],
            self.probes,
            language,
        )

    def save(self, path: Path) -> None:
        has_centroid = (self.vectors != self.centroids).any(axis=1)
        np.savez_compressed(
            path,
            names=_bytes(self.names),
            keys=_bytes(self.keys),
            vectors=_quantized(self.vectors),
            has_centroid=has_centroid,
            centroids=_quantized(self.centroids[has_centroid]),
            ancestor_counts=np.diff(self.ancestors.indptr).astype(np.uint16),
            ancestor_rows=self.ancestors.indices.astype(np.uint16),
            ancestor_weights=self.ancestors.data.astype(np.float16),
            attribute_names=_bytes(ATTRIBUTES),
            probes=self.probes,
            attributes=self.attributes.astype(np.float16),
        )


@cache
def _translations() -> dict[str, dict[str, str]]:
    return json.loads(gzip.decompress(TRANSLATIONS.read_bytes()))


def _bytes(lines: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _lines(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")


def _normalised(vectors: np.ndarray) -> np.ndarray:
    """In place, which for the whole vocabulary is several times as fast as `unit`."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return vectors


def _quantized(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors / QUANTIZATION_STEP).astype(np.int8)


@cache
def load_vocabulary(path: Path = FILE) -> HeadingVocabulary:
    with np.load(path) as arrays:
        if tuple(_lines(arrays["attribute_names"])) != ATTRIBUTES:
            raise ModelError(
                f"{path.name} has other attributes than this code; run scripts/build_headings.py"
            )
        vectors = _normalised(arrays["vectors"].astype(np.float32))
        centroids = vectors.copy()
        centroids[arrays["has_centroid"]] = _normalised(arrays["centroids"].astype(np.float32))
        starts = np.concatenate([[0], np.cumsum(arrays["ancestor_counts"], dtype=np.int32)])
        links = (
            arrays["ancestor_weights"].astype(np.float32),
            arrays["ancestor_rows"].astype(np.int32),
            starts,
        )
        return HeadingVocabulary(
            _lines(arrays["names"]),
            _lines(arrays["keys"]),
            vectors,
            centroids,
            sparse.csr_array(links, shape=(len(vectors),) * 2),
            arrays["attributes"].astype(np.float32),
            arrays["probes"],
        )
