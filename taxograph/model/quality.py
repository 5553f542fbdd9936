"""What a curator should look at before a taxonomy is published."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from taxograph.model.graph import adjacency, depths, reachable
from taxograph.model.labels import plain_spaces
from taxograph.model.names import fold
from taxograph.model.rows import Edge
from taxograph.model.taxonomy import Taxonomy


class Finding(NamedTuple):
    kind: str  # Such as cycle, orphan, redundant edge, duplicate label or missing label.
    terms: tuple[str, ...]  # Names; for an edge, the child's and then the parent's.
    detail: str = ""

    def __str__(self) -> str:
        names = (" = " if self.kind == "duplicate label" else " -> ").join(self.terms)
        return f"{names}  ({self.detail})" if self.detail else names


def findings(taxonomy: Taxonomy) -> list[Finding]:
    if taxonomy.topics:
        return list(_duplicates([(t.name, t.key) for t in taxonomy.topics if t.parent is not None]))
    name = {term.id: term.name for term in taxonomy.terms}
    linked = taxonomy.parents.keys() | taxonomy.children.keys()
    return [
        *(Finding("cycle", (name[e.child], name[e.parent]), "set aside") for e in set_aside(taxonomy)),
        *(Finding("orphan", (term.name,)) for term in taxonomy.terms if term.id not in linked),
        *(
            Finding("redundant edge", (name[child], name[parent]), f"implied through {name[other]!r}")
            for (child, parent), other in redundant([edge[:2] for edge in taxonomy.edges]).items()
        ),
        *_duplicates([(term.name, term.uri or f"#{term.id}") for term in taxonomy.terms]),
        *_missing_labels(taxonomy),
        *_related_ancestors(taxonomy),
        *_ambiguous_labels(taxonomy),
    ]


def set_aside(taxonomy: Taxonomy) -> list[Edge]:
    """The imported edges that would have closed a cycle, less those that were rejected since."""
    return [edge for edge in taxonomy.candidates if edge.source == "cycle" and edge.status != "rejected"]


def redundant(pairs: Sequence[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """The (child, parent) pairs that a longer path implies, each with the parent on that path."""
    parents = adjacency(pairs)
    if len(parents) == len(pairs):
        return {}
    depth = depths(pairs)
    found = {}
    for child in depth:  # From the top down, so that each search runs over links already thinned.
        own = parents.get(child, ())
        if len(own) < 2 or (highest := min(depth[each] for each in own)) == depth[child] - 1:
            continue
        through: dict[int, int] = {}
        for parent in sorted(own, key=depth.__getitem__, reverse=True):
            if parent in through:
                found[child, parent] = through[parent]
                continue
            waiting = [parent]
            while waiting:
                for above in parents.get(waiting.pop(), ()):
                    if above not in through and depth[above] >= highest:
                        through[above] = parent
                        waiting.append(above)
        parents[child] = [parent for parent in own if parent not in through]
    return found


def _duplicates(named: list[tuple[str, str]]) -> Iterator[Finding]:
    for group in adjacency((fold(plain_spaces(name)), (name, key)) for name, key in named).values():
        if len(group) > 1:
            yield Finding("duplicate label", tuple(name for name, _ in group), ", ".join(k for _, k in group))


def _related_ancestors(taxonomy: Taxonomy) -> Iterator[Finding]:
    """SKOS lets two concepts be linked associatively or hierarchically, but not both (S27)."""
    depth = taxonomy.term_depth
    for pair in taxonomy.related:
        upper, lower = sorted(pair, key=lambda id: depth.get(id, 0))
        if depth.get(upper, 0) < depth.get(lower, 0) and upper in reachable(taxonomy.parents, lower):
            yield Finding("related ancestor", (taxonomy.term[lower].name, taxonomy.term[upper].name))


def _ambiguous_labels(taxonomy: Taxonomy) -> Iterator[Finding]:
    named = {fold(term.name): term for term in taxonomy.terms}
    for term in taxonomy.terms:
        for label in term.alt_names:
            if (other := named.get(fold(label))) and fold(other.name) != fold(term.name):
                yield Finding("ambiguous label", (other.name,), f"also an alternative name of {term.name!r}")


def _missing_labels(taxonomy: Taxonomy) -> Iterator[Finding]:
    """Names that import had to borrow, and gaps in a translation that most concepts have."""
    borrowed = set(taxonomy.provenance.params.get("unlabelled", ()))
    spoken = [{label.language for label in term.labels if label.kind == "pref"} for term in taxonomy.terms]
    counts = Counter(language for languages in spoken for language in languages)
    usual = {language for language, count in counts.items() if count > len(spoken) / 2}
    for term, languages in zip(taxonomy.terms, spoken, strict=True):
        lacking = [taxonomy.provenance.language] * (term.name in borrowed) + sorted(usual - languages)
        if lacking:
            yield Finding("missing label", (term.name,), f"in {', '.join(lacking)}")
