"""Sorts terms under the headings that the user gives."""

import numpy as np
from scipy.special import softmax

from taxograph.induce.hypernyms.headings.grouping import in_context
from taxograph.vectors.table import unit

MIN_COSINE = 0.25  # A term further than this from every heading is left for invented ones.
TEMPERATURE = 0.05
BLOCK = 2000


def assign_to_headings(terms: np.ndarray, headings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each term's heading, or -1, and a score from 0 to 1."""
    chosen, scores = [], []
    for block in np.array_split(terms, len(terms) // BLOCK + 1):
        cosines = unit(in_context(block)) @ headings.T
        chosen.append(np.where(cosines.max(axis=1) >= MIN_COSINE, cosines.argmax(axis=1), -1))
        scores.append(softmax(cosines / TEMPERATURE, axis=1).max(axis=1).round(3))
    return np.concatenate(chosen), np.concatenate(scores)
