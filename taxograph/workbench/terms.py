"""The rows and nodes of a stored is-a taxonomy, in the shapes that the page's `source.js` describes.

Each answer reads only what it shows, so its cost does not grow with the taxonomy.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from taxograph.errors import InputError, NameTakenError, NotFoundError
from taxograph.model import Edge, Term, tidy
from taxograph.model.graph import adjacency, reachable
from taxograph.model.search import match_rank
from taxograph.store.reader import Reader
from taxograph.workbench.paging import TOP, Page, PageRequest
from taxograph.workbench.suggestions import Suggestions
from taxograph.workbench.texts import Texts
from taxograph.write.explorer.facts import Facts, edge_facts, other_names, rounded, term_facts

MAX_MATCHES = 200  # A search ranks this many; past that, a longer query is quicker than scrolling.
REORDERED = 1000  # Links at the start of the review queue; reading more for each verdict would be felt.
RUNNERS_UP = 9  # One for each number key.
MENTIONS = 10
CONTEXT_CHARACTERS = 120  # On each side of a mention.


class TermView:
    def __init__(self, reader: Reader, suggestions: Suggestions, texts: Texts | None) -> None:
        self.reader, self.suggestions, self.texts = reader, suggestions, texts

    def reference(self, id: str) -> str:
        """How an edit names the node."""
        if not self.reader.terms([_number(id)]):
            raise NotFoundError("That term has been merged or removed since")
        return f"#{id}"

    def check_new(self, name: str) -> None:
        """`add` would give a term that exists one more parent, which the user must ask for."""
        for term in self.reader.terms(self.reader.search(name, MAX_MATCHES)):
            if term.name == tidy(name):
                raise NameTakenError(f"A term is already called {term.name!r}", f"#{term.id}")

    def summary(self) -> Facts:
        header = self.reader.header
        tops = self.reader.top_count(leaves=False)
        return {
            "kind": "terms",
            "counts": [(header.terms, "term"), (header.edges, "edge"), (tops, "top term")],
            "links": header.edges,
            "unreviewed": header.unreviewed,
            "unplaced": self.reader.unconfirmed_count(),
            "isolated": self.reader.top_count(leaves=True),
        }

    def rows(self, wanted: PageRequest) -> Page:
        reader, window = self.reader, (wanted.offset, wanted.limit)
        if wanted.list == "search":
            return self._found(wanted)
        if wanted.list == "review":
            return Page(reader.header.unreviewed, self._suggesting(self._rows(self._unreviewed(wanted))))
        if wanted.list == "unplaced":
            return Page(reader.unconfirmed_count(), self._suggesting(self._rows(reader.unconfirmed(*window))))
        if wanted.parent == TOP:
            leaves = wanted.list == "isolated"
            root_first = sorted(reader.tops(*window, leaves=leaves), key=lambda id: id != reader.header.root)
            return Page(reader.top_count(leaves=leaves), self._rows(root_first))
        parent = _number(wanted.parent)
        total = reader.child_counts([parent]).get(parent, 0)
        return Page(total, self._rows(reader.children(parent, *window, total=total)))

    def node(self, id: str, under: str | None) -> Facts | None:
        if not _is_id(id) or not (found := self.reader.terms([_number(id)])):
            return None
        (term,) = found
        candidates = self.reader.candidates(term.id)
        edges = sorted(self.reader.parents([term.id]), key=lambda edge: str(edge.parent) != under)
        rejected = [edge for edge in candidates if edge.status == "rejected"]
        runners_up = self._runners_up(term.id, candidates, taken={e.parent for e in (*edges, *rejected)})
        above = self._edges_above(edge.parent for edge in (*edges, *runners_up, *rejected))
        related = self.reader.relations(term.id)
        names = self._terms([*related, *(edge.parent for edge in (*edges, *runners_up, *rejected))])
        parents = _parents(above)

        def link(edge: Edge) -> Facts:
            cycle = term.id in reachable(parents, edge.parent)
            state = {"score": rounded(self.suggestions.score(edge)), "status": edge.status, "cycle": cycle}
            return _named(names[edge.parent]) | state | edge_facts(edge)

        path = self._rows(_path(term.id, above | {term.id: edges}))
        return {
            **term_facts(term),
            **path[-1],
            "path": path,
            "parents": [link(edge) for edge in edges] or [{"id": TOP, "status": path[-1]["status"]}],
            "runnersUp": [link(edge) for edge in runners_up if edge.parent in names],
            "rejected": [link(edge) for edge in rejected],
            "related": [_named(names[other]) for other in related if other in names],
            "mentions": self._mentions(term),
        }

    def _terms(self, ids: Iterable[int]) -> dict[int, Term]:
        return {term.id: term for term in self.reader.terms(list(set(ids)))}

    def _rows(self, places: Sequence[Edge | int]) -> list[Facts]:
        """For edges, and for the ids of terms at the top."""
        ends = [place[:2] if isinstance(place, Edge) else (place,) for place in places]
        terms = self._terms(id for pair in ends for id in pair)
        counts = self.reader.child_counts([pair[0] for pair in ends])

        def row(place: Edge | int, term: Term) -> Facts:
            own = _named(term) | {"childCount": counts.get(term.id, 0), "invented": term.invented}
            if isinstance(place, Edge):
                link = {"parent": str(place.parent), "parentName": terms[place.parent].name}
                return own | link | {"score": rounded(self.suggestions.score(place)), "status": place.status}
            return own | {
                "parent": TOP,
                "status": "accepted" if place == self.reader.header.root else term.status,
            }

        # Another writer may have removed a term between two reads.
        whole = ((place, pair) for place, pair in zip(places, ends, strict=True) if terms.keys() >= set(pair))
        return [row(place, terms[pair[0]]) for place, pair in whole]

    def _unreviewed(self, wanted: PageRequest) -> list[Edge]:
        """The start of the queue is sorted again by the latest scores."""
        if not self.suggestions.parents:
            return self.reader.unreviewed(wanted.offset, wanted.limit)
        edges = self.reader.unreviewed(0, max(REORDERED, wanted.offset + wanted.limit))
        scored = [edge for edge in edges[:REORDERED] if edge.score is not None]
        edges[: len(scored)] = sorted(scored, key=lambda edge: self.suggestions.score(edge) or 0.0)
        return edges[wanted.offset : wanted.offset + wanted.limit]

    def _suggesting(self, rows: list[Facts]) -> list[Facts]:
        """Each row names the parent that now ranks first, if that is not its own."""
        best = {row["id"]: e[0].parent for row in rows if (e := self.suggestions.parents.get(int(row["id"])))}
        terms = self._terms(best.values())
        for row in rows:
            if (parent := terms.get(best.get(row["id"], -1))) and str(parent.id) != row["parent"]:
                row["suggestion"] = parent.name
        return rows

    def _runners_up(self, id: int, candidates: list[Edge], taken: set[int]) -> list[Edge]:
        stored = sorted(candidates, key=lambda edge: -(edge.score or 0.0))
        best_first = self.suggestions.parents.get(id, stored)
        return [edge for edge in best_first if edge.parent not in taken][:RUNNERS_UP]

    def _edges_above(self, ids: Iterable[int]) -> dict[int, list[Edge]]:
        """The edges up from these terms and from all their ancestors, a level at a time."""
        above: dict[int, list[Edge]] = {}
        level = set(ids)
        while level:
            edges = self.reader.parents(list(level))
            above |= {id: [] for id in level} | adjacency((edge.child, edge) for edge in edges)
            level = {edge.parent for edge in edges} - above.keys()
        return above

    def _found(self, wanted: PageRequest) -> Page:
        terms = self.reader.terms(self.reader.search(wanted.query, MAX_MATCHES))
        if wanted.outside:
            barred, parents = (
                set(map(_number, wanted.outside)),
                _parents(self._edges_above(t.id for t in terms)),
            )
            terms = [term for term in terms if barred.isdisjoint(reachable(parents, term.id))]
        matches = sorted(filter(None, (_match(term, wanted.query) for term in terms)))
        shown = matches[wanted.offset : wanted.offset + wanted.limit]
        first_edges = {edge.child: edge for edge in self.reader.parents([match.id for match in shown])[::-1]}
        rows = self._rows([first_edges.get(match.id, match.id) for match in shown])
        other = {str(match.id): match.other_name for match in shown}
        return Page(len(matches), [row | {"matched": other[row["id"]]} for row in rows])

    def _mentions(self, term: Term) -> list[Facts]:
        mentions = []
        for name, count, excerpt in self.reader.mentions(term.id, MENTIONS):
            text = (self.texts and self.texts.get(name)) or excerpt
            mentions.append({"name": name, "count": count, "text": text and _around(text, term)})
        return mentions


class _Match(NamedTuple):
    order: tuple[int, bool, int, str]
    id: int
    other_name: str | None  # The one that matched, if the preferred name did not.


def _match(term: Term, query: str) -> _Match | None:
    names = [term.name, *other_names(term)]
    if (found := match_rank(query, names)) is None:
        return None
    rank, place = found
    return _Match((rank, place > 0, len(term.name), term.name), term.id, names[place] if place else None)


def _parents(above: dict[int, list[Edge]]) -> dict[int, list[int]]:
    return {child: [edge.parent for edge in edges] for child, edges in above.items()}


def _named(term: Term) -> Facts:
    return {"id": str(term.id), "name": term.name}


def _is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < 19


def _number(id: str) -> int:
    if not _is_id(id):
        raise InputError(f"{id!r:.40} is not a term's id; reload the page")
    return int(id)


def _path(id: int, above: dict[int, list[Edge]]) -> list[Edge | int]:
    """From the top down, through each term's first parent."""
    steps: list[Edge | int] = []
    while edges := above.get(id):
        steps.append(edges[0])
        id = edges[0].parent
    return [id, *reversed(steps)]


def _around(text: str, term: Term) -> str:
    """The passage in which one of the term's names first occurs, or else the start."""
    lowered = text.lower()
    found = (at for name in (term.name, *term.alt_names) if (at := lowered.find(name.lower())) >= 0)
    start = max(0, min(found, default=0) - CONTEXT_CHARACTERS)
    end = start + 2 * CONTEXT_CHARACTERS + len(term.name)
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
