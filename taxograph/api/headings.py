"""The last step of `induce_hypernyms`: headings for the terms that have no parent."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from taxograph.induce.hypernyms.concepts import Concepts
from taxograph.induce.hypernyms.headings.invention import HeadingEncoders, HeadingSettings, with_headings
from taxograph.induce.hypernyms.headings.options import ShortListModels
from taxograph.induce.hypernyms.ranker.scorer import Ranker
from taxograph.induce.naming.protocol import Namer
from taxograph.model import Taxonomy
from taxograph.vectors.decoder import load_decoder
from taxograph.vectors.encoder import default_encoder, load_encoder
from taxograph.vectors.hub import LARGE_ENCODER

LONG_LIST = 1000  # From here, loading the int8 model pays: it is several times as fast.
MAX_TOKENS = 48  # Enough for a family's examples.


def add_headings(
    taxonomy: Taxonomy,
    settings: HeadingSettings,
    concepts: Concepts,
    ranker: Ranker,
    *,
    namer: Namer | None,
) -> Taxonomy:
    """The terms are not encoded again where the `ranker` has kept their vectors."""
    is_long = ranker.is_default and len(taxonomy.terms) > LONG_LIST

    def encode(texts: Sequence[str]) -> np.ndarray:
        model = (
            load_encoder(default_encoder(concepts.language), quantized=True) if is_long else ranker.encoder
        )
        return model.encode(texts, max_tokens=MAX_TOKENS, jobs=ranker.jobs, exact=False)

    def of_terms(names: Sequence[str]) -> np.ndarray:
        rows = {name: row for row, spellings in enumerate(concepts.spellings) for name in spellings}
        if ranker.vectors is None or not rows.keys() >= {*names}:
            return encode(names)
        return ranker.vectors[[rows[name] for name in names]].astype(np.float32)

    is_english = concepts.language == "en"
    models = partial(short_list_models, ranker.jobs) if ranker.is_default and is_english else None
    encoders = HeadingEncoders(
        encode, of_terms, ranker.encoder.count_tokens, models, ranker.is_default and not is_english
    )
    return with_headings(taxonomy, settings, encoders, namer)


def short_list_models(jobs: int | None) -> ShortListModels:
    decoder = load_decoder()
    small, large = (
        partial(model.encode, max_tokens=MAX_TOKENS, jobs=jobs)
        for model in (load_encoder(), load_encoder(LARGE_ENCODER, quantized=True))
    )
    return ShortListModels(small, large, decoder, jobs)
