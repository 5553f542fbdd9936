"""Pages through a stored taxonomy by index, so that each call costs about what it returns."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from taxograph.model import Document, Edge, Term, fold
from taxograph.model.search import search_words
from taxograph.store import graphs
from taxograph.store.columns import column, decode
from taxograph.store.engine import Conflict, Engine
from taxograph.store.neighbourhood import Neighbourhood
from taxograph.store.rows import documents_of, term_numbers, terms_of
from taxograph.store.schema import NUMBER, TABLES, Header, Row

P = ParamSpec("P")
T = TypeVar("T")
# From so many children on, going through all terms by name fills a page sooner than sorting them does.
WIDE_CHILDREN, WIDE_SHARE = 2000, 0.1


class Mention(NamedTuple):
    document: str
    times: int
    excerpt: str | None


def _following(method: Callable[Concatenate["Reader", P], T]) -> Callable[Concatenate["Reader", P], T]:
    """Answers from the latest revision if a writer has come between."""

    @wraps(method)
    def call(self: "Reader", /, *args: P.args, **keywords: P.kwargs) -> T:
        def attempt() -> T:
            try:
                return method(self, *args, **keywords)
            except Conflict:
                self.latest, self.nodes = graphs.find(self.engine, self.header.name), {}
                raise

        return graphs.retrying(attempt)

    return call


class Reader:
    """Terms are given and returned by `Term.id`. An id that no term has is passed over."""

    def __init__(self, engine: Engine, header: Header) -> None:
        self.engine = engine
        self.header = header  # As the reader found it: the revision to base an edit on.
        self.latest = header
        self.nodes: dict[int, int] = {}  # The local id by `Term.id`, of the terms seen so far.

    @_following
    def terms(self, ids: Collection[int]) -> list[Term]:
        part = Neighbourhood(self.engine, self.latest)
        part.add("Term", "id", self._nodes(ids))
        part.add_notes_and_mappings()
        tables = part.tables()
        found = {term.id: term for term in terms_of(tables, "Term", term_numbers(tables))}
        return [found[id] for id in ids if id in found]

    @_following
    def parents(self, ids: Collection[int]) -> list[Edge]:
        return self._edges_from("IS_A", ids)

    @_following
    def candidates(self, id: int) -> list[Edge]:
        """Rejected ones too."""
        return self._edges_from("CANDIDATE_IS_A", [id])

    @_following
    def children(self, id: int, offset: int, limit: int, *, total: int = 0) -> list[Edge]:
        """By name. Their `total`, if it is known, lets a page of very many be found without sorting them."""
        is_wide = total >= max(WIDE_CHILDREN, WIDE_SHARE * self.latest.terms)
        listing = "many_children" if is_wide else "children"
        return self._edges("IS_A", self._list(listing, terms=self._nodes([id]), offset=offset, limit=limit))

    @_following
    def child_counts(self, ids: Collection[int]) -> dict[int, int]:
        """Of the terms that have children."""
        counts = {row[0]: row[1] for row in self._list("child_counts", terms=self._nodes(ids))}
        return {id: count for id in ids if (count := counts.get(self.nodes.get(id)))}

    @_following
    def relations(self, id: int) -> list[int]:
        nodes = self._nodes([id])
        rows = (row for end in ("start_id", "end_id") for row in self._select("RELATED_TO", end, nodes))
        ends = (end for row in sorted(rows, key=lambda row: row[-1]) for end in row[:2] if end not in nodes)
        return self._ids(ends)

    def tops(self, offset: int, limit: int, *, leaves: bool) -> list[int]:
        """Terms without a parent, by name. `leaves` picks those that are unconfirmed and have no child."""
        return self._tops("leaves" if leaves else "branches", offset, limit)

    def top_count(self, *, leaves: bool) -> int:
        return self._top_count("leaves" if leaves else "branches")

    def unconfirmed(self, offset: int, limit: int) -> list[int]:
        """Terms without a parent that are neither the root nor accepted as top terms, by name."""
        return self._tops("unconfirmed", offset, limit)

    def unconfirmed_count(self) -> int:
        return self._top_count("unconfirmed")

    @_following
    def unreviewed(self, offset: int, limit: int) -> list[Edge]:
        """The proposed edges, lowest score first, and those without a score last."""
        rows = self._list("weakest", offset=offset, limit=limit)
        if len(rows) < limit:
            scored = offset + len(rows) if rows or not offset else self._list("scored_count")[0][0]
            if scored < self.latest.unreviewed:
                rows += self._list("unscored", offset=max(0, offset - scored), limit=limit - len(rows))
        return self._edges("IS_A", rows)

    def unreviewed_count(self) -> int:
        return self.header.unreviewed

    @_following
    def search(self, text: str, limit: int) -> list[int]:
        """Terms with each word of the text in their names or notations. Those that start with it lead."""
        if not (words := search_words(text)):
            return []
        params = {"folded": fold(text.strip()), "start": "".join(words), "words": words, "limit": limit}
        return self._ids(column(self._list("search", **params), 0))[:limit]

    @_following
    def mentions(self, id: int, limit: int) -> list[Mention]:
        """The documents that mention a term most often."""
        return list(map(Mention._make, self._list("mentions", terms=self._nodes([id]), limit=limit)))

    @_following
    def documents(self, topics: Sequence[str], offset: int, limit: int) -> list[Document]:
        """Those with an excerpt first, and then the best fitting."""
        links = self._list("documents", topics=list(topics), offset=offset, limit=limit)
        found = self._select("Document", "id", list(column(links, 0)))
        return list(documents_of({"ABOUT": links, "Document": found}))

    @_following
    def last_edits(self, count: int) -> list[dict[str, Any]]:
        """Oldest first."""
        ((total,),) = self._list("edit_count")
        rows = self._select("Edit", "id", range(max(0, total - count) + 1, total + 1))
        return [json.loads(row[TABLES["Edit"].at("change")]) for row in sorted(rows)]

    @_following
    def _tops(self, kind: str, offset: int, limit: int) -> list[int]:
        return self._ids(
            column(self._list("tops", kind=kind, root=self._root(), offset=offset, limit=limit), 0)
        )

    @_following
    def _top_count(self, kind: str) -> int:
        return int(self._list("top_count", kind=kind, root=self._root())[0][0])

    def _root(self) -> list[int]:
        return [] if self.latest.root is None else self._nodes([self.latest.root])

    def _list(self, listing: str, **params: Any) -> list[Row]:
        return self.engine.listing(self.latest, listing, params)

    def _select(self, table: str, key: str, values: Collection[Any]) -> list[Row]:
        return self.engine.select(self.latest, table, key, values)

    def _nodes(self, ids: Collection[int]) -> list[int]:
        if unseen := [id for id in ids if id not in self.nodes]:
            self._note(Neighbourhood(self.engine, self.latest).add_numbered(unseen, ["Term"]))
        return [self.nodes[id] for id in ids if id in self.nodes]

    def _numbers(self, nodes: Iterable[int]) -> dict[int, int]:
        """`Term.id` by local id, of those terms that are not deprecated."""
        wanted = set(nodes)
        self._note(self._select("Term", "id", wanted - set(self.nodes.values())))
        return {node: id for id, node in self.nodes.items() if node in wanted}

    def _note(self, rows: Iterable[Row]) -> None:
        self.nodes.update((row[0] if row[NUMBER] is None else row[NUMBER], row[0]) for row in rows)

    def _ids(self, nodes: Iterable[int]) -> list[int]:
        distinct = dict.fromkeys(nodes)
        numbers = self._numbers(distinct)
        return [numbers[node] for node in distinct if node in numbers]

    def _edges_from(self, table: str, ids: Collection[int]) -> list[Edge]:
        rows = self._select(table, "start_id", self._nodes(ids))
        return self._edges(table, sorted(rows, key=lambda row: row[-1]))

    def _edges(self, table: str, rows: list[Row]) -> list[Edge]:
        numbers = self._numbers(end for row in rows for end in row[:2])
        rows = [row for row in rows if row[0] in numbers and row[1] in numbers]
        child, parent = (map(numbers.__getitem__, column(rows, end)) for end in (0, 1))
        return list(decode(table, rows, Edge, child=child, parent=parent))
