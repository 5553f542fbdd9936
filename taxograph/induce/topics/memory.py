"""Hands freed memory back between the stages of a large run."""

import gc

from taxograph.induce.naming.profiles import headings_above_noun
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.parallel import stop_workers, trim_heap
from taxograph.terms.identification import load_classifier
from taxograph.terms.tokens import forget_chunks
from taxograph.terms.wordnet import load_wordnet

LARGE_SAMPLE = 60_000  # Documents. With fewer, there is too little to gain.


def release_memory(documents: int) -> None:
    """Idle workers, cached models, and what glibc keeps of freed arrays are each about 200 MB."""
    if documents < LARGE_SAMPLE:
        return
    stop_workers()
    forget_chunks()
    for cache in load_classifier, headings_above_noun, load_vocabulary:
        cache.cache_clear()
    trim_heap()


def release_models(documents: int) -> None:
    """Once a tree is named, its documents need the room more."""
    from taxograph.vectors.encoder import unload_encoders

    if documents >= LARGE_SAMPLE:
        unload_encoders()
        load_wordnet.cache_clear()
        gc.collect()
        release_memory(documents)
