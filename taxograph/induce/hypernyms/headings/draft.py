"""A taxonomy while it gains headings and their edges."""

from collections.abc import Sequence
from dataclasses import replace

from taxograph.induce.hypernyms.headings import flatness
from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.words import heading_key
from taxograph.model import Edge, Taxonomy, Term
from taxograph.model.graph import split_cycles

SOURCE = "heading"


class HeadingDraft:
    def __init__(self, taxonomy: Taxonomy, kept: Sequence[Edge] | None) -> None:
        self._taxonomy, self.root = taxonomy, taxonomy.root
        self.terms = dict(taxonomy.term)
        self._edges = list(taxonomy.edges if kept is None else kept)
        self._added: dict[int, Edge] = {}
        self._by_key: dict[str, int] = {}
        self._next_id = max(self.terms) + 1
        self._rejected = {edge[:2] for edge in taxonomy.candidates if edge.status == "rejected"}

    def loose(self) -> list[int]:
        placed = {e.child for e in self._edges if e.parent != self.root or e.status == "accepted"}
        return [
            term.id
            for term in self.terms.values()
            if term.id not in placed and term.id != self.root and not flatness.looks_like_code(term.name)
        ]

    def term_called(self, name: Name, *, invented: bool) -> int:
        """The listed term with this name in any letter case and number, or else a new one."""
        self._by_key = self._by_key or {heading_key(term.name): term.id for term in self.terms.values()}
        number = self._by_key.setdefault(heading_key(name.text), self._next_id)
        if number == self._next_id:
            self._next_id += 1
            self.terms[number] = Term(
                number,
                name.text,
                definition=name.description,
                invented=invented,
                source=name.source,
                model=name.model,
            )
        return number

    def attach(
        self, child: int, parent: int, score: float | None, reason: str, model: str | None = None
    ) -> None:
        if child not in (parent, self.root) and (child, parent) not in self._rejected:
            self._added[child] = Edge(child, parent, score, SOURCE, evidence=(reason,), model=model)

    def attach_to_root(self, child: int) -> None:
        if self.root is not None and all(edge.child != child for edge in self._edges):
            self.attach(child, self.root, None, "one of your headings")

    def finished(self, *, attach_all: bool) -> Taxonomy:
        """An edge that made way stays as a candidate."""
        old = self._taxonomy
        if not self._added and len(self._edges) == len(old.edges) and len(self.terms) == len(old.terms):
            return old
        kept = [e for e in self._edges if e.child not in self._added or e.parent != self.root]
        edges = split_cycles([*kept, *self._added.values()])[0]
        if self.root is not None:  # A term that has lost its parent still belongs under the root.
            placed, reason = {self.root, *(edge.child for edge in edges)}, ("no better parent was found",)
            edges += [
                Edge(n, self.root, None, "root", evidence=reason)
                for n in self.terms
                if n not in placed and (attach_all or n in old.parents)
            ]
        pairs = {edge[:2] for edge in edges}
        dropped = [edge for edge in old.edges if edge.score is not None]
        candidates = tuple(edge for edge in (*dropped, *old.candidates) if edge[:2] not in pairs)
        edges.sort(key=lambda edge: edge.child)
        return replace(old, terms=tuple(self.terms.values()), edges=tuple(edges), candidates=candidates)
