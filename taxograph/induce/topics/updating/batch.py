"""Adds a batch of documents to a tree, whose topics and earlier documents all stay as they are."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.errors import InputError
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.stage import stages_of
from taxograph.induce.topics.assign import is_english_only, warn_of_other_language
from taxograph.induce.topics.documents import place
from taxograph.induce.topics.embeddings import GivenEmbeddings
from taxograph.induce.topics.exemplars.fitting import digests
from taxograph.induce.topics.exemplars.index import Neighbours
from taxograph.induce.topics.exemplars.stored import with_batch_vectors
from taxograph.induce.topics.noise.boilerplate import boilerplate_of
from taxograph.induce.topics.noise.cleaning import clean_sample
from taxograph.induce.topics.router import ExemplarComparison, Router
from taxograph.induce.topics.sample import Sample, draw_sample
from taxograph.induce.topics.tree import with_documents
from taxograph.induce.topics.updating.novelty import novel_groups
from taxograph.induce.topics.updating.overlap import unseen
from taxograph.induce.topics.updating.proposals import with_proposals
from taxograph.model import ROOT_KEY, Corpus, Taxonomy
from taxograph.parallel import Runner
from taxograph.terms.identification import language_shares

# A group less similar to the tree than this, beside the tree's own documents, has no parent in it.
MIN_RELATEDNESS = 0.62
MAX_EXAMINED = 20_000  # Documents among which new subjects are sought; finding neighbours is quadratic.


def add_batch(
    tree: Taxonomy, corpus: Corpus, batch: str, settings: AdaptiveSettings, runner: Runner, jobs: int | None
) -> Taxonomy:
    """A document whose id and text the tree holds already is left out, so exports may overlap."""
    Router.of(tree).require_index()
    corpus = unseen(corpus, tree)
    sample = draw_sample(corpus, runner)
    if not sample.texts:
        raise InputError("There is nothing to add: the documents are empty, or the tree holds them already")
    if is_english_only(tree):
        warn_of_other_language(language_shares(sample.texts))
    settings = replace(settings, encoder=replace(settings.encoder, cache={}))
    with threadpool_limits(1):
        tree = _with_new_topics(tree, Sample(sample.texts[:MAX_EXAMINED], False), settings, jobs)
    del sample
    added = place(tree, corpus, runner, Router.of(tree, jobs, settings.encoder), batch=batch)[0]
    return with_documents(tree, [*tree.documents, *added])


def _with_new_topics(
    tree: Taxonomy, sample: Sample, settings: AdaptiveSettings, jobs: int | None
) -> Taxonomy:
    if not isinstance(settings.encoder.model, GivenEmbeddings):
        sample, boilerplate = clean_sample(sample, boilerplate_of(tree.artifacts))
        tree = replace(tree, artifacts=boilerplate.added_to(tree.artifacts))
    for stage in stages_of(tree.artifacts)[:1]:
        if (encoder := stage.projection.encoder) and stage.projection.dense is not None:
            # Fills the cache, which serves both passes and the naming.
            replace(encoder, source=settings.encoder).encode(sample.texts, jobs, exact=True)
    router = Router.of(tree, jobs, settings.encoder)
    with progress.stage("finding new subjects"):
        topics, compared = _compared(router, sample.sources)
        groups = novel_groups(compared, index := router.require_index(), settings.seed, jobs)
    tree = replace(
        tree, artifacts=with_batch_vectors(tree.artifacts, compared.vectors, digests(sample.sources))
    )
    homes = [tree.topics[number].key for number in topics.tolist()]
    for group in groups:
        if compared.neighbours.similarity[group].mean() < MIN_RELATEDNESS * index.mean_density:
            for row in group.tolist():
                homes[row] = ROOT_KEY
    return with_proposals(tree, groups, sample, compared.vectors, homes, settings, jobs) if groups else tree


def _compared(router: Router, texts: list[str]) -> tuple[np.ndarray, ExemplarComparison]:
    parts = []
    for routed in router.in_shards(texts, compare=True):
        assert routed.comparison is not None
        vectors, neighbours, closeness = routed.comparison
        parts.append((router.topics(routed)[0], vectors, *neighbours, closeness))
    topics, vectors, cosines, rows, closeness = map(np.concatenate, zip(*parts, strict=True))
    return topics, ExemplarComparison(vectors, Neighbours(cosines, rows), closeness)
