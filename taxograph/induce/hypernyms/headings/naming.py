"""From terms to a tree of headings: cluster, name, and mend what the names show to be wrong."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.headings.grouping import HeadingCluster, group_terms
from taxograph.induce.naming.alignment import is_default_encoder, remembering
from taxograph.induce.naming.namer import HeadingNamer
from taxograph.induce.naming.phrases import shared_phrases
from taxograph.induce.naming.protocol import Group, Name, Namer, NamingRequest, run_namer
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.induce.naming.words import EXAMPLES, as_examples, heading_key
from taxograph.vectors.table import unit

MEMBERS = 32  # That a namer sees of each cluster.
# A heading that is expected to cover less is worse than none, or than the heading above it.
MIN_COVERAGE, MIN_COVERAGE_UNDER_HEADING = 0.38, 0.45
MIN_COVERAGE_IF_MAPPED = 0.55  # The scorer is too sure of another encoder's vectors.
MIN_COVERAGE_OF_LISTED = 0.7  # One of the terms themselves is more often a sibling than a heading.
# The default encoder's cosine between a family and a heading, below which it leaves, and from which it joins.
STAYS, JOINS = 0.3, 0.32
LIKENESS_EXCESS = 0.1  # Terms are this much nearer to other terms than to a heading.
MERGES = 0.5  # The same, between a nameless family and another family's heading.


class Heading(NamedTuple):
    name: Name
    terms: list[int]  # Rows of the terms directly under it.
    children: list["Heading"]

    def walk(self) -> Iterator["Heading"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def rows(self) -> list[int]:
        """Of the terms here and below."""
        return [row for heading in self.walk() for row in heading.terms]


def merged(headings: list[Heading]) -> list[Heading]:
    """Those with one name become one."""
    by_key: dict[str, Heading] = {}
    for name, terms, children in headings:
        first = by_key.setdefault(heading_key(name.text), Heading(name, [], []))
        first.terms.extend(terms)
        first.children.extend(children)
    return list(by_key.values())


class HeadingContext(NamedTuple):
    """What all the headings of one list share."""

    language: str
    encode: Callable[[Sequence[str]], np.ndarray]
    namer: Namer | None  # The caller's own.
    seed: int


def invent_headings(
    terms: Sequence[str],
    vectors: np.ndarray,
    above: str | None,
    taken: Sequence[str],
    context: HeadingContext,
) -> Heading:
    """The headings, under one that stands for `above`."""

    context = context._replace(encode=remembering(context.encode))

    def describe(families: Sequence[HeadingCluster]) -> np.ndarray:
        examples = [
            as_examples([terms[row] for row in f.rows[:EXAMPLES]], context.language) for f in families
        ]
        centroids = np.array([vectors[family.rows].mean(axis=0) for family in families])
        return unit(unit(centroids) + context.encode(examples))

    vocabulary = load_vocabulary()
    is_default = context.language == "en" and is_default_encoder(context.encode, vocabulary)
    clusters = group_terms(vectors, describe, vocabulary if is_default else None, context.seed)
    top = HeadingCluster(np.arange(len(terms)), clusters)
    names = _names(top, terms, vectors, above, taken, context)
    listed = set(map(heading_key, terms))
    names = {
        cluster: name
        for cluster, name in names.items()
        if heading_key(name.text) not in listed or not _is_poor(name, MIN_COVERAGE_OF_LISTED)
    }
    top.children = list(_pruned(clusters, names, MIN_COVERAGE if is_default else MIN_COVERAGE_IF_MAPPED))
    if is_default:
        _rehome(top, names, describe, context)
        _absorb(top, names, describe, context)
    return _heading(Name(above or ""), top, names)


def renamed(
    top: Heading, terms: Sequence[str], vectors: np.ndarray, taken: Sequence[str], context: HeadingContext
) -> Heading:
    """The same groups, named by the context's namer."""
    random = np.random.default_rng(context.seed)

    def cluster(heading: Heading) -> HeadingCluster:
        children = list(map(cluster, heading.children))
        return HeadingCluster(random.permutation(heading.rows()), children, heading.name.text)

    def named(heading: Heading, own: HeadingCluster) -> Heading:
        children = list(map(named, heading.children, own.children))
        name = names.get(own, heading.name)
        return Heading(heading.name if name.text == heading.name.text else name, heading.terms, children)

    names = _names(clusters := cluster(top), terms, vectors, top.name.text, taken, context)
    return named(top, clusters)


def _names(
    top: HeadingCluster,
    terms: Sequence[str],
    vectors: np.ndarray,
    above: str | None,
    taken: Sequence[str],
    context: HeadingContext,
) -> dict[HeadingCluster, Name]:
    keys = {cluster: str(number) for number, cluster in enumerate(top.walk())}
    parents = {child: keys[cluster] for cluster in keys for child in cluster.children}
    random = np.random.default_rng(context.seed)
    samples = [(random.permutation(c.rows) if c.children else c.rows)[:MEMBERS] for c in keys]
    members = [[terms[row] for row in rows] for rows in samples]
    phrases = shared_phrases(members, context.language)
    groups = [
        Group(
            key=key,
            parent=parents.get(cluster),
            size=len(cluster.rows),
            members=members[number],
            vectors=vectors[samples[number]],
            phrases=phrases[number],
            name=(above or "all terms") if cluster is top else cluster.name,
            fixed=cluster is top,
        )
        for number, (cluster, key) in enumerate(keys.items())
    ]
    request = NamingRequest(
        groups=groups, kind="terms", language=context.language, taken=taken, encode=context.encode
    )
    names = run_namer(HeadingNamer() if context.namer is None else context.namer, request)
    return {cluster: names[key] for cluster, key in keys.items() if key in names}


def _pruned(
    clusters: list[HeadingCluster], names: dict[HeadingCluster, Name], least: float
) -> Iterator[HeadingCluster]:
    """Forgets poor names. A parent without a name makes way for its children; a family stays, nameless."""
    for cluster in clusters:
        if cluster in names and _is_poor(names[cluster], least):
            del names[cluster]
        below = max(least, MIN_COVERAGE_UNDER_HEADING) if cluster in names else least
        cluster.children = list(_pruned(cluster.children, names, below))
        yield from [cluster] if cluster in names else cluster.children or [cluster]


def _is_poor(name: Name, least: float) -> bool:
    return name.score is not None and name.score <= least


def _rehome(
    top: HeadingCluster,
    names: dict[HeadingCluster, Name],
    describe: Callable[[Sequence[HeadingCluster]], np.ndarray],
    context: HeadingContext,
) -> None:
    """Clusters were formed before they had names. A family that its heading does not cover moves out."""
    parents = {child: cluster for cluster in top.walk() for child in cluster.children}
    families = [cluster for cluster in parents if not cluster.children]
    homes = [cluster for cluster in parents if cluster.children]
    if not homes:
        return
    column = {home: number for number, home in enumerate(homes)}
    points = describe(families)
    if named := [number for number, family in enumerate(families) if family in names]:
        points[named] = unit(points[named] + context.encode([names[families[n]].text for n in named]))
    # A family lies under "X and Y" if it lies under either.
    halves = [names[home].text.split(" and ") for home in homes]
    cosines = np.maximum(*(points @ context.encode([each[side] for each in halves]).T for side in (0, -1)))
    # The encoder hardly knows a nameless family's terms, so it goes where the named ones are most like it.
    contents = np.zeros((len(homes), points.shape[1]), np.float32)
    for number in named:
        if (home := parents[families[number]]) is not top:
            contents[column[home]] += points[number]
    nameless = [number for number, family in enumerate(families) if family not in names]
    cosines[nameless] = points[nameless] @ unit(contents).T - LIKENESS_EXCESS
    for family, row in zip(families, cosines, strict=True):
        old = parents[family]
        if family not in names and row.max() >= JOINS:
            row[row < row.max()] = 0
        # A language model's heading may be right in ways that the encoder cannot see.
        if old is not top and (row[column[old]] >= STAYS or names[old].score is None):
            continue
        best = homes[int(row.argmax())] if row.max() >= JOINS else parents.get(old, top)
        old.children.remove(family)
        best.children.append(family)
        if best is not top and family in names and _is_poor(names[family], MIN_COVERAGE_UNDER_HEADING):
            del names[family]
    for home in homes:
        home.rows = home.rows[:0]  # Its terms are its children's, and it may have lost them all.


def _absorb(
    top: HeadingCluster,
    names: Mapping[HeadingCluster, Name],
    describe: Callable[[Sequence[HeadingCluster]], np.ndarray],
    context: HeadingContext,
) -> None:
    """A family is often nameless because it is half of one, whose other half took the name."""
    families = [cluster for cluster in top.walk() if not cluster.children and len(cluster.rows)]
    named, nameless = [f for f in families if f in names], [f for f in families if f not in names]
    if named and nameless:
        cosines = describe(nameless) @ context.encode([names[family].text for family in named]).T
        for family, row in zip(nameless, cosines, strict=True):
            if row.max() >= MERGES:
                other = named[int(row.argmax())]
                other.rows, family.rows = np.concatenate([other.rows, family.rows]), family.rows[:0]


def _heading(name: Name, cluster: HeadingCluster, names: Mapping[HeadingCluster, Name]) -> Heading:
    """A heading over one thing alone is left out."""
    terms, children = [] if cluster.children else cluster.rows.tolist(), []
    for child in cluster.children:
        below = _heading(names.get(child, name), child, names)
        if child in names and len(below.terms) + len(below.children) > 1:
            children.append(below)
        else:
            terms += below.terms
            children += below.children
    return Heading(name, terms, children)
