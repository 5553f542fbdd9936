"""Two taxonomies, made ready for the queries of `cypher/evaluation`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from taxograph.evaluate.counts import MatchCounts
from taxograph.model import Taxonomy, fold, tidy
from taxograph.model.graph import split_cycles
from taxograph.store import graphs, library
from taxograph.store.engine import Engine
from taxograph.store.queries import queries
from taxograph.store.schema import Header


@dataclass(frozen=True)
class GoldComparison:
    engine: Engine
    system: Header
    gold: Header
    case_sensitive: bool

    def rows(self, query: str, **params: Any) -> list[dict[str, Any]]:
        params |= {"system": self.system.name, "gold": self.gold.name, "case_sensitive": self.case_sensitive}
        return self.engine.run(queries()[query], params, [self.system, self.gold]).rows

    def overlap(self, query: str, **params: Any) -> MatchCounts:
        return MatchCounts(**self.rows(query, **params)[0])

    def find(self, header: Header, name: str) -> list[dict[str, Any]]:
        """The term with this name or id, if there is one."""
        found = library.matches(self.engine, header, name, [self.system, self.gold])
        return [row for row in found if not self.case_sensitive or tidy(name) in (row["name"], row["id"])]


@contextmanager
def comparing(
    engine: Engine, system: Header, gold: Header | Taxonomy, *, case_sensitive: bool
) -> Iterator[GoldComparison]:
    """Scores know terms by name alone, so a side with namesakes is replaced by a copy that merges them."""
    stored = [side for side in (system, gold) if isinstance(side, Header)]
    with ExitStack() as stack:
        stack.enter_context(graphs.unchanged(engine, *stored))

        def copy(taxonomy: Taxonomy) -> Header:
            return stack.enter_context(graphs.scratch(engine, _merged(taxonomy, case_sensitive)))

        given = GoldComparison(
            engine, system, gold if isinstance(gold, Header) else copy(gold), case_sensitive
        )
        copies = {
            side: copy(graphs.load(engine, side, artifacts=False, documents=False))
            for side in set(stored)
            if given.rows("namesakes", taxonomy=side.name)[0]["names"]
        }
        yield replace(given, system=copies.get(system, system), gold=copies.get(given.gold, given.gold))


def _merged(taxonomy: Taxonomy, case_sensitive: bool) -> Taxonomy:
    """One term for each name, and only what is scored."""
    first: dict[str, int] = {}
    same = {t.id: first.setdefault(t.name if case_sensitive else fold(t.name), t.id) for t in taxonomy.terms}
    edges = taxonomy.edges
    aside = [e for e in taxonomy.candidates if e.source == "cycle" and e.status != "rejected"]
    if len(first) < len(same):
        distinct = {(same[edge.child], same[edge.parent]): edge for edge in edges}
        kept, closing = split_cycles([e._replace(child=c, parent=p) for (c, p), e in distinct.items()])
        edges = tuple(kept)
        aside = [
            e._replace(child=same[e.child], parent=same[e.parent], source="cycle") for e in aside + closing
        ]
    return Taxonomy(
        terms=tuple(term for term in taxonomy.terms if same[term.id] == term.id),
        edges=edges,
        candidates=tuple(aside),
        root=None if taxonomy.root is None else same[taxonomy.root],
        topics=taxonomy.topics,
        memberships=tuple(member._replace(term=same[member.term]) for member in taxonomy.memberships),
    )
