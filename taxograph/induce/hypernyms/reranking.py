"""Suggests parents again, from the verdicts that a taxonomy has gathered."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from taxograph.errors import InputError
from taxograph.induce.hypernyms.expansion import Suggestion, language_of
from taxograph.induce.hypernyms.guidance import verdicts
from taxograph.induce.hypernyms.phrases import parse
from taxograph.induce.hypernyms.protocol import ScoringRequest
from taxograph.induce.hypernyms.ranked import MAX_PARENTS, RankedParents
from taxograph.induce.hypernyms.ranker.scorer import FirstRound, Ranker
from taxograph.induce.hypernyms.selection import MIN_RUNNER_UP
from taxograph.model import Taxonomy
from taxograph.model.graph import reachable


class SuggestedParents(Mapping[int, list[Suggestion]]):
    """By term id, best first. Worked out on demand, since a review looks at few of them."""

    def __init__(self, taxonomy: Taxonomy, ids: list[int], ranked: RankedParents, top: int) -> None:
        self._taxonomy, self._ids, self._ranked, self._top = taxonomy, ids, ranked, top
        self._row = {ids[row]: row for row in ranked.children}

    def __getitem__(self, id: int) -> list[Suggestion]:
        found: list[Suggestion] = []
        taxonomy = self._taxonomy
        for each in self._ranked.best(self._row[id], MAX_PARENTS, among=len(self._ids)):
            if each.score < MIN_RUNNER_UP or len(found) == self._top:
                break
            parent = taxonomy.term[self._ids[each.parent]]
            if id not in reachable(taxonomy.parents, parent.id):
                found.append(
                    Suggestion(parent.name, each.score, parent.id, each.source, each.model, each.evidence)
                )
        return found

    def __iter__(self) -> Iterator[int]:
        return iter(self._row)

    def __len__(self) -> int:
        return len(self._row)


class Reranking:
    """Keeps the first round for as long as the terms, their definitions and the root stay the same."""

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker
        self._prepared: tuple[object, ScoringRequest, FirstRound] | None = None

    def suggest(self, taxonomy: Taxonomy, top: int) -> Mapping[int, list[Suggestion]]:
        if taxonomy.topics:
            raise InputError("Only is-a edges can be re-ranked, and this is a topic tree")
        if len(taxonomy.terms) < 2:
            return {}
        terms = sorted(taxonomy.terms, key=lambda term: (term.name, term.id))
        row = {term.id: number for number, term in enumerate(terms)}
        key = (
            [(term.name, term.definition) for term in terms],
            None if taxonomy.root is None else row[taxonomy.root],
        )
        if self._prepared is None or self._prepared[0] != key:
            self._prepared = None  # Frees its memory first.
            request = self._request(*key, language_of(taxonomy))
            self._prepared = key, request, self._ranker.first_round(request)
        _, request, first = self._prepared
        known, wrong = ([(row[a], row[b]) for a, b in pairs] for pairs in verdicts(taxonomy))
        placed = {request.root, *(child for child, _ in known)}
        children = [number for number in range(len(terms)) if number not in placed]
        if not children:
            return {}
        request = replace(request, children=children, known=sorted(known), rejected=wrong)
        return SuggestedParents(taxonomy, list(row), self._ranker.second_round(request, first), top)

    def _request(
        self, terms: list[tuple[str, str | None]], root: int | None, language: str
    ) -> ScoringRequest:
        names = [name for name, _ in terms]
        return ScoringRequest(
            terms=names,
            phrases=parse(names, language),
            children=range(len(names)),
            eligible=len(names),
            root=root,
            language=language,
            builtin=self._ranker,
            definitions={number: text for number, (_, text) in enumerate(terms) if text},
        )
