"""Which heading each term of a short English list belongs under."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from taxograph.induce.hypernyms.headings.grouping import HEADING_WEIGHT, TermKinds, in_context
from taxograph.induce.hypernyms.headings.options import FLOOR, HeadingOptions
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.vectors.table import unit

VIEW_WEIGHTS = 1.0, 0.7, 0.6  # The language model's states, the large encoder, the small one with kinds.
# Log odds, from a multinomial regression on the natural groups of `scripts/data/term_lists`.
JOINED, LARGE, SMALL = 6.9, 2.1, 1.7  # Of a term's cosine to a heading, in the joined space and by encoder.
WHOLE_LIST = 4.6  # Of the mean cosines, which the joined space leaves out.
WORD = 0.5  # Of the log probability of the heading's first word after the term.
MEMBERS = 6.0  # Of the mean cosine to the heading's other terms.
BIAS = 0.5  # Raised by one, since a user's headings mostly leave few terms out.

_ENUMERATION = re.compile(r"(?:,? and |, | ?[&/] ?)(?=\w)")


class TermPlacement:
    def __init__(self, options: HeadingOptions) -> None:
        self._options, self._kinds = options, TermKinds(load_vocabulary())
        states, small = options.prompts.states, options.small
        views = states, options.large, unit(small + HEADING_WEIGHT * self._kinds(in_context(small)))
        self._means, self._scale = [view.mean(axis=0) for view in views], states.std(axis=0) + 1e-6
        self.points = self._joined(views)

    def points_of(self, names: Sequence[str]) -> np.ndarray:
        """In the space of the terms' `points`."""
        small, large = self._options.encode_small(names), self._options.encode_large(names)
        states = self._options.prompts.states_after(names)
        return self._joined((states, large, unit(small + HEADING_WEIGHT * self._kinds(small))))

    def _joined(self, views: Sequence[np.ndarray]) -> np.ndarray:
        states, *others = (view - mean for view, mean in zip(views, self._means, strict=True))
        parts = zip(VIEW_WEIGHTS, [states / self._scale, *others], strict=True)
        return unit(np.hstack([weight * unit(view) for weight, view in parts]))

    def fits(self, names: Sequence[str], members: Sequence[Sequence[int]] = ()) -> np.ndarray:
        """Terms by headings: the log odds against no heading, by its name and by the other terms under it.

        Without `members`, they are estimated from the names.
        """
        by_name, cosines = self.by_name(names), self.points @ self.points.T
        np.fill_diagonal(cosines, 0)
        shares = (
            np.zeros_like(by_name) if members else softmax(np.pad(by_name, ((0, 0), (0, 1))), axis=1)[:, :-1]
        )
        for number, rows in enumerate(members):
            shares[list(rows), number] = 1
        return by_name + MEMBERS * cosines @ shares / (shares.sum(axis=0) - shares + 1)

    def by_name(self, names: Sequence[str]) -> np.ndarray:
        options, prompts = self._options, self._options.prompts
        names = [name if name[:2].isupper() else name.lower() for name in names]
        words = []
        for name in names:
            # First words alone: the "supplies" of "pet supplies" would follow any household goods.
            tokens = [prompts.decoder.tokenize(f" {part}")[0] for part in _ENUMERATION.split(name)]
            words.append(prompts.next_tokens[:, tokens].max(axis=1).clip(FLOOR))
        large = options.large @ options.encode_large(names).T
        small = options.small @ options.encode_small(names).T
        joined = self.points @ self.points_of(names).T
        cosines = JOINED * joined + LARGE * large + SMALL * small + WHOLE_LIST * (large + small).mean(axis=0)
        return BIAS + cosines + WORD * np.array(words).T
