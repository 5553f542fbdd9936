"""A fitted tree gets its documents: each one's topic, the typical ones, and counts of the unusual ones."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import repeat
from typing import NamedTuple

import numpy as np

from taxograph import progress
from taxograph.induce.topics.assign import DIGITS
from taxograph.induce.topics.noise.boilerplate import boilerplate_of
from taxograph.induce.topics.router import Router
from taxograph.induce.topics.sample import LOCAL_SHARDS, MAX_CHARACTERS, fingerprints, map_shards
from taxograph.induce.topics.tree import excerpt, with_documents
from taxograph.model import Corpus, Document, Shard, Taxonomy, text_digest
from taxograph.model.garbage import without_collection
from taxograph.parallel import Runner

TYPICAL = 3  # Documents with an excerpt, in each topic.


class Placements(NamedTuple):
    fingerprints: np.ndarray
    topics: np.ndarray  # As the router numbers them.
    scores: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], topics: np.ndarray, scores: np.ndarray) -> "Placements":
        """In the order of the fingerprints, so that texts can be looked up."""
        hashes = fingerprints(texts)
        order = np.argsort(hashes)
        return cls(hashes[order], topics[order], scores[order])

    def typical(self) -> list[int]:
        """The rows of each topic's best few distinct documents."""
        rows = np.unique(self.fingerprints, return_index=True)[1]
        rows = rows[np.lexsort((-self.scores[rows].round(9), self.topics[rows]))]
        topics = self.topics[rows]
        return rows[np.arange(len(rows)) - np.searchsorted(topics, topics) < TYPICAL].tolist()


class _PlacedShard(NamedTuple):
    names: list[str]
    digests: list[str]
    placed: Placements
    texts: dict[int, str]  # By row, for the rows that are typical in this shard.
    empty: int
    long: int


@without_collection()
def _place_shard(
    shard: Shard, router: Router, known: Placements | None, only: Collection[str] | None
) -> _PlacedShard:
    records = [record for record in shard.read() if only is None or record.id in only]
    texts = [record.text[:MAX_CHARACTERS] for record in records]
    hashes = fingerprints(texts)
    topics, scores, new = np.zeros(len(texts), int), np.zeros(len(texts)), np.arange(len(texts))
    if known is not None and len(known.topics):
        at = np.searchsorted(known.fingerprints, hashes).clip(max=len(known.topics) - 1)
        topics, scores, new = known.topics[at], known.scores[at], new[known.fingerprints[at] != hashes]
    if len(new):
        routed = router.classify([texts[n] for n in new], threads=shard.number < LOCAL_SHARDS)
        topics[new], along = router.topics(routed)
        scores[new] = along[:, -1]
    placed = Placements(hashes, topics, scores)
    typical = {row: texts[row] for row in placed.typical() if topics[row] != router.root}
    names, digests = [record.id for record in records], [text_digest(record.text) for record in records]
    long = sum(len(record.text) > MAX_CHARACTERS for record in records)
    return _PlacedShard(names, digests, placed, typical, texts.count(""), long)


def place(
    taxonomy: Taxonomy,
    corpus: Corpus,
    runner: Runner,
    router: Router,
    *,
    known: Placements | None = None,
    only: Collection[str] | None = None,
    batch: str | None = None,
) -> tuple[list[Document], str]:
    """Every document, or those named in `only`, in its topic; and a digest of their texts.

    `known` spares the encoder from reading the sample twice.
    """
    keys = [topic.key for topic in taxonomy.topics]
    documents: list[Document] = []
    parts: list[_PlacedShard] = []
    best: dict[int, tuple[tuple, str]] = {}
    shared: dict[float, float] = {}  # One object for each score saves a tenth of the rows' memory.
    with progress.stage("assigning") as advance, without_collection():
        for part in map_shards(router.runner(runner), _place_shard, corpus, router, known, only):
            for row, text in part.texts.items():
                best[len(documents) + row] = tuple(column[row] for column in part.placed), text
            if rows := list(best):
                entries = zip(*(entry for entry, _ in best.values()), strict=True)
                best = {rows[n]: best[rows[n]] for n in sorted(Placements(*map(np.array, entries)).typical())}
            topics = map(keys.__getitem__, part.placed.topics.tolist())
            scores = [shared.setdefault(score, score) for score in part.placed.scores.round(DIGITS).tolist()]
            columns = zip(part.names, topics, scores, repeat(None), repeat(batch), part.digests, strict=False)
            documents += map(tuple.__new__, repeat(Document), columns)  # Three times as fast as the class.
            parts.append(part._replace(names=[], digests=[], texts={}))
            advance(len(scores))
    if keeps_excerpts(taxonomy):
        texts = boilerplate_of(taxonomy.artifacts).strip([text for _, text in best.values()])
        for row, text in zip(best, texts, strict=True):
            documents[row] = documents[row]._replace(excerpt=excerpt(text))
    hashes = np.concatenate([part.placed.fingerprints for part in parts])
    if only is None:
        _report(parts, hashes, router)
    return documents, blake2b(hashes.tobytes(), digest_size=16).hexdigest()


def keeps_excerpts(taxonomy: Taxonomy) -> bool:
    return taxonomy.provenance.params.get("excerpts", True)


def _report(parts: list[_PlacedShard], hashes: np.ndarray, router: Router) -> None:
    empty = sum(part.empty for part in parts)
    at_root = sum(int((part.placed.topics == router.root).sum()) for part in parts)
    distinct = int(np.count_nonzero(np.diff(np.sort(hashes)))) + 1
    # The root may have been given the clusters of templates, or of a topic that was removed.
    reason = "in no topic" if list(router.owners.values()).count(router.root) > 1 else "without a known term"
    counts = {
        "empty (kept at the root)": empty,
        f"{reason} (kept at the root)": at_root - empty,
        "duplicate (fitted once)": len(hashes) - empty - (distinct - bool(empty)),
        f"very long (read up to {MAX_CHARACTERS:,} characters)": sum(part.long for part in parts),
    }
    if unusual := ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count > 0):
        progress.note(f"Of {len(hashes):,} documents: {unusual}.")


def place_corpus(
    taxonomy: Taxonomy, corpus: Corpus, runner: Runner, router: Router, known: Placements | None = None
) -> Taxonomy:
    """The taxonomy with its documents, sizes and corpus digest."""
    documents, digest = place(taxonomy, corpus, runner, router, known=known)
    return replace(
        with_documents(taxonomy, documents), provenance=replace(taxonomy.provenance, corpus=digest)
    )
