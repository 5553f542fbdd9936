"""Splits nodes level by level. The nodes of a level share nothing, so they run side by side."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.induce.topics.taxogen.embedding import embedder, part
from taxograph.induce.topics.taxogen.index import Index
from taxograph.induce.topics.taxogen.settings import TaxogenSettings
from taxograph.induce.topics.taxogen.split import TermCluster, split
from taxograph.induce.topics.taxogen.subcorpus import FINDERS, Search
from taxograph.parallel import Runner


@dataclass
class TermNode:
    """A node. Its place in the list that `grow` returns is its number, and parents come first."""

    cluster: TermCluster
    parent: int = -1
    depth: int = 0
    children: list[int] = field(default_factory=list)

    def stays(self, tree: list["TermNode"]) -> np.ndarray:
        """Which of the cluster's terms have their home here."""
        below = [tree[child].cluster.terms for child in self.children]
        return ~np.isin(self.cluster.terms, np.concatenate([[], *below]))


class _Task(NamedTuple):
    number: int
    depth: int
    cluster: TermCluster
    subcorpus: np.ndarray | None  # None keeps the vectors that the cluster was found in.


def grow(index: Index, terms: np.ndarray, settings: TaxogenSettings, runner: Runner) -> list[TermNode]:
    """The root holds `terms` and every document."""
    blank = np.zeros(len(terms))
    root = TermCluster(terms, index.vectors[terms], blank, blank, blank, np.arange(index.counts.shape[0]))
    tree, tasks = [TermNode(root)], [_Task(0, 0, root, None)]
    # Workers need neither the index's caches nor the user's lists, which are large.
    lean, settings = replace(index), replace(settings, terms=None, word_vectors=None)
    for depth in range(1, settings.depth + 1):
        # The longest first, so that no worker is left alone with one at the end.
        tasks.sort(key=lambda task: -len(task.cluster.terms if task.subcorpus is None else task.subcorpus))
        results = runner.map(_split_node, tasks, lean, settings)
        done, tasks = zip(tasks, progress.track(results, f"level {depth}", len(tasks)), strict=True), []
        for task, children in sorted(done, key=lambda pair: pair[0].number):
            for cluster, subcorpus in children:
                if (
                    len(cluster.terms) >= settings.min_terms
                    and len(cluster.documents) >= settings.min_documents
                ):
                    tasks.append(_Task(len(tree), depth, cluster, subcorpus))
                tree[task.number].children.append(len(tree))
                tree.append(TermNode(cluster, task.number, depth))
    return tree


def _split_node(
    task: _Task, index: Index, settings: TaxogenSettings
) -> list[tuple[TermCluster, np.ndarray | None]]:
    """A node's children, each with the sub-corpus that its own split will need."""
    seed = int(np.random.SeedSequence([settings.seed, task.number]).generate_state(1)[0] >> 1)
    node, embed = task.cluster, embedder(settings)
    with threadpool_limits(1):  # Sums differ in their last bits with the number of threads.
        vectors = node.vectors
        if task.subcorpus is not None:
            vectors = embed(part(index.text, task.subcorpus), node.terms, seed)
        children = split(
            node.terms, vectors, node.documents, index.counts, settings, depth=task.depth, seed=seed
        )
        if not (children and settings.local_vectors and task.depth + 1 < settings.depth):
            return [(child, None) for child in children]
        find = FINDERS[settings.subcorpus] if isinstance(settings.subcorpus, str) else settings.subcorpus
        enough = index.counts.shape[0] // (len(children) * (task.depth + 1))
        return list(zip(children, find(Search(children, index, settings.neighbours, enough)), strict=True))
