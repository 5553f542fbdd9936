"""Groups of novel documents become topics, each under the parent that most of them were sent to."""

from collections import Counter
from dataclasses import replace

import numpy as np

from taxograph.induce.topics.adaptive.branches import attach_branches
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.space import learn_space
from taxograph.induce.topics.exemplars.examples import ExampleSet, with_examples
from taxograph.induce.topics.exemplars.fitting import digests
from taxograph.induce.topics.exemplars.vectors import SHORT_DETAIL
from taxograph.induce.topics.router import Router, next_cluster
from taxograph.induce.topics.sample import Sample
from taxograph.model import ROOT_KEY, Taxonomy

MAX_EXAMPLES = 40  # Stored for each topic, evenly from its centre to its edge.
BONUS, HASHED_BONUS = 0.02, 0.05  # Hashed words miss the documents that say the same in other words.
MAX_STRAYS = 0.1  # Familiar documents that a topic may be expected to take, for each of its own.
MIN_PARENT_SHARE = 0.5
# Documents that are read to name the topics: of each new one, and of all old ones, to contrast with them.
DESCRIBED, CONTRASTED = 60, 600


def with_proposals(
    tree: Taxonomy,
    groups: list[np.ndarray],
    sample: Sample,
    vectors: np.ndarray,
    homes: list[str],
    settings: AdaptiveSettings,
    jobs: int | None,
) -> Taxonomy:
    """`homes` are the topics that the sample's documents go to now."""
    first, index, sets = next_cluster(tree), Router.of(tree).require_index(), []
    bonus = BONUS if index.idf is None or index.detail != SHORT_DETAIL else HASHED_BONUS
    for cluster, group in enumerate(groups, first):
        rows = _evenly(group, MAX_EXAMPLES)
        kept = ExampleSet.of(cluster, vectors[rows], digests(sample.sources[row] for row in rows), bonus)
        sets.append(kept.limited(index, MAX_STRAYS * len(group) / len(homes)))
    others = np.setdiff1d(np.arange(len(homes)), np.concatenate(groups))[:CONTRASTED]
    described = [_evenly(group, DESCRIBED) for group in groups]
    read = np.sort(np.concatenate([others, *described]))
    space = learn_space(Sample([sample.texts[row] for row in read.tolist()], False), settings, jobs)
    new = [
        (
            _parent(tree, [homes[row] for row in group]),
            Branch(rows=np.searchsorted(read, rows), clusters=(n,)),
        )
        for n, (group, rows) in enumerate(zip(groups, described, strict=True), first)
    ]
    paths = {int(np.searchsorted(read, row)): {ROOT_KEY, *tree.path(homes[row])} for row in others}
    top = _branch(tree, ROOT_KEY, new, paths)
    tree = replace(tree, artifacts=with_examples(tree.artifacts, sets))
    return attach_branches(tree, top, space, settings.namer, jobs, only_new=True)


def _evenly(rows: np.ndarray, count: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)]


def _parent(tree: Taxonomy, homes: list[str]) -> str:
    """The lowest topic with subtopics that holds enough of the documents."""
    counts = Counter(key for home in homes for key in tree.path(home) if key in tree.subtopics)
    holding = [key for key, count in counts.most_common() if count >= MIN_PARENT_SHARE * len(homes)]
    return max(holding, key=lambda key: tree.topic[key].depth, default=ROOT_KEY)


def _branch(tree: Taxonomy, key: str, new: list[tuple[str, Branch]], paths: dict[int, set[str]]) -> Branch:
    """The new topics at and below `key`, with their ancestors and those of their siblings that have rows."""
    below = [(parent, branch) for parent, branch in new if key in (ROOT_KEY, *tree.path(parent))]
    old = (_branch(tree, child, below, paths) for child in tree.subtopics.get(key, ()) if below)
    children = [*(each for each in old if len(each.rows)), *(each for parent, each in below if parent == key)]
    own = np.array([row for row, path in paths.items() if key in path], int)
    rows = np.sort(np.concatenate([own, *(branch.rows for _, branch in below)]))
    return Branch(key=key, name=tree.topic[key].name, rows=rows, children=children)
