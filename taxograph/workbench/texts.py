"""The text of a taxonomy's documents, where the user has given the corpus."""

from typing import Any

from taxograph.model import text_digest
from taxograph.read.corpora.corpus import read_corpus


class Texts:
    def __init__(self, corpus: Any, **fields: str | None) -> None:
        """The arguments are those of `read_corpus`."""
        self.corpus, self.fields = corpus, fields
        records = list(read_corpus(corpus, **fields))
        self._by_name = {record.id: record.text for record in records}
        self._by_digest = {text_digest(record.text): record.text for record in records}

    def get(self, name: str, digest: str | None = None) -> str | None:
        """A name is trusted only where no digest was stored, since two corpora may share names."""
        return self._by_digest.get(digest) if digest else self._by_name.get(name)
