"""Learning from a review."""

from collections.abc import Mapping

from taxograph.errors import SettingsError
from taxograph.induce.hypernyms.expansion import Suggestion, language_of
from taxograph.induce.hypernyms.ranker.scorer import Ranker
from taxograph.induce.hypernyms.reranking import Reranking
from taxograph.model import Taxonomy
from taxograph.vectors.protocol import Encoder


class Reranker:
    """Suggests parents from the verdicts so far. Keep one for a whole review: only its first call is slow.

    It changes nothing, and is for one thread at a time.
    """

    def __init__(self, *, encoder: str | Encoder | None = None, jobs: int | None = None) -> None:
        self._encoder, self._jobs = encoder, jobs
        self._reranking: Reranking | None = None

    def suggest(self, taxonomy: Taxonomy, *, top: int = 5) -> Mapping[int, list[Suggestion]]:
        """For the id of each term without a settled parent, its likeliest parents, best first.

        None of them is rejected or lies below the term.
        """
        if top < 1:
            raise SettingsError(f"top is {top}; give 1 or more")
        if self._reranking is None:
            self._reranking = Reranking(Ranker(self._encoder, language_of(taxonomy), self._jobs))
        return self._reranking.suggest(taxonomy, top)
