"""What the user already knows of a term list: definitions, and edges that are right or wrong."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from taxograph.errors import InputError, some
from taxograph.induce.hypernyms.concepts import Concepts
from taxograph.model import Edge, Taxonomy, fold, tidy
from taxograph.model.graph import split_cycles

NamePair = tuple[str, str]
Pair = tuple[int, int]


@dataclass(frozen=True)
class Guidance:
    """By name. A pair is (child, parent)."""

    known: Sequence[NamePair] = ()
    rejected: Sequence[NamePair] = ()
    definitions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, taxonomy: Taxonomy) -> "Guidance":
        if taxonomy.topics:
            raise InputError("Known edges are is-a edges, and this is a topic tree; give an is-a taxonomy")
        known, rejected = (
            [(taxonomy.term[child].name, taxonomy.term[parent].name) for child, parent in pairs]
            for pairs in verdicts(taxonomy)
        )
        return cls(
            known, rejected, {term.name: term.definition for term in taxonomy.terms if term.definition}
        )

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[str, str | None, str | None]], *, with_parents: bool) -> "Guidance":
        """From a table's names, definitions and parents."""
        known = [(name, parent) for name, _, parent in rows if parent and with_parents]
        return cls(known, (), {name: definition for name, definition, _ in rows if definition})

    @classmethod
    def of_pairs(cls, pairs: Iterable[NamePair]) -> "Guidance":
        known = []
        for pair in pairs:
            ends = pair if isinstance(pair, tuple | list) else ()
            if len(ends) != 2 or not all(isinstance(end, str) and tidy(end) for end in ends):
                raise InputError(
                    f"Known edges are (child, parent) pairs of names, and {pair!r:.60} is not one"
                )
            known.append((tidy(ends[0]), tidy(ends[1])))
        return cls(known)

    def __or__(self, other: "Guidance") -> "Guidance":
        definitions = {**other.definitions, **self.definitions}
        return Guidance([*self.known, *other.known], [*self.rejected, *other.rejected], definitions)

    def unlisted(self, names: Iterable[str]) -> list[str]:
        """The terms of the known edges that the list lacks, in any letter case."""
        listed = set(map(fold, names)) if self.known else set()
        return list(
            {fold(name): name for pair in self.known for name in pair if fold(name) not in listed}.values()
        )

    def numbered(self, concepts: Concepts) -> tuple[list[Pair], list[Pair], dict[int, str]]:
        """The known edges, the rejected ones and the definitions, by concept."""
        if not (self.known or self.rejected or self.definitions):
            return [], [], {}
        number = {fold(name): row for row, spellings in enumerate(concepts.spellings) for name in spellings}

        def between_concepts(pairs: Sequence[NamePair]) -> list[Pair]:
            ends = {(number.get(fold(child), -1), number.get(fold(parent), -1)) for child, parent in pairs}
            return sorted(pair for pair in ends if min(pair) >= 0 and pair[0] != pair[1])

        known = between_concepts(self.known)
        _check(known, concepts)
        defined = {
            number[fold(name)]: text
            for name, text in sorted(self.definitions.items())
            if fold(name) in number
        }
        return known, between_concepts(self.rejected), defined


def verdicts(taxonomy: Taxonomy) -> tuple[list[Pair], list[Pair]]:
    """The edges that are settled, by a verdict or because they were imported; and the rejected ones."""
    settled = [e[:2] for e in taxonomy.edges if e.status == "accepted" or e.source == "import"]
    return settled, [edge[:2] for edge in taxonomy.candidates if edge.status == "rejected"]


def _check(known: list[Pair], concepts: Concepts) -> None:
    names = concepts.names
    if closing := split_cycles([Edge(*pair) for pair in known])[1]:
        shown = some(f"{names[edge.child]} > {names[edge.parent]}" for edge in closing)
        raise InputError(f"The known edges form a cycle ({shown}); remove one of its edges")
    for child, parent in known:
        if child == concepts.root:
            raise InputError(
                f"The root {names[child]!r} is known to be under {names[parent]!r}; "
                "give the top term as --root"
            )
