"""The adaptive method from end to end: sample, learn the space, cluster, rank terms, name and place."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.errors import InputError, some, warn
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.induce.topics.adaptive.branches import attach_branches, branches_of, set_rows
from taxograph.induce.topics.adaptive.categories import seed_tree, sort_into
from taxograph.induce.topics.adaptive.centroids import fit_stage
from taxograph.induce.topics.adaptive.encoding import NO_ENCODER
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.shape import FEW_DOCUMENTS, Branch, add_levels
from taxograph.induce.topics.adaptive.space import Space, learn_space
from taxograph.induce.topics.adaptive.stage import RoutingStage, with_stage
from taxograph.induce.topics.adaptive.templated import build_beside_templates, fold_templates
from taxograph.induce.topics.documents import Placements, place_corpus
from taxograph.induce.topics.embeddings import GivenEmbeddings
from taxograph.induce.topics.exemplars.fitting import index_of_space
from taxograph.induce.topics.exemplars.index import ARTIFACT
from taxograph.induce.topics.memory import LARGE_SAMPLE, release_memory, release_models
from taxograph.induce.topics.noise.boilerplate import boilerplate_of
from taxograph.induce.topics.noise.cleaning import clean_sample
from taxograph.induce.topics.router import Routed, Router, next_cluster
from taxograph.induce.topics.sample import Sample, draw_sample
from taxograph.model import ROOT_KEY, Corpus, Provenance, Taxonomy, Topic
from taxograph.model.corpus import SHARD_SIZE
from taxograph.parallel import Runner, in_background
from taxograph.terms.languages import MIXED

MIN_DOCUMENTS = 2


def induce_adaptive(
    corpus: Corpus,
    settings: AdaptiveSettings,
    runner: Runner,
    under: Taxonomy | None = None,
    jobs: int | None = None,
) -> Taxonomy:
    bare = Taxonomy(topics=(Topic(ROOT_KEY, "all topics", None, 0),))
    base, descriptions = (bare, {}) if under is None else seed_tree(under)
    with threadpool_limits(1):
        tree, known = _fitted(base, descriptions, draw_sample(corpus, runner), settings, jobs)
    release_models(len(known.topics) if known else 0)
    router = Router.of(tree, jobs, replace(settings.encoder, name=None))
    tree = place_corpus(tree, corpus, runner, router, known=known)
    release_memory(len(tree.documents))
    if unused := [topic.name for topic in tree.topics if not topic.size]:
        warn(f"No document fits {some(unused)}; they stay in the tree, without subtopics")
    return tree


def _fitted(
    base: Taxonomy, descriptions: dict[str, str], sample: Sample, settings: AdaptiveSettings, jobs: int | None
) -> tuple[Taxonomy, Placements | None]:
    """The tree without documents, and where the sample's go. The space is freed before the next pass."""
    if settings.namer is None and len(sample.texts) < LARGE_SAMPLE:  # A large run cannot spare the memory.
        in_background(jobs, lambda: load_vocabulary().blends)  # A core is idle until the encoder starts.
    if base.artifacts:
        sample, clusters = routed_sample(base, sample, settings, jobs)
        space = space_of(sample, settings, jobs)
        tree = refine(base, ROOT_KEY, clusters, space, settings, jobs)
        return replace(tree, provenance=_provenance(space, settings)), None
    artifacts: dict[str, bytes] = {}
    if not isinstance(settings.encoder.model, GivenEmbeddings):  # Those are of the texts as they are.
        sample, boilerplate = clean_sample(sample)
        artifacts = boilerplate.added_to(artifacts)
    space = space_of(sample, settings, jobs)
    _report_corpus(space, settings)
    top, stage = _first_stage(base, descriptions, sample, space, settings, jobs)
    release_memory(len(space.texts))
    index = in_background(jobs, index_of_space, space, sample, _deepest(top), jobs)
    tree = attach_branches(
        replace(base, artifacts=with_stage(artifacts, stage)), top, space, settings.namer, jobs
    )
    release_memory(len(space.texts))
    blocks = np.array_split(space.points, len(space.points) // SHARD_SIZE + 1)
    routed = (
        Routed(*stage.route(each, np.zeros(len(each), int), np.ones((len(each), 1)))) for each in blocks
    )
    topics, scores = map(np.concatenate, zip(*map(Router.of(tree).topics, routed), strict=True))
    with progress.stage("indexing"):
        artifacts = {**tree.artifacts, ARTIFACT: index().artifact()}
    tree = replace(tree, artifacts=artifacts, provenance=_provenance(space, settings))
    return tree, Placements.of(sample.sources, topics, scores[:, -1])


def _deepest(top: Branch) -> np.ndarray:
    """A number for each document's own branch."""
    numbers = np.zeros(len(top.rows), int)
    for number, branch in enumerate(top.walk()):
        numbers[branch.rows] = number
    return numbers


def _provenance(space: Space, settings: AdaptiveSettings) -> Provenance:
    encoder = Path(space.projection.encoder.name if space.projection.encoder else NO_ENCODER)
    params = {
        "levels": settings.levels and list(map(int, settings.levels)),
        "depth": settings.depth,
        "seed": int(settings.seed),
        "encoder": encoder.name if encoder.is_absolute() else encoder.as_posix(),
    }
    params |= {} if settings.excerpts else {"excerpts": False}
    return Provenance(method="adaptive", params=params, language=space.language)


def _report_corpus(space: Space, settings: AdaptiveSettings) -> None:
    if len(space.texts) < FEW_DOCUMENTS:
        warn(f"With only {len(space.texts)} distinct documents the topics are rough; add more if you can")
    if settings.language or space.language == "en":
        return
    found = "several languages" if space.language == MIXED else f"the language {space.language!r}"
    if space.language == MIXED and not space.projection.encoder:
        warn(
            f"The documents are in {found}, and counts alone sort them by language; leave out --encoder none"
        )
    elif space.encoder:
        progress.note(f"The documents are in {found}; the encoder is {Path(space.encoder.name).name}.")


def space_of(sample: Sample, settings: AdaptiveSettings, jobs: int | None) -> Space:
    if len(sample.texts) >= MIN_DOCUMENTS:
        space = learn_space(sample, settings, jobs)
        if len(space.core) >= MIN_DOCUMENTS:
            return space
    raise InputError(
        "Topics need documents with different words, and these are empty or all alike; give more"
    )


def _first_stage(
    base: Taxonomy,
    descriptions: dict[str, str],
    sample: Sample,
    space: Space,
    settings: AdaptiveSettings,
    jobs: int | None,
) -> tuple[Branch, RoutingStage]:
    """For a bare root, or for categories that have met no document yet."""
    top, templated = branches_of(base, ROOT_KEY), None
    with progress.stage("clustering"):
        if top.children:
            _fill_categories(base, top, descriptions, space, settings, jobs)
        else:
            templated = build_beside_templates(top, sample.templates, space, settings)
        stage = fit_stage([(top, [0])], np.zeros(len(space.points), int), 1, space)
    top.clusters, top.rows = (0,), np.arange(len(space.points))
    if templated:
        fold_templates(top, templated)
    return top, stage


def _fill_categories(
    base: Taxonomy,
    top: Branch,
    descriptions: dict[str, str],
    space: Space,
    settings: AdaptiveSettings,
    jobs: int | None,
) -> None:
    leaves = [branch for branch in top.walk() if not branch.children]
    paths = [base.path(leaf.key or "") for leaf in leaves]
    words = [(descriptions[path[-1]], ", ".join(base.topic[key].name for key in path[:-1])) for path in paths]
    groups = sort_into(words, space, jobs)
    set_rows(top, {leaf: space.core[groups == n] for n, leaf in enumerate(leaves)})
    if not len(top.rows):
        raise InputError("No document has a word of the categories; give --encoder one for their language")
    add_levels(leaves, space, settings)


def routed_sample(
    tree: Taxonomy, sample: Sample, settings: AdaptiveSettings, jobs: int | None
) -> tuple[Sample, np.ndarray]:
    """The sample without the tree's boilerplate, and its clusters in the tree as it is."""
    router = Router.of(tree, jobs, replace(settings.encoder, name=None))
    clusters = np.concatenate([np.zeros(0, int), *(each.clusters for each in router.in_shards(sample.texts))])
    return sample._replace(texts=boilerplate_of(tree.artifacts).strip(sample.texts)), clusters


def refine(
    tree: Taxonomy, key: str, clusters: np.ndarray, space: Space, settings: AdaptiveSettings, jobs: int | None
) -> Taxonomy:
    """One more stage, below the leaves under `key`. `clusters` are the sample's in the tree as it is."""
    top = branches_of(tree, key)
    owned = {branch: tree.topic[branch.key or ""].cells for branch in top.walk()}
    leaves = [branch for branch in owned if not branch.children]
    with progress.stage("clustering"):
        set_rows(top, {leaf: space.core[np.isin(clusters[space.core], owned[leaf])] for leaf in leaves})
        add_levels(leaves, space, settings)
        if not (splits := [(leaf, owned[leaf]) for leaf in leaves if leaf.children]):
            raise InputError(
                "There are too few distinct documents for subtopics; give more, or ask for fewer"
            )
        stage = fit_stage(splits, clusters, next_cluster(tree), space)
    set_rows(top, {branch: np.flatnonzero(np.isin(clusters, own)) for branch, own in owned.items()})
    tree = replace(tree, artifacts=with_stage(tree.artifacts, stage))
    return attach_branches(tree, top, space, settings.namer, jobs)
