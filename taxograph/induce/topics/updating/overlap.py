"""Leaves out of a batch the documents that the tree holds already."""

from functools import partial

import numpy as np

from taxograph.errors import plural, warn
from taxograph.induce.topics.sample import fingerprints
from taxograph.model import Corpus, Document, Record, Shard, Taxonomy, text_digest

COMPARED_CHARACTERS = 100  # Fewer than an excerpt of format 1 keeps of a longer text.


def unseen(corpus: Corpus, tree: Taxonomy) -> Corpus:
    held = [f"{document.digest}{document.name}" for document in tree.documents if document.digest]
    old = [document for document in tree.documents if not document.digest]
    by_id = _held_by_id(corpus, old) if old else set()
    if not held and not by_id:
        return corpus
    hashes = np.sort(fingerprints(held)), np.sort(fingerprints(by_id))
    return Corpus(lambda: (Shard(s.number, partial(_unseen_records, s, *hashes)) for s in corpus.shards()))


def _unseen_records(shard: Shard, held: np.ndarray, held_ids: np.ndarray) -> list[Record]:
    records = shard.read()
    is_held = _among(held, [text_digest(record.text) + record.id for record in records])
    if len(held_ids):
        is_held |= _among(held_ids, [record.id for record in records])
    return [record for record, drop in zip(records, is_held.tolist(), strict=True) if not drop]


def _among(held: np.ndarray, keys: list[str]) -> np.ndarray:
    if not len(held):
        return np.zeros(len(keys), bool)
    hashes = fingerprints(keys)
    return np.asarray(held[np.searchsorted(held, hashes).clip(max=len(held) - 1)] == hashes)


def _held_by_id(corpus: Corpus, old: list[Document]) -> set[str]:
    """Documents of format 1 have no digest. Their excerpts tell whether an id still means the same text."""
    starts = {document.name: _start(document.excerpt) for document in old if document.excerpt}
    names, known_starts = {document.name for document in old}, set(starts.values())
    common, agreements, has_known_text = set(), [], False
    for record in corpus:
        start = _start(record.text)
        has_known_text |= start in known_starts
        if record.id in names:
            common.add(record.id)
        if record.id in starts:
            agreements.append(start == starts[record.id])
    are_row_numbers = names == set(map(str, range(1, len(old) + 1)))
    ids_hold = 2 * sum(agreements) > len(agreements) if agreements else not are_row_numbers
    if common and ids_hold:
        warn(
            f"Left out {plural(len(common), 'document')} that the tree holds already, judging by ids: "
            "release 0.1.0 made it, and kept no digests of the texts"
        )
        return common
    if has_known_text or (common and not agreements):
        warn(
            "Some of these documents may be in the tree already, and now count twice: release 0.1.0 made it, "
            "and kept no digests of the texts. If so, `edit undo`, and give only the new ones"
        )
    return set()


def _start(text: str) -> str:
    line = text[: 8 * COMPARED_CHARACTERS].removesuffix("…")
    return "".join(filter(str.isalnum, " ".join(line.split())[:COMPARED_CHARACTERS]))
