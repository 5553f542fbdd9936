"""Parents ranked again from the verdicts so far. The page never waits: it gets the latest that is ready."""

import threading
from collections.abc import Callable

from taxograph.errors import TaxographError, warn
from taxograph.model import Edge, Taxonomy
from taxograph.store.schema import Header

MAX_TERMS = 20_000  # Past this, a round takes so long that its result would always be out of date.
PARENTS = 5


class Suggestions:
    def __init__(self, load: Callable[[], Taxonomy]) -> None:
        self.parents: dict[int, list[Edge]] = {}  # By child, best first.
        self._load = load
        self._changed = threading.Event()
        self._revision: int | None = None

    def follow(self, header: Header) -> None:
        """Asks for another round if the taxonomy has changed."""
        if header.method != "ranker" or header.terms > MAX_TERMS or header.revision == self._revision:
            return
        if self._revision is None:
            threading.Thread(target=self._rank_after_each_change, daemon=True).start()
        self._revision = header.revision
        self._changed.set()

    def score(self, edge: Edge) -> float | None:
        if edge.status != "proposed" or edge.child not in self.parents:
            return edge.score
        return next((each.score for each in self.parents[edge.child] if each.parent == edge.parent), 0.0)

    def _rank_after_each_change(self) -> None:
        from taxograph.api.reranking import Reranker

        reranker = Reranker(jobs=1)
        try:
            while self._changed.wait():
                self._changed.clear()
                taxonomy = self._load()
                ranked = reranker.suggest(taxonomy, top=PARENTS) if taxonomy.edits else {}
                # The ranker's score would mislead on a link from a language model, or to an invented heading.
                theirs = {edge.child for edge in taxonomy.edges if edge.source != "ranker"}
                self.parents = {
                    child: [
                        Edge(child, int(s.id), s.score, s.source, evidence=s.evidence, model=s.model)
                        for s in best
                    ]
                    for child, best in ranked.items()
                    if child not in theirs
                }
        except TaxographError as error:
            warn(f"Suggestions are no longer ranked again after each verdict. {error}")
