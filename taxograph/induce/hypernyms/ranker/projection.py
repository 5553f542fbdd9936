"""Projection learning: maps a term's vector to where its hypernym's would lie."""

from typing import NamedTuple

import numpy as np

INVERSE_TEMPERATURE = 12  # Turns cosines into logits.
GENERALITY_SCALE = 3  # Lets both outputs learn at one rate.


class Projection(NamedTuple):
    hidden: np.ndarray  # With its bias as the last row.
    shift: np.ndarray
    general: np.ndarray
    keep: np.ndarray  # How much of the term's own vector stays.

    def features(self, vectors: np.ndarray) -> np.ndarray:
        return np.maximum(vectors @ self.hidden[:-1] + self.hidden[-1], 0)

    def apply(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`projected[i] @ vectors[j] + generality[j]` is the log odds that term j is term i's hypernym."""
        features = self.features(vectors)
        projected = INVERSE_TEMPERATURE * (self.keep * vectors + features @ self.shift)
        return projected, GENERALITY_SCALE * features @ self.general
