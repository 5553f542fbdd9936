"""The adaptive method from end to end: sample, learn the space, cluster, rank terms, name and place."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.errors import InputError, some, warn
from taxograph.induce.topics.adaptive.branches import attach_branches, branches_of, set_rows
from taxograph.induce.topics.adaptive.categories import seed_tree, sort_into
from taxograph.induce.topics.adaptive.centroids import fit_stage
from taxograph.induce.topics.adaptive.settings import NO_ENCODER, AdaptiveSettings
from taxograph.induce.topics.adaptive.shape import FEW_DOCUMENTS, add_levels, build_levels
from taxograph.induce.topics.adaptive.space import Space, learn_space
from taxograph.induce.topics.adaptive.stage import RoutingStage, next_cluster
from taxograph.induce.topics.assign import Router, describe_language
from taxograph.induce.topics.documents import Placements, place_corpus
from taxograph.induce.topics.sample import Sample, draw_sample, fingerprints
from taxograph.model import ROOT_KEY, Corpus, Provenance, Taxonomy, Topic
from taxograph.model.corpus import SHARD_SIZE
from taxograph.parallel import Runner
from taxograph.terms.languages import UNKNOWN, other_language, primary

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
    sample = draw_sample(corpus, runner)
    known = None
    with threadpool_limits(1):
        space = space_of(sample, settings, jobs)
        _report_corpus(sample, space, settings)
        if base.artifacts:
            tree = refine(
                base,
                ROOT_KEY,
                clusters_of(Router.of(base, jobs, settings.encoder_object), sample.texts),
                space,
                settings,
                jobs,
            )
        else:
            tree, stage = _start(base, descriptions, space, settings, jobs)
            known = _known(tree, stage, sample, space)
    encoder = Path(space.encoder.name) if space.encoder else Path(NO_ENCODER)
    params = {
        "levels": settings.levels and list(map(int, settings.levels)),
        "depth": settings.depth,
        "seed": int(settings.seed),
        "encoder": encoder.name if encoder.is_absolute() else encoder.as_posix(),
    }
    tree = replace(tree, provenance=Provenance(method="adaptive", params=params, language=space.language))
    tree = place_corpus(tree, corpus, runner, known=known, jobs=jobs, encoder=settings.encoder_object)
    if unused := [topic.name for topic in tree.topics if not topic.size]:
        warn(f"No document fits {some(unused)}; they stay in the tree, without subtopics")
    return tree


def _report_corpus(sample: Sample, space: Space, settings: AdaptiveSettings) -> None:
    if len(sample.texts) < FEW_DOCUMENTS:
        warn(f"With only {len(sample.texts)} distinct documents the topics are rough; add more if you can")
    if settings.language or settings.encoder:
        return
    if primary(space.language) != "en":
        found = "not English" if space.language == UNKNOWN else f"in the language {space.language!r}"
        progress.note(f"The documents are {found}, so the tree rests on counts; --encoder can name a model.")
    elif other := other_language(sample.texts):
        warn(f"{describe_language(*other)}, which the English model sorts poorly; give --encoder")


def space_of(sample: Sample, settings: AdaptiveSettings, jobs: int | None) -> Space:
    if len(sample.texts) >= MIN_DOCUMENTS:
        space = learn_space(sample, settings, jobs)
        if len(space.core) >= MIN_DOCUMENTS:
            return space
    raise InputError(
        "Topics need documents with different words, and these are empty or all alike; give more"
    )


def _start(
    base: Taxonomy, descriptions: dict[str, str], space: Space, settings: AdaptiveSettings, jobs: int | None
) -> tuple[Taxonomy, RoutingStage]:
    """The first stage, for a bare root or for categories that have met no document yet."""
    top = branches_of(base, ROOT_KEY)
    with progress.stage("clustering"):
        if top.children:
            leaves = [branch for branch in top.walk() if not branch.children]
            paths = [base.path(leaf.key or "") for leaf in leaves]
            words = [
                (descriptions[path[-1]], ", ".join(base.topic[key].name for key in path[:-1]))
                for path in paths
            ]
            groups = sort_into(words, space, jobs)
            set_rows(top, {leaf: space.core[groups == n] for n, leaf in enumerate(leaves)})
            if not len(top.rows):
                raise InputError(
                    "No document has a word of the categories; give --encoder one for their language"
                )
            add_levels(leaves, space, settings)
        else:
            top.rows = space.core
            build_levels(top, space, settings)
        stage = fit_stage([(top, [0])], np.zeros(len(space.points), int), 1, space)
    top.clusters, top.rows = (0,), np.arange(len(space.points))
    return attach_branches(base, top, stage, space, settings.namer, jobs), stage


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
    return attach_branches(tree, top, stage, space, settings.namer, jobs)


def clusters_of(router: Router, texts: list[str]) -> np.ndarray:
    return np.concatenate(
        [router.classify(texts[at : at + SHARD_SIZE])[0] for at in range(0, len(texts), SHARD_SIZE)]
    )


def _known(tree: Taxonomy, stage: RoutingStage, sample: Sample, space: Space) -> Placements:
    router, hashes = Router.of(tree), fingerprints(sample.texts)
    parts = [
        router.topics(*stage.route(points, np.zeros(len(points), int), np.ones((len(points), 1))))
        for points in np.array_split(space.points, len(hashes) // SHARD_SIZE + 1)
    ]
    return Placements(
        hashes, np.concatenate([p[0] for p in parts]), np.concatenate([p[1][:, -1] for p in parts])
    )
