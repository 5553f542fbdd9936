"""A fitted tree gets its documents: each one's topic, the typical ones, and counts of the unusual ones."""

from collections.abc import Collection
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from taxograph import progress
from taxograph.induce.topics.assign import DIGITS, Router
from taxograph.induce.topics.sample import MAX_CHARACTERS, fingerprints
from taxograph.induce.topics.tree import excerpt, with_documents
from taxograph.model import Corpus, Document, Shard, Taxonomy
from taxograph.parallel import Runner
from taxograph.vectors.protocol import Encoder

TYPICAL = 3  # Documents with an excerpt, in each topic.


class Placements(NamedTuple):
    fingerprints: np.ndarray
    topics: np.ndarray  # As the router numbers them.
    scores: np.ndarray

    def typical(self) -> list[int]:
        """The rows of each topic's best few distinct documents."""
        rows = np.unique(self.fingerprints, return_index=True)[1]
        rows = rows[np.lexsort((-self.scores[rows].round(9), self.topics[rows]))]
        topics = self.topics[rows]
        return rows[np.arange(len(rows)) - np.searchsorted(topics, topics) < TYPICAL].tolist()


class _PlacedShard(NamedTuple):
    names: list[str]
    placed: Placements
    excerpts: dict[int, str]  # By row, for the rows that are typical in this shard.
    empty: int
    long: int


def _place_shard(
    shard: Shard, router: Router, known: Placements | None, only: Collection[str] | None
) -> _PlacedShard:
    records = [record for record in shard.read() if only is None or record.id in only]
    texts = [record.text[:MAX_CHARACTERS] for record in records]
    hashes = fingerprints(texts)
    topics, scores, new = np.zeros(len(texts), int), np.zeros(len(texts)), np.arange(len(texts))
    if known is not None:
        at = np.searchsorted(known.fingerprints, hashes).clip(max=len(known.topics) - 1)
        topics, scores, new = known.topics[at], known.scores[at], new[known.fingerprints[at] != hashes]
    if len(new):
        topics[new], along = router.topics(
            *router.classify([texts[n] for n in new], threads=shard.number == 0)
        )
        scores[new] = along[:, -1]
    placed = Placements(hashes, topics, scores)
    excerpts = {row: excerpt(texts[row]) for row in placed.typical() if topics[row] != router.root}
    long = sum(len(record.text) > MAX_CHARACTERS for record in records)
    return _PlacedShard([record.id for record in records], placed, excerpts, texts.count(""), long)


def place(
    taxonomy: Taxonomy,
    corpus: Corpus,
    runner: Runner,
    router: Router,
    *,
    known: Placements | None = None,
    only: Collection[str] | None = None,
) -> tuple[list[Document], str]:
    """Every document, or those named in `only`, in its topic; and a digest of their texts.

    `known` is in the order of its fingerprints, and spares the encoder from reading the sample twice.
    """
    keys = [topic.key for topic in taxonomy.topics]
    documents: list[Document] = []
    parts: list[_PlacedShard] = []
    best: dict[int, tuple[tuple, str]] = {}
    with progress.stage("assigning") as advance:
        for part in router.runner(runner).map(_place_shard, corpus.shards(), router, known, only):
            for row, text in part.excerpts.items():
                best[len(documents) + row] = tuple(column[row] for column in part.placed), text
            if rows := list(best):
                candidates = Placements(
                    *map(np.array, zip(*(entry for entry, _ in best.values()), strict=True))
                )
                best = {rows[n]: best[rows[n]] for n in sorted(candidates.typical())}
            topics, scores = part.placed.topics.tolist(), part.placed.scores.round(DIGITS).tolist()
            documents += map(Document, part.names, map(keys.__getitem__, topics), scores)
            parts.append(part._replace(names=[], excerpts={}))
            advance(len(topics))
    for row, (_, text) in best.items():
        documents[row] = documents[row]._replace(excerpt=text)
    hashes = np.concatenate([part.placed.fingerprints for part in parts])
    if only is None:
        _report(parts, hashes, sum(int((part.placed.topics == router.root).sum()) for part in parts))
    return documents, blake2b(hashes.tobytes(), digest_size=16).hexdigest()


def _report(parts: list[_PlacedShard], hashes: np.ndarray, at_root: int) -> None:
    empty = sum(part.empty for part in parts)
    distinct = int(np.count_nonzero(np.diff(np.sort(hashes)))) + 1
    counts = {
        "empty (kept at the root)": empty,
        "without a known term (kept at the root)": at_root - empty,
        "duplicate (fitted once)": len(hashes) - empty - (distinct - bool(empty)),
        f"very long (read up to {MAX_CHARACTERS:,} characters)": sum(part.long for part in parts),
    }
    if unusual := ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count > 0):
        progress.note(f"Of {len(hashes):,} documents: {unusual}.")


def place_corpus(
    taxonomy: Taxonomy,
    corpus: Corpus,
    runner: Runner,
    *,
    known: Placements | None = None,
    jobs: int | None = None,
    encoder: Encoder | None = None,
) -> Taxonomy:
    """The taxonomy with its documents, sizes and corpus digest."""
    documents, digest = place(taxonomy, corpus, runner, Router.of(taxonomy, jobs, encoder), known=known)
    return replace(
        with_documents(taxonomy, documents), provenance=replace(taxonomy.provenance, corpus=digest)
    )
