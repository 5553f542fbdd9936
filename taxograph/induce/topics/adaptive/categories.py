"""A user's taxonomy as the top of the tree."""

import numpy as np

from taxograph.errors import SettingsError
from taxograph.induce.topics.adaptive.algebra import centred, least_squares
from taxograph.induce.topics.adaptive.projection import parts_matrix, tfidf
from taxograph.induce.topics.adaptive.settings import MAX_TOPICS
from taxograph.induce.topics.adaptive.space import Space
from taxograph.induce.topics.kmeans import indicator
from taxograph.model import ROOT_KEY, Taxonomy, Topic
from taxograph.model.keys import new_key
from taxograph.terms.tokens import tokenize
from taxograph.vectors.table import unit

MAX_SEED_DEPTH = 50
MIN_SUPPORT = 0.08  # A mean cosine between a category and its documents that is always enough.
ITERATIONS = 5  # Few, so that a category cannot drift to another subject.
CENTROID_WEIGHT = 12  # Of a category's documents, beside its standardised similarity by name.
ANCESTOR_WEIGHT = 0.4  # The names above a category tell namesakes apart, but all its siblings share them.


def seed_tree(seed: Taxonomy) -> tuple[Taxonomy, dict[str, str]]:
    """The seed's topics without their terms and documents, and what it says about each in words.

    The terms of an is-a taxonomy become topics, each under its first parent; a single top becomes the root.
    """
    if len(seed.topics or seed.terms) > MAX_TOPICS:
        raise SettingsError(
            f"The taxonomy to build under has over {MAX_TOPICS:,} nodes; give its upper levels"
        )
    if max([0, *(topic.depth for topic in seed.topics), *seed.term_depth.values()]) > MAX_SEED_DEPTH:
        raise SettingsError(
            f"The taxonomy to build under has over {MAX_SEED_DEPTH} levels; give its upper ones"
        )
    if seed.topics:
        words = {key: [seed.term[m.term].name for m in ms[:10]] for key, ms in seed.topic_terms.items()}
        topics = tuple(t._replace(cells=t.cells if seed.artifacts else ()) for t in seed.topics)
        about = {topic.key: ", ".join([topic.name, *words[topic.key]]) for topic in topics}
        return Taxonomy(topics=topics, artifacts=seed.artifacts), about
    tops = [term.id for term in seed.terms if term.id not in seed.parents]
    made = {ROOT_KEY: Topic(ROOT_KEY, "all topics", None, 0)}
    about, waiting, seen = {}, [(top, ROOT_KEY) for top in tops], set()
    if len(tops) == 1:
        made[ROOT_KEY] = made[ROOT_KEY]._replace(name=seed.term[tops[0]].name)
        waiting = [(child, ROOT_KEY) for child in seed.children.get(tops[0], ())]
    for number, parent in waiting:
        if number not in seen:
            seen.add(number)
            term, key = seed.term[number], new_key(seed.term[number].name, made)
            made[key] = Topic(key, term.name, parent, made[parent].depth + 1, uri=term.uri, status="accepted")
            about[key] = ", ".join(filter(None, [term.name, *term.alt_names, term.definition]))
            waiting += [(child, key) for child in seed.children.get(number, ())]
    if len(made) < 3:
        raise SettingsError("The taxonomy to build under needs at least two categories")
    return Taxonomy(topics=tuple(made.values())), about


def sort_into(descriptions: list[tuple[str, str]], space: Space, jobs: int | None) -> np.ndarray:
    """For each core document, the number of the category that it fits best, or -1 for none.

    A category is described by its own words and by those above it. They pick the documents that are
    clearly its own; those mark its place among the others.
    """
    own, above = (_similarity([pair[side] for pair in descriptions], space, jobs) for side in (0, 1))
    similarity = own + ANCESTOR_WEIGHT * above
    points = space.fine[space.core]
    # What the neighbourhood says: one document may use a category's word in passing.
    read = space.core[space.core < len(similarity)]
    prior = points @ least_squares(space.fine[read], similarity[read] - similarity[read].mean(axis=0), 1)
    prior /= prior.std() + 1e-9
    if not (is_open := similarity.any(axis=0)).any():
        return np.full(len(points), -1)
    groups = _seeded_kmeans(points, np.where(is_open, prior, -np.inf))
    # k-means fills every group. So close a category if the corpus never uses its words, and the documents
    # that it drew are unlike them.
    mine = groups[: len(read)]
    sizes = np.bincount(mine, minlength=len(is_open))
    support = np.bincount(mine, similarity[read, mine], len(is_open)) / sizes.clip(1)
    found = space.projection.vocabulary.find(tokenize(words for words, _ in descriptions)).counts()
    is_used = found[:, : space.terms].sum(axis=1) > 0
    is_open &= is_used | (support >= min(MIN_SUPPORT, np.quantile(support[sizes > 0], 0.75) / 2))
    return _seeded_kmeans(points, np.where(is_open, prior, -np.inf)) if is_open.any() else groups


def _seeded_kmeans(points: np.ndarray, prior: np.ndarray) -> np.ndarray:
    groups = prior.argmax(axis=1)
    for _ in range(ITERATIONS):
        centroids = unit(indicator(groups, prior.shape[1]) @ points)
        groups = (CENTROID_WEIGHT * points @ centroids.T + prior).argmax(axis=1)
    return groups


def _similarity(texts: list[str], space: Space, jobs: int | None) -> np.ndarray:
    """The first documents by the texts."""
    if space.encoder:
        return (
            centred(space.encodings) @ space.encoder.encode(texts, jobs).T * np.array(list(map(bool, texts)))
        )
    projection = space.projection
    parts = parts_matrix(projection.vocabulary.keys)
    wanted = tfidf(projection.vocabulary.find(tokenize(texts)).counts() @ parts, projection.idf)
    return (tfidf(space.counts[: len(space.fine)] @ parts, projection.idf) @ wanted.T).toarray()
