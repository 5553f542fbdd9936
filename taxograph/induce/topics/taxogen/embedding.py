"""Which model makes the vectors, and the text that it reads."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from taxograph.errors import SettingsError, some
from taxograph.induce.topics.taxogen.ppmi import Ppmi
from taxograph.induce.topics.taxogen.settings import TaxogenSettings
from taxograph.terms.vocabulary import Occurrences
from taxograph.vectors.glove import Glove
from taxograph.vectors.protocol import Encoder
from taxograph.vectors.word2vec import Word2vec

# Text, term ids and a seed give one row a term: zeros if it has no vector.
Embedder = Callable[[Occurrences, np.ndarray, int], np.ndarray]

_TRAINED = {"ppmi": Ppmi(), "cbow": Word2vec(), "skipgram": Word2vec(skipgram=True), "glove": Glove()}


def embedder(settings: TaxogenSettings, jobs: int | None = 1) -> Embedder:
    if callable(settings.vectors):
        return settings.vectors
    model: Any = _TRAINED.get(settings.vectors) or _contextual(settings.encoder, jobs)
    named = {name: getattr(settings, name) for name in ("size", "window", "negatives", "epochs")}
    given = {**(settings.training or {}), **{name: n for name, n in named.items() if n is not None}}
    if unknown := sorted(given.keys() - {field.name for field in fields(model)}):
        raise SettingsError(f"{settings.vectors} vectors have no {some(unknown)}; leave that out")
    return replace(model, **given)


def _contextual(encoder: str | Encoder | None, jobs: int | None) -> Embedder:
    from taxograph.vectors.contextual import Contextual

    if not isinstance(encoder, str | None):
        raise SettingsError("Contextual vectors need a model's tokens; give encoder its name or folder")
    return Contextual(jobs=jobs) if encoder is None else Contextual(encoder=encoder, jobs=jobs)


def part(text: Occurrences, documents: np.ndarray) -> Occurrences:
    """These documents alone."""
    lengths = text.lengths[documents]
    starts = np.append(0, lengths.cumsum())
    places = np.arange(starts[-1]) + np.repeat(text.starts[documents] - starts[:-1], lengths)
    return replace(text, ids=text.ids[places], starts=starts, spans=text.spans[places])
