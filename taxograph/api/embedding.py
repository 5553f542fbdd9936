"""Vectors for a search index on terms, and for the questions put to it."""

from collections.abc import Iterable

import numpy as np

from taxograph.model import Taxonomy
from taxograph.terms.languages import primary
from taxograph.vectors.encoder import default_encoder, load_encoder
from taxograph.vectors.protocol import Encoder


def embed(texts: Iterable[str], *, language: str = "en", encoder: str | Encoder | None = None) -> np.ndarray:
    """A unit vector for each text, from the encoder that is the default for `language`."""
    listed = [texts] if isinstance(texts, str) else list(texts)
    return load_encoder(encoder or default_encoder(primary(language))).encode(listed)


def embed_terms(taxonomy: Taxonomy, *, encoder: str | Encoder | None = None) -> dict[int, np.ndarray]:
    """By term id, from each term's names and definition; for `Store.save_vectors`."""
    texts = (
        ": ".join(filter(None, [", ".join([t.name, *t.alt_names]), t.definition])) for t in taxonomy.terms
    )
    vectors = embed(texts, language=taxonomy.provenance.language, encoder=encoder)
    return dict(zip(taxonomy.term, vectors, strict=True))
