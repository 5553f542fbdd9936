"""Subtopics for one leaf of a finished tree."""

from collections import deque
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph.errors import InputError, SettingsError
from taxograph.induce.topics.adaptive.build import refine, routed_sample, space_of
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.stage import read_stage, with_stage
from taxograph.induce.topics.documents import place
from taxograph.induce.topics.router import Router, next_cluster
from taxograph.induce.topics.sample import draw_sample
from taxograph.induce.topics.tree import with_documents
from taxograph.model import Corpus, Document, Taxonomy
from taxograph.parallel import Runner

MIN_OWN_SHARE = 0.1  # If fewer of the topic's ids lead to it again, they are another corpus's ids.


def split(
    tree: Taxonomy,
    key: str,
    corpus: Corpus,
    settings: AdaptiveSettings,
    runner: Runner,
    jobs: int | None = None,
) -> Taxonomy:
    """Subtopics for one leaf, found in a space of its own documents."""
    topic = tree.topic[key]
    Router.of(tree)
    if key in tree.subtopics:
        raise SettingsError(f"{topic.name!r} has subtopics already; split one of them, or merge them first")
    names = frozenset(document.name for document in tree.documents if document.topic == key)
    sample = draw_sample(corpus, runner, names)
    sample, clusters = routed_sample(tree, sample, settings, jobs)
    is_own = np.isin(clusters, topic.cells)
    if not sample.texts or is_own.mean() < MIN_OWN_SHARE:
        raise InputError(
            f"The corpus does not hold the documents of {topic.name!r}; give the one that made the tree"
        )
    own = sample._replace(texts=[text for text, keep in zip(sample.texts, is_own, strict=True) if keep])
    with threadpool_limits(1):
        result = refine(tree, key, clusters[is_own], space_of(own, settings, jobs), settings, jobs)
    moved: dict[str, deque[Document]] = {}
    for document in place(
        result, corpus, runner, Router.of(result, jobs, replace(settings.encoder, name=None)), only=names
    )[0]:
        if key in result.path(document.topic):
            moved.setdefault(document.name, deque()).append(document)
    documents = [
        moved[d.name].popleft() if d.topic == key and moved.get(d.name) else d for d in tree.documents
    ]
    return with_documents(result, documents)


def graft_split(tree: Taxonomy, key: str, artifact: bytes) -> tuple[Taxonomy, list[int]]:
    """An earlier split's stage, now below `key`; and its new clusters, in the order of the old ones."""
    stage = read_stage(artifact)
    parts = list(range(len(stage.centroids)))
    stage = replace(stage, first=next_cluster(tree), splits=[(list(tree.topic[key].cells), parts)])
    return replace(tree, artifacts=with_stage(tree.artifacts, stage)), [stage.first + part for part in parts]
