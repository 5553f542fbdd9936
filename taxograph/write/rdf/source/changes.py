"""How a taxonomy differs from what import made of its source, in the source's own nodes."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from taxograph.model import Label, Taxonomy, Term
from taxograph.model.graph import adjacency
from taxograph.model.iris import PLACEHOLDER_BASE, has_scheme, term_iris
from taxograph.model.quality import set_aside
from taxograph.model.source_graph import SourceGraph, term_content
from taxograph.write.rdf.common import language_of

Pair = tuple[str, str]


class Changes:
    """Comparing states, and not reading the edit log, takes in changes that were made by any means."""

    def __init__(self, source: SourceGraph, taxonomy: Taxonomy) -> None:
        self.source, self.taxonomy, self.language = source, taxonomy, language_of(taxonomy)
        nodes = [node for node, _, _ in source.concepts]
        by_iri = {iri: node for node, iri, _ in source.concepts}
        self._imported: dict[str, Any] = {node: content for node, _, content in source.concepts}
        self.node = {id: by_iri.get(iri) or absolute(iri) for id, iri in term_iris(taxonomy).items()}
        self.term = {self.node[term.id]: term for term in taxonomy.terms}
        self.new = [node for node in self.term if node not in self._imported]
        self.gone = {node: None for node in nodes if node not in self.term}
        self.deprecated = {
            node: each for each in taxonomy.deprecated if (node := by_iri.get(each.term.uri, "")) in self.gone
        }
        self.old_edges = {(nodes[child], nodes[parent]) for child, parent in source.edges}
        self.edges = self._pairs((*taxonomy.edges, *set_aside(taxonomy)))
        self.old_related = _both_ways({(nodes[term], nodes[other]) for term, other in source.related})
        self.related = _both_ways(self._pairs(taxonomy.related))

    def _pairs(self, links: Iterable[Any]) -> set[Pair]:
        return {(self.node[link[0]], self.node[link[1]]) for link in links}

    def is_restructured(self) -> bool:
        return bool(self.new or self.gone) or (self.edges, self.related) != (self.old_edges, self.old_related)

    def was_concept(self, node: str) -> bool:
        return node in self._imported

    @cached_property
    def old_parents(self) -> dict[str, list[str]]:
        return adjacency(self.old_edges)

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        return adjacency(sorted(self.edges))

    @cached_property
    def survivors(self) -> dict[str, str]:
        """For each merged concept, the one that it became."""
        merged = (item for item in self.deprecated.items() if item[1].term.status == "merged")
        return {
            node: self.node[id] for node, each in merged for id in each.replaced_by[:1] if id in self.node
        }

    def reworded(self) -> list[str]:
        """The concepts that are new, or whose labels, notes, notations or mappings have changed."""
        contents = json.loads(json.dumps([term_content(term) for term in self.term.values()]))
        return [
            node for node, now in zip(self.term, contents, strict=True) if now != self._imported.get(node)
        ]

    def imported_labels(self, node: str) -> Term | None:
        if node not in self._imported:
            return None
        name, alt_names, definition, labels, *_ = self._imported[node]
        return Term(-1, name, None, tuple(alt_names), definition, tuple(map(Label._make, labels)))


def absolute(iri: str) -> str:
    return iri if has_scheme(iri) else PLACEHOLDER_BASE + iri


def _both_ways(pairs: set[Pair]) -> set[Pair]:
    return pairs | {(second, first) for first, second in pairs}
