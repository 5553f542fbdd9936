"""How well a name fits a topic, by the encoder."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.space import Space
from taxograph.vectors.table import unit

COMMON = 0.85  # How much of what all documents, or all names, share is taken from each.
TERMS = 0.7  # The weight of a topic's best terms beside its documents.
STEP = 0.035  # What a heading loses, times the square of the steps down to the narrower one that fits.


class Meanings:
    def __init__(
        self,
        space: Space,
        best_terms: Mapping[Branch, Sequence[str]],
        names: Iterable[str],
        subjects: Mapping[str, Mapping[str, int]],
        jobs: int | None,
    ) -> None:
        assert space.encoder is not None
        listed = list(
            dict.fromkeys([*subjects, *names, *(t for terms in best_terms.values() for t in terms)])
        )
        self._row = {name: row for row, name in enumerate(listed)}
        self._column = {branch: column for column, branch in enumerate(best_terms)}
        vectors = space.encoder.encode(listed, jobs)
        self._names = unit(vectors - COMMON * vectors.mean(axis=0))
        self.breadth, topics, common = {}, [], COMMON * space.encodings.mean(axis=0)
        for branch, terms in best_terms.items():
            documents = space.encodings[branch.rows[branch.rows < len(space.encodings)]]
            self.breadth[branch] = _breadth(documents)
            said = self._names[self._rows(terms)].sum(axis=0)
            topics.append(unit(unit((documents - common).sum(axis=0)) + TERMS * unit(said)))
        self._topics = np.array(topics)
        # "mathematics" is not near "Riemannian manifolds", but "geometry" is, and lies just below it.
        direct = self._names[: len(subjects)] @ self._topics.T
        self._through = direct.copy()
        for row, below in enumerate(subjects.values()):
            self._through[row] = (direct[self._rows(below)] - STEP * np.c_[list(below.values())] ** 2).max(
                axis=0
            )

    def _rows(self, names: Iterable[str]) -> np.ndarray:
        return np.array([self._row[name] for name in names], dtype=int)

    def fit(self, names: Sequence[str], branches: Sequence[Branch]) -> np.ndarray:
        """Cosines, names by topics."""
        return self._names[self._rows(names)] @ self._topics[[self._column[branch] for branch in branches]].T

    def cover(self, names: Sequence[str], branches: Sequence[Branch]) -> np.ndarray:
        """The same, but a subject heading also fits where a narrower one does."""
        fit, rows = self.fit(names, branches), self._rows(names)
        is_subject = rows < len(self._through)
        fit[is_subject] = self._through[
            np.ix_(rows[is_subject], np.array([self._column[b] for b in branches], dtype=int))
        ]
        return fit


def _breadth(documents: np.ndarray) -> float:
    """From 0, where the documents say the same, to 1, where they are unrelated."""
    count = len(documents)
    if count < 2:
        return 0.5
    cosine = ((documents.sum(axis=0) ** 2).sum() - count) / (count * (count - 1))
    return float(np.clip(1 - 1.5 * cosine, 0, 1))
