"""A user's examples, descriptions and moved documents decide where similar documents go from then on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from taxograph.errors import InputError, NotFoundError, plural, some, warn
from taxograph.induce.topics.exemplars.examples import ExampleSet, with_examples
from taxograph.induce.topics.exemplars.fitting import digests
from taxograph.induce.topics.exemplars.stored import stored_vectors
from taxograph.induce.topics.refiling import StoredDocuments
from taxograph.induce.topics.router import Router, next_cluster
from taxograph.induce.topics.tree import with_documents
from taxograph.model import Corpus, Taxonomy, text_digest

MAX_EXAMPLES = 2000  # In one edit; every document is compared with each of them.
# The centroid of a few examples lies off their subject's, and a description is not worded like a document.
EXAMPLE_BONUS, DESCRIPTION_BONUS = 0.07, 0.12
MAX_ADOPTED = 500  # Stored documents that join the examples.
FEW_EXAMPLES = 5  # With more, the bonus shrinks as the error of a mean does.
HASHED_BONUS = 0.03  # Without the encoder, a few examples show only some of a subject's words.


def taught(
    tree: Taxonomy, router: Router, key: str, examples: Sequence[str], description: str | None = None
) -> Taxonomy:
    """Documents like the examples, or like the topic's name with its description, go to the topic.

    That holds for stored documents too, where the tree has their vectors and the user has not moved them.
    """
    if len(examples) > MAX_EXAMPLES:
        raise InputError(f"{len(examples):,} examples are too many; give at most {MAX_EXAMPLES:,}")
    texts = [*examples, *([f"{tree.topic[key].name}: {description}"] if description else [])]
    vectors = _vectors(router, texts)
    if not (has_words := vectors.any(axis=1)).any():
        raise InputError("The examples hold no word that the tree can use; give some documents' texts")
    vectors, ids, stored = vectors[has_words], digests(texts)[has_words], StoredDocuments.of(tree, key)
    # Else the subject's own documents in the tree would keep new ones from the examples.
    adopted = np.flatnonzero(stored.nearer_to(vectors, router.require_index()))[:MAX_ADOPTED]
    vectors, ids = np.vstack([vectors, stored.vectors[adopted]]), np.append(ids, stored.ids[adopted])
    tree = _with_set(tree, key, vectors, ids, _bonus(router, len(examples) + len(adopted)))
    taken = stored.taken(tree)
    documents = [
        d._replace(topic=key, score=taken[d.digest]) if d.digest in taken else d for d in tree.documents
    ]
    return with_documents(tree, documents)


def followers(tree: Taxonomy, key: str) -> int:
    """How many stored documents of other topics the latest examples would take."""
    taken = StoredDocuments.of(tree, key).taken(tree)
    return sum(document.digest in taken for document in tree.documents)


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
    documents, stored = list(tree.documents), stored_vectors(tree.artifacts)
    vectors = {row: stored[digest] for row in rows if (digest := documents[row].digest) and digest in stored}
    readable = {r: text for r in rows if r not in vectors and (text := texts.get(r, documents[r].excerpt))}
    if readable:
        vectors |= zip(readable, _vectors(router, list(readable.values())), strict=True)
    if blind := len(rows) - len(vectors):
        warn(
            f"Similar documents will not follow {plural(blind, 'moved document')} without text; give --corpus"
        )
    for row in rows:
        documents[row] = documents[row]._replace(topic=key, score=1.0)
    # A document without a vector is still known by its digest.
    used, blank = sorted(rows, key=lambda row: row not in vectors), router.require_index().vectors[0] * 0
    matrix = np.array([vectors.get(row, blank) for row in used[:MAX_EXAMPLES]])
    ids = np.array([int(documents[row].digest or "0", 16) for row in used[:MAX_EXAMPLES]], np.uint64)
    # One moved document may be an exception; several are a rule.
    bonus = _bonus(router, max(1, len(vectors))) * min(1, len(vectors) / FEW_EXAMPLES)
    return _with_set(with_documents(tree, documents), key, matrix, ids, bonus)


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


def _with_set(tree: Taxonomy, key: str, vectors: np.ndarray, ids: np.ndarray, bonus: float) -> Taxonomy:
    cluster = next_cluster(tree)
    # It may take as much from the other topics as an average leaf holds.
    share = 1 / max(2, len(tree.topics) - len(tree.subtopics))
    examples = ExampleSet.of(cluster, vectors, ids, bonus).limited(Router.of(tree).require_index(), share)
    topics = tuple(t._replace(cells=(*t.cells, cluster)) if t.key == key else t for t in tree.topics)
    artifacts = with_examples(tree.artifacts, [examples])
    return replace(tree, topics=topics, artifacts=artifacts)
