"""The input of one round: a shortlist of parents for each term, and their features."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class FeatureTable:
    shortlist: np.ndarray  # Terms by candidates; -1 where a term has fewer.
    # From some terms and their shortlists to columns shaped like those. Computed block by block,
    # since the pair features of a long list would not fit in memory.
    pair_features: Callable[[np.ndarray, np.ndarray], Columns]
    term_features: Columns  # One number a term; the network sees both the child's and the parent's.
    list_features: dict[str, float]

    @cached_property
    def _terms(self) -> np.ndarray:
        return np.stack(list(self.term_features.values()), axis=1, dtype=np.float32)

    def inputs(self, rows: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The features' names, and their values as terms by candidates by features."""
        columns = self.pair_features(rows, self.shortlist[rows])
        names = [*columns, *(f"{end}: {name}" for end in ("child", "parent") for name in self.term_features)]
        names += self.list_features
        pairs = np.moveaxis(np.array(list(columns.values()), np.float32), 0, 2)
        parents = self._terms[self.shortlist[rows]]
        children = np.broadcast_to(self._terms[rows, None], parents.shape)
        whole = np.array(list(self.list_features.values()), np.float32)
        whole = np.broadcast_to(whole, (*parents.shape[:2], len(whole)))
        return names, np.concatenate([pairs, children, parents, whole], axis=2)


def margin(values: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
    """How far each candidate falls short of the term's best."""
    return values - np.where(shortlist >= 0, values, -1).max(axis=1, keepdims=True)
