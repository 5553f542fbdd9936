"""Brings terms of other languages into the default encoder's space, where the projection works."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import orthogonal_procrustes

from taxograph.induce.hypernyms.ranker.neighbours import blocks
from taxograph.vectors.table import unit


class SpaceMap(NamedTuple):
    """An orthogonal Procrustes map from the multilingual encoder's space to the default encoder's."""

    rotation: np.ndarray
    offset: np.ndarray

    @classmethod
    def fit(cls, source: np.ndarray, target: np.ndarray) -> "SpaceMap":
        a, b = source - source.mean(axis=0), target - target.mean(axis=0)
        rotation = orthogonal_procrustes(a, b)[0] * (np.linalg.norm(b) / np.linalg.norm(a))
        return cls(rotation, target.mean(axis=0) - source.mean(axis=0) @ rotation)

    def blend(self, multilingual: np.ndarray, cognates: np.ndarray) -> np.ndarray:
        """The one knows everyday words and the other technical ones; their mean beats both. In place."""
        for rows in blocks(len(cognates)):
            cognates[rows] = unit(cognates[rows] + unit(multilingual[rows] @ self.rotation + self.offset))
        return cognates
