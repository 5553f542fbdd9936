"""Topic trees behind scikit-learn's estimator interface."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from taxograph.api.topics import assign, induce_topics
from taxograph.induce.naming.protocol import Namer
from taxograph.induce.topics.assign import Assignment
from taxograph.model import ROOT_KEY
from taxograph.vectors.protocol import Encoder


class TopicTree(TransformerMixin, ClusterMixin, BaseEstimator):
    """Clusters texts into a topic tree. The parameters are those of `induce_topics`.

    After `fit`, `taxonomy_` is the tree, and `labels_` numbers each document's topic by its place in
    `topics_`. As in scikit-learn's density clusterers, -1 is a document with no topic. `level` cuts
    paths at that depth; by default a label is the deepest topic.
    """

    def __init__(
        self,
        levels: Sequence[int] | int | None = None,
        *,
        depth: int | None = None,
        level: int | None = None,
        language: str | None = None,
        encoder: str | Encoder | None = None,
        namer: Namer | None = None,
        text_field: str | None = None,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.levels = levels
        self.depth = depth
        self.level = level
        self.language = language
        self.encoder = encoder
        self.namer = namer
        self.text_field = text_field
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: object = None) -> Self:
        """`X` is texts, a Series, or a data frame with `text_field`."""
        tree = self.taxonomy_ = induce_topics(
            X,
            levels=self.levels,
            depth=self.depth,
            language=self.language,
            encoder=self.encoder,
            namer=self.namer,
            text_field=self.text_field,
            seed=self.random_state,
            jobs=self._jobs(),
        )
        self.topics_ = [t for t in tree.topics if t.key != ROOT_KEY and t.depth <= (self.level or t.depth)]
        self.labels_ = self._labels(tree.path(document.topic) for document in tree.documents)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(each.path for each in self._assign(X))

    def transform(self, X: Any) -> np.ndarray:
        """A column for each of `topics_`, with a document's scores along its path and 0 elsewhere."""
        found, number = self._assign(X), self._places()
        scores = np.zeros((len(found), len(number)))
        for row, each in zip(scores, found, strict=True):
            row[[number[key] for key in each.path[: self.level]]] = each.scores[: self.level]
        return scores

    def _assign(self, X: Any) -> list[Assignment]:
        check_is_fitted(self)
        encoder = None if isinstance(self.encoder, str) else self.encoder  # The tree remembers a named one.
        return list(assign(self.taxonomy_, X, encoder=encoder, text_field=self.text_field, jobs=self._jobs()))

    def _labels(self, paths: Iterable[Sequence[str]]) -> np.ndarray:
        number = self._places()
        return np.array([number[path[: self.level][-1]] if path else -1 for path in paths], dtype=int)

    def _places(self) -> dict[str, int]:
        return {topic.key: place for place, topic in enumerate(self.topics_)}

    def _jobs(self) -> int | None:
        return None if self.n_jobs == -1 else self.n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
