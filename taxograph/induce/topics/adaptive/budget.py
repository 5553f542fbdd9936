"""How much of a corpus the encoder reads, so that its cost stops growing."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from taxograph import progress
from taxograph.induce.topics.adaptive.encoding import EncoderConfig
from taxograph.induce.topics.embeddings import GivenEmbeddings
from taxograph.induce.topics.sample import Sample
from taxograph.parallel import cores


class TokenBudget(NamedTuple):
    """What the encoder reads, in tokens, however large the corpus."""

    whole: int  # A corpus this small is read in full, and the encoder is an input of the classifier.
    distilled: int  # Of a larger one it reads this much, and is distilled into a linear model of the terms.
    lsa_weight: float  # Of the corpus's own LSA vectors beside the encoder's.


SHORT = TokenBudget(whole=120_000, distilled=300_000, lsa_weight=0.25)  # Short texts share few terms.
LONG = TokenBudget(whole=50_000, distilled=160_000, lsa_weight=0.55)
# Languages share no terms, so LSA would sort by language, and each has fewer examples to distil from.
MULTILINGUAL = TokenBudget(whole=400_000, distilled=400_000, lsa_weight=0)
SHORT_TEXT = 180  # Characters in the median document.
PREFIX_TOKENS = 32, 56  # In distilling, the beginnings of many documents teach more than all of a few.
NEARLY_ALL = 0.9  # Worth rounding up, so that no document is left out of the clustering.
ENCODED_AT_ONCE = 2000  # Texts; an interrupted run waits for no more.
LENGTH_SAMPLE = 300  # Texts from which the mean number of tokens is estimated.
MAX_CLUSTERED = 24_000  # Documents; finding their neighbours is quadratic.


class EncodingPlan(NamedTuple):
    encoder: EncoderConfig | None
    documents: int  # It reads so many of the first.
    is_input: bool  # Of the classifier; else the encoder is distilled.


def are_short(texts: list[str]) -> bool:
    return bool(np.median(list(map(len, texts))) <= SHORT_TEXT)


def plan(encoder: EncoderConfig | None, sample: Sample, budget: TokenBudget) -> EncodingPlan:
    if encoder is None:
        return EncodingPlan(None, 0, False)
    size, starts = len(sample.texts), list(map(encoder.start, sample.texts[:LENGTH_SAMPLE]))
    lengths = np.array(encoder.load().count_tokens(starts, encoder.tokens))
    is_small = sample.is_whole and size * lengths.mean() <= budget.whole and size <= MAX_CLUSTERED
    is_cached = (encoder.name, sample.texts[0]) in (encoder.source.cache or ())
    if is_small or is_cached or isinstance(encoder.source.model, GivenEmbeddings):
        return EncodingPlan(encoder, size, True)
    limit = int(np.clip(budget.distilled // size, *PREFIX_TOKENS))
    count = int(budget.distilled / lengths.clip(max=limit).mean())
    count = size if count >= NEARLY_ALL * size else count
    return EncodingPlan(replace(encoder, tokens=limit), min(MAX_CLUSTERED, count), False)


@contextmanager
def encoding(
    encoder: EncoderConfig | None, texts: list[str], exact: bool, jobs: int | None
) -> Iterator[Callable[[], np.ndarray]]:
    """Yields a function that gives the vectors. Mining keeps one core busy; the others encode meanwhile."""
    chunks = [texts[start : start + ENCODED_AT_ONCE] for start in range(0, len(texts), ENCODED_AT_ONCE)]
    if encoder is None:
        yield lambda: np.zeros((0, 1), np.float32)
    elif cores(jobs) == 1 or encoder.source.model is not None:
        yield lambda: np.concatenate([encoder.encode(chunk, jobs, exact=exact) for chunk in chunks])
    else:
        pool = ThreadPoolExecutor(1)
        parts = [pool.submit(encoder.encode, chunk, jobs, exact=exact) for chunk in chunks]
        try:
            yield lambda: np.concatenate(
                [part.result() for part in progress.track(parts, "encoding", len(parts))]
            )
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
