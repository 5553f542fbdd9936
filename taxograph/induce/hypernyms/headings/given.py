"""Sorts terms under the headings that the user gives."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from taxograph.induce.hypernyms.headings.grouping import TermKinds, families_of, in_context
from taxograph.induce.hypernyms.headings.naming import HeadingContext
from taxograph.induce.naming.alignment import is_default_encoder
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.induce.naming.words import EXAMPLES, as_examples
from taxograph.vectors.table import unit

MIN_COSINE = 0.3  # A term further than this from its heading is left for invented ones.
HUBNESS = 0.5  # The share of a heading's mean cosine that is taken off: "Dairy" is near to all groceries.
TEMPERATURE = 0.05
BLOCK = 2000


def assign_to_headings(
    terms: Sequence[str], vectors: np.ndarray, headings: Sequence[str], context: HeadingContext
) -> tuple[np.ndarray, np.ndarray]:
    """Each term's heading, or -1, and a score from 0 to 1. A term's family and its kind have a say."""
    vocabulary = load_vocabulary()
    is_default = context.language == "en" and is_default_encoder(context.encode, vocabulary)
    kinds = TermKinds.for_list(vocabulary if is_default else None, len(terms))
    points = np.concatenate([in_context(part) for part in np.array_split(vectors, len(terms) // BLOCK + 1)])
    if kinds:
        points += kinds(points)
    families = families_of(vectors, kinds, context.seed)
    examples = [as_examples([terms[row] for row in f.rows[:EXAMPLES]], context.language) for f in families]
    for family, read_together in zip(families, context.encode(examples), strict=True):
        points[family.rows] += unit(unit(vectors[family.rows].mean(axis=0)) + read_together)
    cosines = unit(points) @ context.encode(headings).T
    relative = cosines - HUBNESS * cosines.mean(axis=0)
    best = relative.argmax(axis=1)
    is_near = cosines[np.arange(len(terms)), best] >= MIN_COSINE
    return np.where(is_near, best, -1), softmax(relative / TEMPERATURE, axis=1).max(axis=1).round(3)
