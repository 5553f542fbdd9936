"""A scorer's answer, checked and held as arrays."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxograph.errors import SettingsError
from taxograph.induce.hypernyms.protocol import ParentScorer, ScoredParent, ScoringRequest

MAX_PARENTS = 32  # Kept of a term's, the best.


@dataclass(frozen=True, eq=False)
class RankedParents(Mapping[int, Sequence[ScoredParent]]):
    """Each child's parents, best first. Objects are made on demand, since there can be millions."""

    children: Sequence[int]
    parents: np.ndarray  # Terms by places; -1 where a term has fewer.
    scores: np.ndarray
    # From a term and a place to that parent's source, model and evidence.
    details: Callable[[int, int], tuple[str, str | None, tuple[str, ...]]]

    @cached_property
    def asked(self) -> np.ndarray:
        """Whether each term is one of `children`."""
        return np.isin(np.arange(len(self.parents)), self.children)

    def at(self, child: int, place: int) -> ScoredParent:
        score = round(self.scores.item(child, place), 4)
        return ScoredParent(self.parents.item(child, place), score, *self.details(child, place))

    def best(self, child: int, count: int, *, among: int) -> list[ScoredParent]:
        """Those of the child's parents that are `among` so many first terms."""
        places = [place for place, parent in enumerate(self.parents[child].tolist()) if 0 <= parent < among]
        return [self.at(child, place) for place in places[:count]]

    def __getitem__(self, child: int) -> list[ScoredParent]:
        if not (0 <= child < len(self.parents) and self.asked[child]):
            raise KeyError(child)
        return self.best(child, MAX_PARENTS, among=len(self.parents))

    def __iter__(self) -> Iterator[int]:
        return iter(self.children)

    def __len__(self) -> int:
        return len(self.children)


def run_scorer(scorer: ParentScorer | None, request: ScoringRequest) -> RankedParents:
    answer = (request.builtin if scorer is None else scorer).score(request)
    if isinstance(answer, RankedParents):
        return answer
    if not isinstance(answer, Mapping):
        raise SettingsError(
            f"The scorer returned a {type(answer).__name__}; return a mapping from term numbers to parents"
        )
    ranked = {child: _checked(request, child, answer.get(child, ())) for child in request.children}
    shape = len(request.terms), max([1, *map(len, ranked.values())])
    parents, scores = np.full(shape, -1, np.int32), np.zeros(shape)
    for child, found in ranked.items():
        parents[child, : len(found)] = [each.parent for each in found]
        scores[child, : len(found)] = [each.score for each in found]
    return RankedParents(request.children, parents, scores, lambda child, place: ranked[child][place][2:])


def _checked(request: ScoringRequest, child: int, found: Sequence[ScoredParent]) -> list[ScoredParent]:
    """Best first, each parent once, and never the term itself."""
    best: dict[int, ScoredParent] = {}
    for each in sorted((ScoredParent(*each) for each in found), key=lambda each: -each.score):
        if each.parent not in range(request.eligible) or not 0 <= each.score <= 1:
            raise SettingsError(
                f"The scorer gave {request.terms[child]!r} the parent {each.parent!r} with the score "
                f"{each.score!r}; give a term number under {request.eligible} and a score from 0 to 1"
            )
        if each.parent != child:
            best.setdefault(each.parent, each._replace(evidence=tuple(each.evidence)))
    return list(best.values())[:MAX_PARENTS]
