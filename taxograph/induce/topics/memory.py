"""Hands freed memory back between the stages of a large run."""

from taxograph.induce.naming.profiles import headings_above_noun
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.parallel import stop_workers, trim_heap
from taxograph.terms.identification import load_classifier

LARGE_SAMPLE = 60_000  # Documents. With fewer, there is too little to gain.


def release_memory(documents: int) -> None:
    """Idle workers, cached models, and what glibc keeps of freed arrays are each about 200 MB."""
    if documents < LARGE_SAMPLE:
        return
    stop_workers()
    for cache in load_classifier, headings_above_noun, load_vocabulary:
        cache.cache_clear()
    trim_heap()
