"""Asks a namer for the clusters' headings, and drops the clusters for which it has no good one."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.headings.grouping import Cluster
from taxograph.induce.naming.phrases import shared_phrases
from taxograph.induce.naming.protocol import Group, Name, Namer, NamingRequest, run_namer

MEMBERS = 32  # That a namer sees of each cluster.
MIN_COVERAGE = 0.25  # A heading that is expected to cover less is worse than none.


class Heading(NamedTuple):
    name: Name
    terms: list[int]  # Rows of the terms directly under it.
    children: list["Heading"]


class Context(NamedTuple):
    """What all the headings of one list share."""

    language: str
    encode: Callable[[Sequence[str]], np.ndarray]
    namer: Namer
    seed: int


def name_clusters(
    clusters: list[Cluster],
    terms: Sequence[str],
    vectors: np.ndarray,
    above: str | None,
    taken: Sequence[str],
    context: Context,
) -> Heading:
    """The headings, under one that stands for `above`."""
    top = Cluster(np.arange(len(terms)), clusters)
    keys = {cluster: str(number) for number, cluster in enumerate(top.walk())}
    parents = {child: keys[cluster] for cluster in keys for child in cluster.children}
    random = np.random.default_rng(context.seed)
    samples = [random.permutation(cluster.rows)[:MEMBERS] for cluster in keys]
    members = [[terms[row] for row in rows] for rows in samples]
    groups = [
        Group(
            key=key,
            parent=parents.get(cluster),
            size=len(cluster.rows),
            members=texts,
            vectors=vectors[rows],
            phrases=phrases,
            name=(above or "all terms") if cluster is top else None,
            fixed=cluster is top,
        )
        for (cluster, key), rows, texts, phrases in zip(
            keys.items(), samples, members, shared_phrases(members, context.language), strict=True
        )
    ]
    request = NamingRequest(
        groups=groups, kind="terms", language=context.language, taken=taken, encode=context.encode
    )
    names = run_namer(context.namer, request)

    def contents(cluster: Cluster) -> Iterator[int | Heading]:
        if not cluster.children:
            yield from cluster.rows.tolist()
        for child in cluster.children:
            name, inside = names[keys[child]], list(contents(child))
            if len(inside) > 1 and (name.score is None or name.score > MIN_COVERAGE):
                yield _heading(name, inside)
            else:
                yield from inside

    return _heading(Name(above or ""), list(contents(top)))


def _heading(name: Name, inside: list[int | Heading]) -> Heading:
    return Heading(
        name,
        [each for each in inside if isinstance(each, int)],
        [h for h in inside if isinstance(h, Heading)],
    )
