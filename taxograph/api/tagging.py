"""Finding a taxonomy's terms in documents."""

from collections.abc import Iterator
from typing import Any

from taxograph import parallel
from taxograph.errors import InputError
from taxograph.model import TaggedDocument, Taxonomy
from taxograph.read.corpora.corpus import read_corpus
from taxograph.terms.tagging import tag_corpus


def tag(
    taxonomy: Taxonomy,
    documents: Any,
    *,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Iterator[TaggedDocument]:
    """For each document, in order and as they are read: the ids of the terms in it, and their counts."""
    if not taxonomy.terms:
        raise InputError("The taxonomy has no terms to look for; give another")
    corpus = read_corpus(documents, text_field=text_field, id_field=id_field, encoding=encoding)

    def stream() -> Iterator[TaggedDocument]:
        with parallel.running(jobs, scheduler) as runner:
            yield from tag_corpus(taxonomy, corpus, runner)

    return stream()
