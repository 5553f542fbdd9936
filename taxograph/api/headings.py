"""The last step of `induce_hypernyms`: headings for the terms that have no parent."""

from functools import partial

from taxograph.induce.hypernyms.headings.invention import HeadingSettings, with_headings
from taxograph.induce.naming.namer import HeadingNamer
from taxograph.induce.naming.protocol import Namer
from taxograph.model import Taxonomy
from taxograph.vectors.encoder import TextEncoder, default_encoder, load_encoder

LONG_LIST = 1000  # From here, loading the int8 model pays: it is several times as fast.


def add_headings(
    taxonomy: Taxonomy,
    settings: HeadingSettings,
    *,
    encoder: TextEncoder,
    is_default: bool,
    namer: Namer | None,
    jobs: int | None,
) -> Taxonomy:
    """The ranker reads other languages through English cognates, but headings need their own encoder."""
    language = taxonomy.provenance.language
    load = (
        partial(load_encoder, default_encoder(language), quantized=True)
        if is_default and (language != "en" or len(taxonomy.terms) > LONG_LIST)
        else lambda: encoder
    )
    return with_headings(taxonomy, settings, encoder, load, HeadingNamer() if namer is None else namer, jobs)
