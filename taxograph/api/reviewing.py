"""A review whose proposals follow the verdicts given so far."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from taxograph.edit.review import Choice, Doubt
from taxograph.errors import ModelError, warn
from taxograph.model import Taxonomy
from taxograph.model.graph import reachable

if TYPE_CHECKING:
    from taxograph.api.reranking import Reranker
    from taxograph.induce.hypernyms.expansion import Suggestion

MIN_VERDICTS, TERMS_PER_VERDICT = 3, 100  # Between two rankings, so that the wait a verdict stays the same.
MIN_PROPOSAL = 0.25  # For a term at the top, a less likely parent is only offered as a choice.
CHOICES = 5


class Proposals:
    """Only the ranker's own proposals are revised. The ranker is loaded when it is first needed."""

    def __init__(self, current: Callable[[], Taxonomy]) -> None:
        self._current, taxonomy = current, current()
        self._active = taxonomy.provenance.method == "ranker"
        self._others = {edge.child for edge in taxonomy.edges if edge.source != "ranker"}
        self._interval = max(MIN_VERDICTS, len(taxonomy.terms) // TERMS_PER_VERDICT)
        self._reranker: Reranker | None = None
        self._suggestions: Mapping[int, list[Suggestion]] = {}
        self._resumed = any(edge.status == "accepted" for edge in taxonomy.edges)
        self._verdicts = -self._interval if self._resumed else 0  # At the last ranking.

    def revised(self, doubt: Doubt, verdicts: int) -> Doubt:
        """`verdicts` counts the edits of this review, and falls with each undo."""
        if not self._active:
            return doubt
        if not self._verdicts <= verdicts < self._verdicts + self._interval:
            self._rank(verdicts)
        term = int(doubt.node.removeprefix("#"))
        if term in self._others or not (found := self._suggestions.get(term)):
            return doubt
        taxonomy = self._current()
        found = [each for each in found if term not in reachable(taxonomy.parents, int(each.id))]
        choices = tuple(Choice(f"#{each.id}", taxonomy.term[int(each.id)].name, each.score) for each in found)
        if not found or (doubt.parent is None and found[0].score < MIN_PROPOSAL):
            return doubt._replace(runners_up=choices)
        (parent, name, score), evidence = choices[0], found[0].evidence
        if parent != doubt.parent:
            was = f"under {doubt.parent_name!r}" if doubt.parent else "at the top"
            evidence = (f"your verdicts favour this parent; it is stored {was}", *evidence)
        return Doubt(doubt.node, parent, doubt.name, name, score, evidence, choices[1:])

    def _rank(self, verdicts: int) -> None:
        from taxograph.api.reranking import Reranker

        self._verdicts, self._reranker = verdicts, self._reranker or Reranker()
        try:
            has_verdicts = verdicts or self._resumed
            self._suggestions = (
                self._reranker.suggest(self._current(), top=CHOICES + 1) if has_verdicts else {}
            )
        except ModelError as error:
            self._active = False
            warn(f"The proposals will not follow your verdicts: {error}")
