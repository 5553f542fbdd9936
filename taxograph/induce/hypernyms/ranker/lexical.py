"""The shapes in which evidence from strings and dictionaries reaches the networks."""

from dataclasses import dataclass, field

import numpy as np

from taxograph.induce.hypernyms.ranker.sparse import Matrix


@dataclass(frozen=True)
class LexicalFeatures:
    """Features of a term list, by name. Nothing here grows with the square of the list."""

    # Child by parent.
    links: dict[str, Matrix] = field(default_factory=dict)
    # The feature is the child's row of the first matrix times the parent's row of the second.
    overlaps: dict[str, tuple[Matrix, Matrix]] = field(default_factory=dict)
    # Terms that share a column tend to share a parent.
    groups: dict[str, Matrix] = field(default_factory=dict)
    # One number a term.
    terms: dict[str, np.ndarray] = field(default_factory=dict)

    def __or__(self, other: "LexicalFeatures") -> "LexicalFeatures":
        return LexicalFeatures(
            self.links | other.links,
            self.overlaps | other.overlaps,
            self.groups | other.groups,
            self.terms | other.terms,
        )
