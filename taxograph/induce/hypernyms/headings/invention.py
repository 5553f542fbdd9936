"""Decides whether a taxonomy needs headings, and adds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from taxograph import progress
from taxograph.errors import plural
from taxograph.induce.hypernyms.headings import flatness
from taxograph.induce.hypernyms.headings.given import assign_to_headings
from taxograph.induce.hypernyms.headings.naming import Heading, HeadingContext, invent_headings
from taxograph.induce.naming.protocol import Name, Namer
from taxograph.induce.naming.words import heading_key
from taxograph.model import Edge, Taxonomy, Term
from taxograph.model.graph import split_cycles
from taxograph.vectors.encoder import TextEncoder

SOURCE = "heading"
MIN_TERMS = 8  # Fewer are read at a glance, and too few to tell a family from chance.
ISOLATED_SHARE = 1 / 3  # From this share of terms without any edge, a forest needs headings too.
MAX_TOKENS = 48
MAX_UNDIVIDED = 30  # Terms under one of the user's headings.


@dataclass(frozen=True, kw_only=True)
class HeadingSettings:
    invent: bool | None = None  # None: where the list needs it.
    given: Sequence[str] = ()  # The user's own headings.
    keep_edges: bool = False  # The user chose the cut-off.
    attach_all: bool = False
    seed: int = 0


def with_headings(
    taxonomy: Taxonomy,
    settings: HeadingSettings,
    encoder: TextEncoder,
    load: Callable[[], TextEncoder],
    namer: Namer,
    jobs: int | None,
) -> Taxonomy:
    """`encoder` is at hand. `load` gives the one for headings, and is called only if they are needed."""
    names = [term.name for term in taxonomy.terms if term.id != taxonomy.root]
    if len(names) < 2 and not settings.given:
        progress.note("One term is too few for a hierarchy")
        return taxonomy
    if flatness.are_codes(names, encoder):
        progress.note(
            "The terms look like codes, which mean nothing to the encoder; give their names instead"
        )
        return _Draft(taxonomy, list(filter(flatness.is_attested, taxonomy.edges))).finished(settings)
    flat = len(names) <= 2 or flatness.is_flat(taxonomy)
    draft = _Draft(taxonomy, flatness.credible_edges(taxonomy) if flat and not settings.keep_edges else None)
    if len(names) < MIN_TERMS and flat:
        progress.note("The terms are too few for headings, and only the surest edges are kept")
    elif flat:
        progress.note("Few terms have their parent in the list, so only the surest edges are kept")
    invent = (flat or _is_scattered(taxonomy)) if settings.invent is None else settings.invent
    if not invent and not settings.given:
        return draft.finished(settings)

    def encode(texts: Sequence[str]) -> np.ndarray:
        return load().encode(texts, max_tokens=MAX_TOKENS, jobs=jobs, exact=False)

    with progress.stage("inventing headings"):
        context = HeadingContext(taxonomy.provenance.language, encode, namer, settings.seed)
        _arrange(draft, settings, context, invent=invent)
    if invented := sum(term.invented for term in draft.terms.values()):
        progress.note(f"Invented {plural(invented, 'heading')}; --no-invent-headings turns that off")
    elif invent and not settings.given and len(names) >= MIN_TERMS:
        progress.note("The terms without a parent are too few or too unlike to be given headings")
    return draft.finished(settings)


def _is_scattered(taxonomy: Taxonomy) -> bool:
    """Under a root, a loose term's parent is mostly in the list, and an invented one would be wrong."""
    isolated = len(taxonomy.terms) - len(taxonomy.term_depth)
    return taxonomy.root is None and isolated >= max(MIN_TERMS, ISOLATED_SHARE * len(taxonomy.terms))


def _arrange(draft: "_Draft", settings: HeadingSettings, context: HeadingContext, *, invent: bool) -> None:
    given = list(dict.fromkeys(draft.term_called(Name(name), invented=False) for name in settings.given))
    loose = [term for term in draft.loose() if term not in given]
    if not loose:
        return
    vectors = context.encode([draft.terms[term].name for term in loose])
    chosen = np.full(len(loose), -1)
    if given:
        chosen, scores = assign_to_headings(vectors, context.encode([draft.terms[t].name for t in given]))
        for row in np.flatnonzero(chosen >= 0):
            draft.attach(loose[row], given[chosen[row]], float(scores[row]), "the nearest of your headings")
        for heading in given:
            draft.attach_to_root(heading)
    for number in range(-1, len(given)) if invent else ():
        rows = np.flatnonzero(chosen == number)
        if len(rows) >= (MIN_TERMS if number < 0 else MAX_UNDIVIDED):
            above = draft.root if number < 0 else given[number]
            _invent(draft, [loose[row] for row in rows], vectors[rows] if given else vectors, above, context)


def _invent(
    draft: "_Draft", terms: list[int], vectors: np.ndarray, above: int | None, context: HeadingContext
) -> None:
    # A loose term may become a heading, since that cannot close a cycle. No other listed name may.
    free = set(terms)
    taken = [term.name for term in draft.terms.values() if term.id not in free]
    names = [draft.terms[term].name for term in terms]
    top = invent_headings(names, vectors, None if above is None else draft.terms[above].name, taken, context)
    placed: list[tuple[int | None, Heading]] = [(above, top)]
    for parent, heading in placed:
        for child in heading.children:
            placed.append((term := draft.term_called(child.name, invented=True), child))
            if parent is not None:
                draft.attach(term, parent, child.name.score, "a group within it", heading.name.model)
    headings = {term for term, _ in placed}
    for parent, heading in placed[1:]:
        for term in (terms[row] for row in heading.terms):
            if term not in headings and parent is not None:
                draft.attach(
                    term, parent, heading.name.score, "grouped with similar terms", heading.name.model
                )


class _Draft:
    """The taxonomy while it gains headings."""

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

    def finished(self, settings: HeadingSettings) -> Taxonomy:
        """An edge that made way stays as a candidate."""
        old = self._taxonomy
        if not self._added and len(self._edges) == len(old.edges) and len(self.terms) == len(old.terms):
            return old
        kept = [e for e in self._edges if e.child not in self._added or e.parent != self.root]
        edges = split_cycles([*kept, *self._added.values()])[0]
        if settings.attach_all and self.root is not None:
            placed, reason = {self.root, *(edge.child for edge in edges)}, ("no better parent was found",)
            edges += [
                Edge(n, self.root, None, "root", evidence=reason) for n in self.terms if n not in placed
            ]
        pairs = {edge[:2] for edge in edges}
        dropped = [edge for edge in old.edges if edge.score is not None]
        candidates = tuple(edge for edge in (*dropped, *old.candidates) if edge[:2] not in pairs)
        edges.sort(key=lambda edge: edge.child)
        return replace(old, terms=tuple(self.terms.values()), edges=tuple(edges), candidates=candidates)
