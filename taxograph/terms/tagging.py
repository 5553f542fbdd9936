"""Counts the terms of a taxonomy that each document mentions."""

import json
import threading
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise, starmap

import numpy as np

from taxograph import progress
from taxograph.errors import some, warn
from taxograph.model import Corpus, Shard, TaggedDocument, Taxonomy, text_digest
from taxograph.model.garbage import without_collection
from taxograph.parallel import LocalRunner, Runner, start_workers
from taxograph.terms.identification import language_shares, term_list_language
from taxograph.terms.labels import SearchLabel, search_labels
from taxograph.terms.languages import MIXED, primary
from taxograph.terms.tagger import Tagger, TermCounts

BATCH_CHARACTERS = 1_000_000  # Bounds the arrays, however long a shard's documents are.
SMALL_CORPUS_CHARACTERS = 6_000_000  # Up to here one process is done as soon as new workers would be.
CHARACTERS_A_DOCUMENT = 50  # Reading a document costs as much as tagging so many more.
_TAGGER_LOCK = threading.Lock()  # The threads of a Dask worker share one tagger.


def tag_corpus(taxonomy: Taxonomy, corpus: Corpus, runner: Runner) -> Iterator[TaggedDocument]:
    shards = iter(corpus.shards())
    texts = [record.text for first in islice(shards, 1) for record in first.read()]
    if isinstance(runner, LocalRunner) and _is_small(texts, shards):
        runner = LocalRunner(1)
    start_workers(runner, _tag_shard)
    languages = list(language_shares(texts))
    del texts, shards
    _check_language(taxonomy, languages)
    # As text, which is quick to send to a worker and tells it whether the tagger that it has will do.
    vocabulary = json.dumps([languages[0], search_labels(taxonomy, languages), [*taxonomy.parents.items()]])
    parts = progress.track(runner.map(_tag_shard, corpus.shards(), vocabulary), "tagging")
    yield from chain.from_iterable(starmap(_documents, parts))


def _is_small(first_texts: list[str], other_shards: Iterator[Shard]) -> bool:
    """Taking the other shards to be like the first."""
    most = SMALL_CORPUS_CHARACTERS // (1 + sum(len(text) + CHARACTERS_A_DOCUMENT for text in first_texts))
    return next(islice(other_shards, max(0, most - 1), None), None) is None


def _check_language(taxonomy: Taxonomy, languages: Collection[str]) -> None:
    """A table or a term list does not say which language it is in, so its names are looked at."""
    labelled = {primary(label.language) for term in taxonomy.terms for label in term.labels}
    if labelled.isdisjoint(languages):
        own = term_list_language([term.name for term in taxonomy.terms])
        if own not in (*languages, MIXED):
            warn(
                f"The taxonomy is in the language {own!r} and the documents are in {some(languages)}, "
                "so few terms will be found; give it labels in their language"
            )


@without_collection()
def _tag_shard(shard: Shard, vocabulary: str) -> tuple[list[str], list[str], TermCounts]:
    """The documents' ids, digests and terms, as columns: they are much quicker to send than rows."""
    records = shard.read()
    texts = [record.text for record in records]
    with _TAGGER_LOCK:
        parts = list(map(_tagger(vocabulary).count, _batches(texts)))
    counts = TermCounts(*map(np.concatenate, zip(*parts, strict=True)))
    return [record.id for record in records], list(map(text_digest, texts)), counts


def _batches(texts: list[str]) -> list[list[str]]:
    sizes = np.cumsum(list(map(len, texts)))
    cuts = np.flatnonzero(np.diff(sizes // BATCH_CHARACTERS)) + 1
    return [texts[start:end] for start, end in pairwise([0, *cuts.tolist(), len(texts)])]


@lru_cache(maxsize=1)
def _tagger(vocabulary: str) -> Tagger:
    language, labels, parents = json.loads(vocabulary)
    return Tagger(list(map(SearchLabel._make, labels)), dict(parents), language)


def _documents(ids: list[str], digests: list[str], found: TermCounts) -> Iterator[TaggedDocument]:
    ends = np.cumsum(found.sizes).tolist()
    spans = list(map(slice, [0, *ends], ends))
    terms, counts = (map(tuple(each.tolist()).__getitem__, spans) for each in (found.terms, found.counts))
    return map(TaggedDocument._make, zip(ids, digests, terms, counts, strict=True))
