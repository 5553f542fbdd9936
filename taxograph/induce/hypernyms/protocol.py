"""What a parent scorer is given, and what it returns. Terms are numbered by their place in the request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, runtime_checkable

from taxograph.induce.hypernyms.phrases import Phrase


class ScoredParent(NamedTuple):
    parent: int
    score: float  # The probability that this is the term's direct parent.
    source: str = "scorer"  # This and the next two are stored on the edge.
    model: str | None = None
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ScoringRequest:
    terms: Sequence[str]
    phrases: Sequence[Phrase]  # The terms, parsed.
    children: Sequence[int]  # The terms that need a parent.
    eligible: int  # The first so many terms can be parents: all of them, except in `expand`.
    root: int | None
    language: str
    builtin: "ParentScorer"
    definitions: Mapping[int, str] = field(default_factory=dict)
    known: Sequence[tuple[int, int]] = ()  # (child, parent) pairs that are settled; none closes a cycle.
    rejected: Sequence[tuple[int, int]] = ()
    stated: Mapping[tuple[int, int], float] = field(default_factory=dict)  # Log odds that a corpus adds.

    @cached_property
    def ranked(self) -> Mapping[int, Sequence[ScoredParent]]:
        """The built-in ranker's parents for each of `children`, best first. It runs on first use."""
        return self.builtin.score(self)


@runtime_checkable
class ParentScorer(Protocol):
    def score(self, request: ScoringRequest, /) -> Mapping[int, Sequence[ScoredParent]]:
        """Parents for each of `request.children`, in any order. A term that is left out gets none.

        The caller applies the cut-off, keeps the graph free of cycles and stores the runners-up.
        """
        ...
