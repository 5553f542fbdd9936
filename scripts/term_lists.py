"""Cuts hierarchies into term lists of the sizes and kinds that users bring, with their answers."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scripts.hierarchies import Hierarchy, Pairs
from scripts.leak_filter import leaking
from taxograph.model.graph import adjacency, reachable

MIXED = "mixed"  # The source of a list that is drawn from several.
SMALLEST, LARGEST = 20, 1000  # Terms in a branch.
POOLED = 150, 800  # Small top branches are pooled under the source's root, up to a size in this range.
UNRELATED, UNRELATED_TERMS = 150, 8  # Lists with one term from each of several sources.
FLAT_SIZES = 12, 40, 120, 250


class TermList(NamedTuple):
    source: str
    fold: int
    language: str
    kind: str  # branch, tiny, gapped, flat or mixed
    names: list[str]
    root: str | None
    pairs: Pairs
    hidden: Pairs  # Edges that a reported gold could give away. They are neither right nor wrong.
    definitions: dict[str, str]


def branch_lists(hierarchies: Iterable[Hierarchy], golds: dict[str, set[str]]) -> list[TermList]:
    """Whole branches with their roots. Together they hold nearly every edge once."""
    lists = []
    for each in hierarchies:
        rng, leaks = random.Random(each.source), leaking(each.pairs, each.language, golds)
        for top, edges in _branches(each, rng):
            names = sorted({name for pair in edges for name in pair})
            hidden = leaking(edges, each.language, golds) if top == each.root else edges & leaks
            lists.append(TermList(*each[:3], "branch", names, top, edges - hidden, hidden, each.definitions))
    return lists


def _branches(hierarchy: Hierarchy, rng: random.Random) -> Iterator[tuple[str, Pairs]]:
    """The largest branches that fit. The small ones beside them are pooled under their parent or the root."""
    children = adjacency((parent, child) for child, parent in sorted(hierarchy.pairs))
    tops = sorted(children.keys() - {child for child, _ in hierarchy.pairs})
    waiting, seen = [(hierarchy.root if len(tops) > 1 else None, tops)], set()

    def edges_under(top: str) -> Pairs:
        return {(c, p) for p in reachable(children, top) for c in children.get(p, ()) if c != top}

    for parent, members in waiting:
        pool, limit = set(), rng.randint(*POOLED)
        for top in (member for member in members if member not in seen):
            seen.add(top)
            edges = edges_under(top)
            if len(edges) > LARGEST:
                waiting.append((top, children[top]))
            elif len(edges) >= (POOLED[0] if parent else SMALLEST):
                yield top, edges
            elif parent and top != parent:
                pool |= {pair for pair in edges if pair[0] != parent} | {(top, parent)}
            if parent and len(pool) >= limit:
                yield parent, pool
                pool, limit = set(), rng.randint(*POOLED)
        if parent and len(pool) >= SMALLEST:
            yield parent, pool


def among(pairs: Pairs, kept: set[str]) -> Pairs:
    """Each kept term under its nearest kept ancestors."""
    parents = adjacency(sorted(pairs))
    skipped = {term: above for term, above in parents.items() if term not in kept}
    return {(t, above) for t in kept for above in reachable(skipped, *parents.get(t, ())) & kept - {t}}


def derived_lists(branch: TermList, golds: dict[str, set[str]], rng: random.Random) -> Iterator[TermList]:
    """Parts of a branch, most of them with no root named."""
    edges = branch.pairs | branch.hidden
    for kind, kept, rooted in _parts(branch, edges, rng):
        kept |= {branch.root} if rooted else set()
        left = among(edges, kept)
        leaks = leaking(left, branch.language, golds)
        if len(kept) > 1:
            root = branch.root if rooted else None
            yield branch._replace(kind=kind, names=sorted(kept), root=root, pairs=left - leaks, hidden=leaks)


def _parts(branch: TermList, edges: Pairs, rng: random.Random) -> Iterator[tuple[str, set[str], bool]]:
    parents, children = adjacency(sorted(edges)), adjacency((b, a) for a, b in sorted(edges))

    def with_ancestors(count: int, share: float) -> set[str]:
        drawn = rng.sample(sorted(parents), min(count, len(parents)))
        return {
            *drawn,
            *(t for t in sorted(reachable(parents, *drawn) - {branch.root}) if rng.random() < share),
        }

    yield "tiny", with_ancestors(rng.randint(1, 9), 0.75), rng.random() < 0.7
    yield "gapped", with_ancestors(rng.choice([6, 12, 30, 100]), rng.random()), rng.random() < 0.3
    top = rng.choice(sorted(edges))[1]
    below = sorted(reachable(children, top) - {top})
    yield "tiny", {top, *rng.choices(below, k=rng.choice([1, 1, 2, 3]))}, False
    family = children[rng.choice(sorted(edges))[1]]
    yield "flat", set(rng.sample(family, min(len(family), rng.randint(2, 15)))), False
    # Leaves, in whole sibling groups or scattered.
    leaves = [term for _, group in rng.sample(sorted(children.items()), len(children)) for term in group]
    leaves = [term for term in leaves if term not in children]
    if rng.random() < 0.3:
        rng.shuffle(leaves)
    yield "flat", set(leaves[: rng.choice(FLAT_SIZES)]), rng.random() < 0.3


def mixed_lists(lists: list[TermList], rng: random.Random) -> Iterator[TermList]:
    """Tiny lists of two subjects, and unrelated terms: not every list is one tree."""
    tiny = [each for each in lists if each.kind == "tiny" and each.language == "en"]
    for number in range(UNRELATED):
        drawn = list(
            {each.source: each for each in rng.sample(tiny, rng.randint(2, UNRELATED_TERMS))}.values()
        )
        empty = drawn[0]._replace(
            source=MIXED, kind="mixed", root=None, pairs=set(), hidden=set(), definitions={}
        )
        a, b = drawn[0], drawn[-1]
        if number % 3 == 0 and not {*a.names} & {*b.names}:
            yield empty._replace(names=a.names + b.names, pairs=a.pairs | b.pairs, hidden=a.hidden | b.hidden)
        elif len(drawn) > 1:
            yield empty._replace(names=sorted({rng.choice(each.names) for each in drawn}))
