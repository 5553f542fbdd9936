"""TaxoGen's settings as users give them, with paths in place of term lists and vectors."""

import os
from typing import Any

from taxograph.errors import SettingsError
from taxograph.induce.topics.taxogen.build import induce_taxogen
from taxograph.induce.topics.taxogen.embedding import embedder
from taxograph.induce.topics.taxogen.finishing import finished
from taxograph.induce.topics.taxogen.settings import TaxogenSettings, from_preset
from taxograph.read.terms import read_terms
from taxograph.vectors.table import Vectors
from taxograph.vectors.word2vec import read_word2vec

__all__ = ["finished", "induce_taxogen", "taxogen_settings"]


def taxogen_settings(preset: str | None = None, **options: Any) -> TaxogenSettings:
    """Checked before any long work. An option that is None counts as not given."""
    options = {name: value for name, value in options.items() if value is not None}
    settings = from_preset(preset, options)
    embedder(settings)
    if settings.vectors == "contextual":
        from taxograph.vectors.encoder import DEFAULT_ENCODER, load_encoder

        load_encoder(settings.encoder or DEFAULT_ENCODER)
    if "terms" in options:
        options["terms"] = tuple(read_terms(options["terms"]))
    if isinstance(vectors := options.get("word_vectors"), str | os.PathLike):
        options["word_vectors"] = read_word2vec(vectors)
    elif not isinstance(vectors, Vectors | None):
        raise SettingsError(
            f"word_vectors is a {type(vectors).__name__}; give a path, or Vectors(words, matrix)"
        )
    return from_preset(preset, options)
