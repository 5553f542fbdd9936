"""A bounded sample of a corpus of any size, drawn shard by shard."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from hashlib import blake2b
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import numpy as np

from taxograph import progress
from taxograph.model import Corpus, Shard
from taxograph.model.corpus import SHARD_SIZE
from taxograph.parallel import LocalRunner, Runner, start_workers

MAX_CHARACTERS = 10_000  # A longer document is judged by its beginning.
# Enough for a subject of one document in 2,000, and for fitting within 1 GB.
SAMPLE_DOCUMENTS = 100_000
SAMPLE_CHARACTERS = 16_000_000
LOCAL_SHARDS = 5
T = TypeVar("T")
_SLACK = 4  # Earlier shards may be this many times as poor in distinct text as a late one, without bias.


class Sample(NamedTuple):
    texts: list[str]  # Distinct, not empty and shuffled, so that any first part is a fair sample too.
    is_whole: bool  # Whether no distinct text was left out.
    originals: list[str] | None = None  # Where boilerplate has been removed from the texts.
    templates: tuple[int, ...] = ()  # The texts begin with so many documents of each template.

    @property
    def sources(self) -> list[str]:
        """The texts as the corpus has them."""
        return self.texts if self.originals is None else self.originals


def map_shards(runner: Runner, function: Callable[..., T], corpus: Corpus, *shared: object) -> Iterator[T]:
    """For light work. The first shards are done here, in about the time that workers take to start."""
    shards = iter(corpus.shards())
    if isinstance(runner, LocalRunner):
        first = deque(islice(shards, LOCAL_SHARDS))
        following = list(islice(shards, 2))  # A single one would be done here too.
        if len(following) == 2:
            start_workers(runner, function)
        while first:
            yield function(first.popleft(), *shared)
        shards = chain(following, shards)
    yield from runner.map(function, shards, *shared)


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), dtype="<u8")


def draw_sample(corpus: Corpus, runner: Runner, only: Collection[str] | None = None) -> Sample:
    """The texts with the lowest fingerprints; of the documents named in `only`, if that is given.

    The order of the corpus does not matter then, and a few more documents change the sample but little.
    """
    kept: dict[int, str] = {}
    is_whole, characters = True, 0
    with progress.stage("sampling") as advance:
        for candidates, count, is_all in map_shards(runner, _candidates, corpus, only):
            kept |= candidates
            is_whole &= is_all
            characters += sum(map(len, candidates.values()))
            if len(kept) > 2 * SAMPLE_DOCUMENTS or characters > 2 * SAMPLE_CHARACTERS:
                lowest = _lowest(kept)
                is_whole &= len(lowest) == len(kept)
                kept, characters = lowest, sum(map(len, lowest.values()))
            advance(count)
    lowest = _lowest(kept)
    return Sample(list(lowest.values()), is_whole and len(lowest) == len(kept))


def _candidates(shard: Shard, only: Collection[str] | None) -> tuple[dict[int, str], int, bool]:
    """Texts by fingerprint, the number of documents read, and whether every text is a candidate.

    A late shard knows that the corpus is large, and sends only what has a chance to be kept.
    """
    records = shard.read()
    texts = [r.text[:MAX_CHARACTERS] for r in records if r.text and (only is None or r.id in only)]
    weight = max(len(texts) / SAMPLE_DOCUMENTS, sum(map(len, texts)) / SAMPLE_CHARACTERS)
    so_far = weight * (shard.number * SHARD_SIZE / max(len(records), 1) + 1)
    limit = 2**64 * _SLACK / max(so_far, _SLACK)
    hashes = fingerprints(texts)
    rows = np.flatnonzero(hashes <= limit)
    candidates = dict(zip(hashes[rows].tolist(), map(texts.__getitem__, rows.tolist()), strict=True))
    return candidates, len(records), so_far <= _SLACK


def _lowest(texts: dict[int, str]) -> dict[int, str]:
    hashes, values = np.fromiter(texts, np.uint64), list(texts.values())
    order = np.argsort(hashes)[:SAMPLE_DOCUMENTS]
    order = order[np.cumsum(np.fromiter(map(len, values), int)[order]) <= SAMPLE_CHARACTERS]
    return dict(zip(hashes[order].tolist(), map(values.__getitem__, order.tolist()), strict=True))
