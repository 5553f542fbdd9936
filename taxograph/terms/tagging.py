"""Counts the terms of a taxonomy that each document mentions."""

import json
import threading
import zlib
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, pairwise, starmap

import numpy as np

from taxograph import progress
from taxograph.errors import some, warn
from taxograph.model import Corpus, Shard, TaggedDocument, Taxonomy, text_digest
from taxograph.model.garbage import without_collection
from taxograph.parallel import Runner
from taxograph.terms.identification import language_shares, term_list_language
from taxograph.terms.labels import SearchLabel, search_labels
from taxograph.terms.languages import MIXED, primary
from taxograph.terms.tagger import Tagger, TermCounts

BATCH_CHARACTERS = 1_000_000  # Bounds the arrays, however long a shard's documents are.
_TAGGER_LOCK = threading.Lock()  # The threads of a Dask worker share one tagger.


def tag_corpus(taxonomy: Taxonomy, corpus: Corpus, runner: Runner) -> Iterator[TaggedDocument]:
    first = next(iter(corpus.shards()), None)
    languages = list(language_shares([record.text for record in first.read()] if first else []))
    _check_language(taxonomy, languages)
    # As bytes, which are quick to send to a worker and let it keep its tagger from shard to shard.
    described = [languages[0], search_labels(taxonomy, languages), list(taxonomy.parents.items())]
    vocabulary = zlib.compress(json.dumps(described).encode(), 1)
    parts = progress.track(runner.map(_tag_shard, corpus.shards(), vocabulary), "tagging")
    yield from chain.from_iterable(starmap(_documents, parts))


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
def _tag_shard(shard: Shard, vocabulary: bytes) -> tuple[list[str], list[str], TermCounts]:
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
def _tagger(vocabulary: bytes) -> Tagger:
    language, labels, parents = json.loads(zlib.decompress(vocabulary))
    return Tagger(list(map(SearchLabel._make, labels)), dict(parents), language)


def _documents(ids: list[str], digests: list[str], found: TermCounts) -> Iterator[TaggedDocument]:
    ends = np.cumsum(found.sizes).tolist()
    spans = list(map(slice, [0, *ends], ends))
    terms, counts = (map(tuple(each.tolist()).__getitem__, spans) for each in (found.terms, found.counts))
    return map(TaggedDocument._make, zip(ids, digests, terms, counts, strict=True))
