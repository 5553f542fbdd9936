"""Correcting a taxonomy, and comparing two."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from taxograph.edit import carry, log, review, saved_review
from taxograph.edit.diff import diff
from taxograph.edit.format1 import is_current
from taxograph.edit.log import undo
from taxograph.edit.requests import Request, apply_edits
from taxograph.edit.scope import scope_of_requests, scope_of_undo
from taxograph.edit.terms.returning import with_unexported_details
from taxograph.edit.terms.three_way import with_earlier_sources
from taxograph.errors import InputError, NotFoundError, StoreError, warn
from taxograph.model import Scope, Taxonomy
from taxograph.model.labels import language_tag

if TYPE_CHECKING:
    from taxograph.api.updating import UpdateOptions
    from taxograph.induce.topics.updating.report import TopicUpdate

__all__ = ["Editor", "Entry", "apply_edits", "carry_over", "diff", "undo"]

REVIEW_FORMAT = 2
_LOG_ONLY = Scope(frozenset())

Change = Callable[[Taxonomy], Taxonomy]


class Entry(NamedTuple):
    """One edit in the log."""

    number: int
    action: str
    summary: str
    unfit: str | None  # Why it does not apply to the present run.
    step: str | None = None  # Shared by the edits that one `undo` takes back together.


def carry_over(old: Taxonomy, new: Taxonomy, corpus: Any = None) -> Taxonomy:
    """`new` with the edits of `old`, and with the keys and IRIs of the topics that match.

    `corpus` is that of `new`. It is sent down `old`, so that topics are compared on the same documents.
    """
    if not new.topics:
        return with_earlier_sources(old, carry.carry_over(old, with_unexported_details(old, new)))
    from taxograph.induce.topics.transfer import Transfer
    from taxograph.read.corpora.corpus import read_corpus

    return carry.carry_over(old, new, Transfer(None if corpus is None else read_corpus(corpus)))


class Editor:
    """Edits a stored taxonomy. Each call is atomic, and returns the entries that it added to the log.

    A node is named by a term's name, IRI or `#id`, or by a topic's key or name.
    """

    def __init__(
        self, change: Callable[[Change, Scope | None], Taxonomy], load: Callable[[Scope | None], Taxonomy]
    ) -> None:
        self._change, self._load = change, load

    def add(
        self,
        name: str,
        parent: str | None = None,
        *,
        examples: Iterable[str] = (),
        description: str | None = None,
        new: bool = False,
    ) -> list[Entry]:
        """A new term or topic; or one more parent for a term of that name, unless `new` asks for a homonym.

        A topic receives documents only if it has `examples` or a `description`.
        """
        if not (examples := [examples] if isinstance(examples, str) else list(examples)) and not description:
            return self._one("add", node=name, parent=parent, new=new or None)
        from taxograph.api.updating import add_topic

        return self._logged(lambda tree: add_topic(tree, name, parent, examples, description))

    def teach(
        self, topic: str, examples: Iterable[str] = (), *, description: str | None = None
    ) -> list[Entry]:
        """From now on, documents like these texts, or like the description, go to the topic."""
        from taxograph.api.updating import teach

        texts = [examples] if isinstance(examples, str) else list(examples)
        return self._logged(lambda tree: teach(tree, topic, texts, description=description))

    def move_documents(
        self, ids: Iterable[str], topic: str, *, batch: str | None = None, corpus: Any = None
    ) -> list[Entry]:
        """Similar documents will follow them. The arguments are those of `taxograph.move_documents`."""
        from taxograph.api.updating import move_documents

        names = [ids] if isinstance(ids, str) else list(ids)
        return self._logged(lambda tree: move_documents(tree, names, topic, batch=batch, corpus=corpus))

    def move(self, node: str, parent: str | None, *, old_parent: str | None = None) -> list[Entry]:
        """To the top if `parent` is None. A term leaves `old_parent`, or else all its parents."""
        return self._one("move", node=node, parent=parent, old_parent=old_parent)

    def rename(self, node: str, name: str, *, language: str | None = None) -> list[Entry]:
        """With a `language` other than the taxonomy's, it sets a term's preferred label in that language."""
        if language and language_tag(language) != language_tag(self._load(_LOG_ONLY).provenance.language):
            return self._one("label", node=node, name=name, language=language)
        return self._one("rename", node=node, name=name)

    def define(self, node: str, definition: str) -> list[Entry]:
        """Sets a term's definition or a topic's description. Empty text clears it."""
        return self._one("define", node=node, definition=definition)

    def set_names(self, node: str, names: Sequence[str]) -> list[Entry]:
        """Sets a term's alternative names."""
        return self._one("names", node=node, names=names)

    def merge(self, node: str, into: str) -> list[Entry]:
        return self._one("merge", node=node, into=into)

    def remove(self, node: str, *, subtree: bool = False) -> list[Entry]:
        """Its children move up, unless `subtree` removes them too."""
        return self._one("remove", node=node, subtree=subtree)

    def accept(self, node: str, parent: str | None = None) -> list[Entry]:
        """Its link to `parent`, which may be a runner-up; or else all its links, or its place at the top."""
        return self._one("accept", node=node, parent=parent)

    def reject(self, node: str, parent: str | None = None) -> list[Entry]:
        return self._one("reject", node=node, parent=parent)

    def split(self, topic: str, corpus: Any, parts: int | None = None, **options: Any) -> list[Entry]:
        """Gives a topic subtopics. `corpus` and `options` are as for `split_topic`."""
        from taxograph.api.topics import split_topic

        def divide(tree: Taxonomy, key: str) -> Taxonomy:
            return split_topic(tree, key, corpus, parts, **options)

        return self._logged(lambda tree: log.split(tree, topic, divide))

    def update(self, documents: Any, **options: Unpack["UpdateOptions"]) -> "TopicUpdate":
        """Adds a batch of documents to a topic tree, as `taxograph.update` does."""
        from taxograph.api.updating import update_stored

        return update_stored(lambda edit: self._change(edit, None), documents, options)

    def apply(
        self, edits: str | os.PathLike[str] | Iterable[Request], *, together: bool = False
    ) -> list[Entry]:
        """All or none of the edits in a list or a JSON file. With `together`, one `undo` takes them all back.

        Of a file that the explorer saved, all that fits is applied, and each clash gets a warning.
        """
        content: list[Any] = _read_edits(edits) if isinstance(edits, str | os.PathLike) else list(edits)
        if content and isinstance(content[0], saved_review.WantedNode):
            return self._apply_review(content)
        return self._logged(
            lambda taxonomy: apply_edits(taxonomy, content, together=together), scope_of_requests(content)
        )

    def undo(self, count: int = 1) -> list[Entry]:
        """Returns the entries that it took from the log."""

        def scope_in(taxonomy: Taxonomy) -> Scope | None:
            return scope_of_undo(log.last_steps(log.records(taxonomy), count))

        def edit(taxonomy: Taxonomy) -> Taxonomy:
            if taxonomy.id_limit and scope_in(taxonomy) != scope:
                raise NotFoundError("Another edit came between, and its terms were not loaded")
            return undo(taxonomy, count)

        scope = scope_in(self._load(_LOG_ONLY))
        return self._logged(edit, scope)[::-1]

    def log(self) -> list[Entry]:
        return _entries(self._load(_LOG_ONLY))

    def taxonomy(self) -> Taxonomy:
        """As it is after the edits so far."""
        return self._load(None)

    def doubts(self) -> list[review.Doubt]:
        """The links that nobody has accepted or rejected, the least certain first."""
        return review.doubts(self._load(None))

    @contextmanager
    def buffered(self) -> Iterator["Editor"]:
        """An editor for many quick edits of a large taxonomy. It stores in batches, and on leaving."""
        buffer = _Buffer(lambda edit: self._change(edit, None), self._load(None))
        try:
            yield Editor(lambda edit, _: buffer.change(edit), lambda _: buffer.taxonomy)
        finally:
            buffer.flush()

    def _one(self, action: str, **fields: Any) -> list[Entry]:
        return self.apply([{"action": action, **fields}])

    def _apply_review(self, nodes: Sequence[saved_review.WantedNode]) -> list[Entry]:
        clashes: list[str] = []

        def edit(taxonomy: Taxonomy) -> Taxonomy:
            changed, clashes[:] = saved_review.apply_review(taxonomy, nodes)
            return changed

        entries = self._logged(edit)
        for clash in clashes:
            warn(clash)
        return entries

    def _logged(self, edit: Change, scope: Scope | None = None) -> list[Entry]:
        before: list[Entry] = []

        def noting(taxonomy: Taxonomy) -> Taxonomy:
            if taxonomy.id_limit and not is_current(taxonomy):
                raise NotFoundError("A format 1 log can be upgraded only with every term in view")
            before[:] = _entries(taxonomy)
            return edit(taxonomy)

        after = _entries(self._change(noting, scope))
        return after[len(before) :] or before[len(after) :]


class _Buffer:
    def __init__(self, store: Callable[[Change], Taxonomy], taxonomy: Taxonomy) -> None:
        self.store, self.stored, self.taxonomy = store, taxonomy, taxonomy
        self.waiting: list[Change] = []
        self.due = 0.0

    def change(self, edit: Change) -> Taxonomy:
        self.taxonomy = edit(self.taxonomy)
        self.waiting.append(edit)
        if (start := time.monotonic()) >= self.due:
            self.flush()
            self.due = start + 10 * (time.monotonic() - start)  # Storing takes a tenth of the time at most.
        return self.taxonomy

    def flush(self) -> None:
        def replay(taxonomy: Taxonomy) -> Taxonomy:
            # After another run, an id names another term; after another edit, undo would take that back.
            if (taxonomy.terms, taxonomy.edits) != (self.stored.terms, self.stored.edits):
                raise StoreError(
                    "Someone else changed the taxonomy, so your latest edits were not stored; start again"
                )
            return reduce(lambda changed, edit: edit(changed), self.waiting, taxonomy)

        if self.waiting:
            self.stored = self.taxonomy = self.store(replay)
            self.waiting = []


def _entries(taxonomy: Taxonomy) -> list[Entry]:
    return [
        Entry(number, record["action"], record["summary"], record.get("unfit"), record.get("step"))
        for number, record in enumerate(log.records(taxonomy), 1)
    ]


def _read_edits(path: str | os.PathLike[str]) -> list[Any]:
    from taxograph.read.files.jsontext import parse_json
    from taxograph.read.files.source import open_source

    name = os.fspath(path)
    content = parse_json(open_source(path, None).text(), name)
    if isinstance(content, dict) and "taxograph_review" in content:
        if content["taxograph_review"] not in (1, REVIEW_FORMAT):
            raise InputError(f"{name} is not in review format {REVIEW_FORMAT}; upgrade taxograph")
        if content["taxograph_review"] == REVIEW_FORMAT:
            try:
                return saved_review.read_nodes(content["nodes"])
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise InputError(f"{name} is not as the explorer saved it; save it again") from error
        content = content.get("edits")
    if not isinstance(content, list):
        raise InputError(f"{name} holds no edits; give a file saved by the explorer, or a JSON list of edits")
    return content
