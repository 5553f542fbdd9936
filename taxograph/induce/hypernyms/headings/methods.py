"""Two ways to sort the same terms under the user's headings, and to invent others."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from taxograph.induce.hypernyms.headings.given import assign_to_headings
from taxograph.induce.hypernyms.headings.naming import Heading, HeadingContext, invent_headings, renamed
from taxograph.induce.hypernyms.headings.options import HeadingOptions, ShortListModels
from taxograph.induce.hypernyms.headings.placement import TermPlacement
from taxograph.induce.hypernyms.headings.search import HeadingSearch
from taxograph.induce.naming.protocol import Name


class ByEncoder:
    """For any language, encoder and length of list."""

    def __init__(self, terms: Sequence[str], vectors: np.ndarray, context: HeadingContext) -> None:
        self._terms, self._vectors, self._context = terms, vectors, context

    def assign(self, headings: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each term's heading, or -1, and a score from 0 to 1."""
        return assign_to_headings(self._terms, self._vectors, headings, self._context)

    def invent(self, rows: np.ndarray, above: str | None, taken: Sequence[str]) -> Heading:
        """Headings for these of the terms, under one that stands for `above`."""
        vectors = self._vectors[rows] if len(rows) < len(self._terms) else self._vectors
        top = invent_headings([self._terms[row] for row in rows], vectors, above, taken, self._context)
        for heading in top.walk():
            heading.terms[:] = rows[heading.terms].tolist()
        return top


class ByPrompts:
    """For a short English list, with a language model that knows what the terms are."""

    def __init__(self, terms: Sequence[str], models: ShortListModels, context: HeadingContext) -> None:
        self._options = HeadingOptions(terms, models, context.seed)
        self._placement = TermPlacement(self._options)
        self._context = context._replace(encode=self._options.encode_small)

    def assign(self, headings: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        shares = softmax(np.pad(self._placement.fits(headings), ((0, 0), (1, 0))), axis=1)  # First, for none.
        return shares.argmax(axis=1) - 1, shares.max(axis=1).round(3)

    def invent(self, rows: np.ndarray, above: str | None, taken: Sequence[str]) -> Heading:
        top = HeadingSearch(self._options, self._placement, taken).run(rows)._replace(name=Name(above or ""))
        if self._context.namer is None or not top.children:
            return top
        return renamed(top, self._options.terms, self._options.small, taken, self._context)
