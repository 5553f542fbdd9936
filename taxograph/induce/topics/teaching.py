"""A user's examples, descriptions and moved documents decide where similar documents go from then on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from taxograph.errors import InputError, NotFoundError, plural, some, warn
from taxograph.induce.topics.exemplars.examples import ExampleSet, examples_of, with_examples
from taxograph.induce.topics.exemplars.fitting import digests
from taxograph.induce.topics.exemplars.index import ExemplarIndex
from taxograph.induce.topics.router import Router, next_cluster
from taxograph.induce.topics.tree import with_documents
from taxograph.model import Corpus, Taxonomy, text_digest

MAX_EXAMPLES = 2000  # In one edit; every document is compared with each of them.
# The centroid of a few examples lies off their subject's, and a description is not worded like a document.
EXAMPLE_BONUS, DESCRIPTION_BONUS = 0.07, 0.12
FEW_EXAMPLES = 5  # With more, the bonus shrinks as the error of a mean does.
HASHED_BONUS = 0.03  # Without the encoder, a few examples show only some of a subject's words.


def taught(
    tree: Taxonomy, router: Router, key: str, examples: Sequence[str], description: str | None = None
) -> Taxonomy:
    """Documents like the examples, or like the topic's name with its description, will go to the topic."""
    if len(examples) > MAX_EXAMPLES:
        raise InputError(f"{len(examples):,} examples are too many; give at most {MAX_EXAMPLES:,}")
    texts = [*examples, *([f"{tree.topic[key].name}: {description}"] if description else [])]
    vectors = _vectors(router, texts)
    if not (has_words := vectors.any(axis=1)).any():
        raise InputError("The examples hold no word that the tree can use; give some documents' texts")
    bonus = _bonus(router, len(examples))
    return _with_set(tree, key, vectors[has_words], digests(texts)[has_words], bonus)


def find_documents(tree: Taxonomy, names: Collection[str], batch: str | None) -> list[int]:
    """The rows of the documents with these ids. `batch` is needed only where several batches use an id."""
    wanted, found = set(names), dict[str, list[int]]()
    for row, document in enumerate(tree.documents):
        if document.name in wanted and (batch is None or (document.batch or "") == batch):
            found.setdefault(document.name, []).append(row)
    if missing := [name for name in names if name not in found]:
        where = "The tree" if batch is None else f"The batch {batch!r}"
        raise NotFoundError(f"{where} has no document {some(missing)}; give ids as the corpus has them")
    for name, rows in found.items():
        if len(batches := sorted({tree.documents[row].batch or "" for row in rows})) > 1:
            raise NotFoundError(
                f"{name!r} is an id in the batches {some(batches)} ('' is the first corpus); give --batch"
            )
    return sorted(row for rows in found.values() for row in rows)


def texts_of(tree: Taxonomy, rows: Sequence[int], corpus: Corpus | None) -> dict[int, str]:
    """By row, the texts that the corpus has. An id alone is trusted only where no digest was stored."""
    by_digest = {tree.documents[row].digest: row for row in rows}
    by_name = {tree.documents[row].name: row for row in rows if tree.documents[row].digest is None}
    found = ((by_digest.get(text_digest(r.text), by_name.get(r.id)), r.text) for r in corpus or ())
    return {row: text for row, text in found if row is not None}


def moved(
    tree: Taxonomy, router: Router, key: str, rows: Sequence[int], texts: Mapping[int, str]
) -> Taxonomy:
    """The documents in the topic, and as its examples: by their texts, stored vectors or excerpts."""
    documents, stored = list(tree.documents), _stored_vectors(router)
    numbers = {row: int(documents[row].digest or "0", 16) for row in rows}
    vectors = {row: stored[numbers[row]] for row in rows if numbers[row] in stored}
    readable = {r: text for r in rows if r not in vectors and (text := texts.get(r, documents[r].excerpt))}
    if readable:
        vectors |= zip(readable, _vectors(router, list(readable.values())), strict=True)
    if blind := len(rows) - len(vectors):
        warn(
            f"Similar documents will not follow {plural(blind, 'moved document')} without text; give --corpus"
        )
    for row in rows:
        documents[row] = documents[row]._replace(topic=key, score=1.0)
    tree = with_documents(tree, documents)
    if not (used := [row for row, vector in vectors.items() if vector.any()][:MAX_EXAMPLES]):
        return tree
    matrix, ids = (
        np.array([vectors[row] for row in used]),
        np.array([numbers[row] for row in used], np.uint64),
    )
    return _with_set(tree, key, matrix, ids, _bonus(router, len(used)))


def _bonus(router: Router, examples: int) -> float:
    hashed = HASHED_BONUS * (router.require_index().idf is not None)
    if not examples:
        return DESCRIPTION_BONUS + hashed
    return (EXAMPLE_BONUS + hashed) * min(1, FEW_EXAMPLES / examples) ** 0.5


def _vectors(router: Router, texts: Sequence[str]) -> np.ndarray:
    router.require_index()
    comparison = router.classify(texts, compare=True).comparison
    assert comparison is not None
    return comparison.vectors


def _stored_vectors(router: Router) -> dict[int, np.ndarray]:
    sources: list[ExemplarIndex | ExampleSet] = [router.require_index(), *examples_of(router.artifacts).sets]
    pairs = (pair for each in sources for pair in zip(each.digests.tolist(), each.vectors, strict=True))
    return {digest: vector for digest, vector in pairs if digest}


def _with_set(tree: Taxonomy, key: str, vectors: np.ndarray, ids: np.ndarray, bonus: float) -> Taxonomy:
    cluster = next_cluster(tree)
    topics = tuple(t._replace(cells=(*t.cells, cluster)) if t.key == key else t for t in tree.topics)
    artifacts = with_examples(tree.artifacts, [ExampleSet.of(cluster, vectors, ids, bonus)])
    return replace(tree, topics=topics, artifacts=artifacts)
