"""What one run of the workbench holds: the store, and what it has read or been given."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, Self

from taxograph.api.store import Address, Store, open_store
from taxograph.model import Document, Taxonomy
from taxograph.store.schema import Header
from taxograph.workbench.jobs import Jobs
from taxograph.workbench.suggestions import Suggestions
from taxograph.workbench.terms import TermView
from taxograph.workbench.texts import Texts
from taxograph.workbench.topics import LoadedTree, TopicView
from taxograph.workbench.uploads import Uploads

View = TermView | TopicView
MAX_SEARCHED_DOCUMENTS = 20_000  # Reading more again after each edit would be felt.


def revision_of(header: Header) -> str:
    return f"{header.id}/{header.revision}"


class Session:
    def __init__(self, address: Address | None = None) -> None:
        self._address = address
        self._store, self._lock = open_store(address), threading.RLock()
        self._trees: dict[str, tuple[str, LoadedTree]] = {}
        self._suggestions: dict[str, Suggestions] = {}
        self.texts: dict[str, Texts] = {}  # By taxonomy.
        self.uploads, self.jobs = Uploads(), Jobs()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.uploads.close()
        self._store.close()

    @contextmanager
    def store(self) -> Iterator[Store]:
        """For quick work, by one thread at a time."""
        with self._lock:
            yield self._store

    def own_store(self) -> Store:
        """For long work, which must not hold up the page. The caller closes it."""
        return open_store(self._address)

    def add_corpus(
        self,
        name: str,
        corpus: Any,
        *,
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """Lets the page show a taxonomy's documents in full, and split its topics."""
        self.texts[name] = Texts(corpus, text_field=text_field, id_field=id_field, encoding=encoding)

    @contextmanager
    def view(self, name: str) -> Iterator[View]:
        with self.store() as store:
            reader = store.reader(name)
            if reader.header.kind == "topics":
                yield TopicView(reader, self._tree(reader.header), self.texts.get(name))
            else:
                yield TermView(reader, self._suggested(reader.header), self.texts.get(name))

    def _tree(self, header: Header) -> LoadedTree:
        """Kept until it changes."""
        revision, tree = self._trees.get(header.name, (None, None))
        if tree is None or revision != revision_of(header):
            tree = LoadedTree(
                self._store.load(header.name, artifacts=False, documents=False),
                cache(partial(self._searched_documents, header)),
            )
            self._trees[header.name] = revision_of(header), tree
        return tree

    def _searched_documents(self, header: Header) -> Sequence[Document]:
        if header.documents > MAX_SEARCHED_DOCUMENTS:
            return ()
        return self._store.load(header.name, artifacts=False).documents

    def _suggested(self, header: Header) -> Suggestions:
        def load() -> Taxonomy:
            with self.own_store() as store:
                return store.load(header.name, documents=False)

        if header.id not in self._suggestions:
            self._suggestions[header.id] = Suggestions(load)
        self._suggestions[header.id].follow(header)
        return self._suggestions[header.id]
