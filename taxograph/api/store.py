"""Named taxonomies in a file or in Neo4j."""

import builtins
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from taxograph import progress
from taxograph.errors import (
    ConflictError,
    NotFoundError,
    SettingsError,
    StoreError,
    TaxographError,
    did_you_mean,
)
from taxograph.model import KnownFile, Scope, TaggedDocument, Taxonomy, tidy
from taxograph.model.quality import Finding
from taxograph.store import graphs, mentions
from taxograph.store.address import open_engine
from taxograph.store.engine import Engine, Result, UserData
from taxograph.store.library import run_named
from taxograph.store.queries import Query, queries
from taxograph.store.reader import Reader
from taxograph.store.schema import ABANDONED_SECONDS, Header

if TYPE_CHECKING:
    from taxograph.api.editing import Editor
    from taxograph.evaluate.gold import GoldScores
    from taxograph.evaluate.labels import LabelScores

Address = str | os.PathLike[str]
T = TypeVar("T")


def open_store(address: Address | None = None) -> "Store":
    """A file, or a `bolt://` or `neo4j://` address. Default: `TAXOGRAPH_STORE`, else `./taxograph.db`."""
    return Store(open_engine(address))


def named_queries() -> list[Query]:
    """The query library."""
    return [query for query in queries().values() if query.group == "library"]


class Store:
    """Every write is atomic: a reader finds the old taxonomy or the new one, whole."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __contains__(self, name: str) -> bool:
        return name in self.engine.headers()

    def close(self) -> None:
        self.engine.close()

    def list(self) -> builtins.list[Header]:
        return list(self.engine.headers().values())

    def check_name(self, name: str, *, replace: bool = False) -> None:
        """Raises now what `save` would raise after long work."""
        graphs.claim(self.engine, name, replace=replace)

    def save(
        self,
        taxonomy: Taxonomy,
        name: str,
        *,
        replace: bool = False,
        rescue: bool = False,
        corpus: Any = None,
    ) -> Taxonomy:
        """Returns what was stored, which holds the edits of the taxonomy that it replaced.

        A backup, read from our own JSON, is restored as it is.
        Give the run's `corpus` so that its new documents reach the parts of a topic that was split.
        With `rescue`, a taxonomy that cannot be stored is written to a JSON file, which the error names.
        """
        result = taxonomy

        def with_edits(old: Taxonomy, new: Taxonomy) -> Taxonomy:
            from taxograph.api.editing import carry_over

            nonlocal result
            return (result := carry_over(old, new, corpus))

        combine = None if taxonomy.is_backup else with_edits
        try:
            with progress.stage("saving"):
                return graphs.retrying(
                    lambda: graphs.save(self.engine, taxonomy, name, replace=replace, combine=combine)
                )
        except TaxographError as error:
            if rescue and (path := _rescue(result, name)):
                raise StoreError(
                    f"{error}. The result is kept in {path}, which `taxograph import` reads"
                ) from error
            raise

    def save_mentions(
        self,
        name: str,
        documents: Iterable[TaggedDocument],
        *,
        replace: bool = False,
        new_versions: bool = False,
    ) -> int:
        """Stores which terms each document mentions, all or nothing, and counts the documents.

        They may come from a generator of any length. With `replace`, all other documents lose their mentions;
        with `new_versions`, those that have the id of one of these.
        """
        return mentions.save_mentions(
            self.engine, name, documents, replace=replace, new_versions=new_versions
        )

    def mention_writer(self, name: str) -> mentions.MentionWriter:
        """`save_mentions` in steps, for documents that have another use too: `record`, `save`, `close`."""
        return mentions.MentionWriter(self.engine, name)

    def load(
        self,
        name: str,
        *,
        artifacts: bool = True,
        documents: bool = True,
        mentions: bool | None = None,
        scope: Scope | None = None,
    ) -> Taxonomy:
        """Mentions are loaded by default if all else is. With a `scope`, only that part may be loaded."""
        mentions = artifacts and documents if mentions is None else mentions
        load = partial(
            graphs.load, self.engine, artifacts=artifacts, documents=documents, mentions=mentions, scope=scope
        )
        with progress.stage("loading"):
            return self._on(name, load)

    def change(
        self, name: str, function: Callable[[Taxonomy], Taxonomy], scope: Scope | None = None
    ) -> Taxonomy:
        """Stores `function(taxonomy)`. It is called again if another writer comes between.

        A term is the same node as long as it keeps its id. Stored mentions follow, but are not passed in.
        With a `scope`, the function may be given only that part.
        """
        return self._on(name, lambda old: graphs.change(self.engine, old, function, scope))

    def edit(self, name: str, *, revision: tuple[str, int] | None = None) -> "Editor":
        """For example `store.edit("food").move("brie", "cheese")`.

        With a header's `id` and `revision`, an edit raises `ConflictError` if anyone else has written since.
        """
        from taxograph.api.editing import Editor

        def change(function: Callable[[Taxonomy], Taxonomy], scope: Scope | None = None) -> Taxonomy:
            def attempt(old: Header) -> Taxonomy:
                nonlocal revision
                if revision and tuple(revision) != (old.id, old.revision):
                    raise ConflictError(f"{name!r} was changed by someone else; look at it again, then edit")
                changed = graphs.change(self.engine, old, function, scope)
                revision = revision and (old.id, old.revision + 1)
                return changed

            return self._on(name, attempt)

        return Editor(change, lambda scope: self.load(name, artifacts=False, documents=False, scope=scope))

    def reader(self, name: str) -> Reader:
        """Children, top terms, searches and single terms, each at a cost that does not grow with the rest."""
        header = graphs.retrying(lambda: graphs.current(self.engine, name))
        return Reader(self.engine, header)

    def save_vectors(self, name: str, vectors: Mapping[int, Any]) -> None:
        """On Neo4j, puts a vector for each `Term.id` into the index `taxograph_vectors`."""
        from taxograph.store.vector_index import save_vectors

        self._on(name, lambda header: save_vectors(self.engine, header, vectors))

    def change_files(
        self, name: str, function: Callable[[tuple[KnownFile, ...]], Iterable[KnownFile]]
    ) -> None:
        """Changes `Taxonomy.files` alone, which is quick and does not count as a revision."""
        self._on(name, lambda old: graphs.change_files(self.engine, old, function))

    def check(self, name: str) -> builtins.list[Finding]:
        """What `taxograph.check` finds, after what was changed by hand in Cypher."""
        return self._on(name, lambda header: graphs.check(self.engine, header))

    def user_data(self, name: str) -> UserData:
        """How much of your own data in Neo4j would be deleted with the taxonomy."""
        return self._on(name, self.engine.user_data, finished=False)

    def delete(self, name: str, *, yes: bool = False) -> None:
        """Needs `yes` if your own relationships, labels or properties would be deleted too."""

        def attempt(header: Header) -> None:
            if not yes and any(attached := self.engine.user_data(header)):
                raise StoreError(f"Deleting {name!r} also deletes {attached}; give --yes if you mean to")
            self.engine.delete(header)

        self._on(name, attempt, finished=False)

    def copy(
        self, name: str, to: "Store | Address", *, new_name: str | None = None, replace: bool = False
    ) -> None:
        """An exact copy, with its own edits and not those of what it replaces."""
        if not isinstance(to, Store):
            with open_store(to) as opened:
                self.copy(name, opened, new_name=new_name, replace=replace)
            return
        target, new_name = to.engine, tidy(name if new_name is None else new_name)
        graphs.claim(target, new_name, replace=replace)
        old, taxonomy = self._on(name, lambda found: (found, graphs.load(self.engine, found, mentions=True)))
        graphs.retrying(lambda: graphs.save(target, taxonomy, new_name, replace=replace, created=old.created))

    def clean(self, older_than: float = ABANDONED_SECONDS) -> int:
        """Removes the half-written graphs of writers silent for so many seconds, and counts them."""
        return self.engine.clean(older_than)

    def query(
        self, cypher: str, params: Mapping[str, Any] | None = None, /, *, write: bool = False, **named: Any
    ) -> builtins.list[dict[str, Any]]:
        """The rows of a Cypher query, or of a named one such as `query("children", term="cheese")`."""
        return self.result(cypher, {**(params or {}), **named}, write=write).rows

    def result(self, cypher: str, params: Mapping[str, Any], *, write: bool = False) -> Result:
        """As `query`, with the column names even where there are no rows."""
        if not re.fullmatch(r"[\w-]*", cypher.strip()):
            graphs.finish_all(self.engine)
            return graphs.retrying(lambda: self.engine.cypher(cypher, params, write=write))
        offered = {name: query for name, query in queries().items() if query.group != "internal"}
        if (query := offered.get(cypher.strip().lower().replace("-", "_"))) is None:
            raise NotFoundError(
                f"No query is called {cypher!r}; `taxograph query` lists them.{did_you_mean(cypher, offered)}"
            )
        return graphs.retrying(lambda: run_named(self.engine, query, params))

    @overload
    def evaluate(
        self,
        name: str,
        gold: Taxonomy | Address,
        *,
        root: str | None = None,
        case_sensitive: bool = False,
        errors: bool = False,
        metrics: str | Iterable[str] | None = None,
    ) -> "GoldScores": ...

    @overload
    def evaluate(
        self,
        name: str,
        *,
        labels: Any,
        label_field: str = "path",
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str | None = None,
    ) -> "LabelScores": ...

    def evaluate(
        self,
        name: str,
        gold: Taxonomy | Address | None = None,
        *,
        root: str | None = None,
        case_sensitive: bool = False,
        errors: bool = False,
        metrics: str | Iterable[str] | None = None,
        labels: Any = None,
        label_field: str = "path",
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str | None = None,
    ) -> "GoldScores | LabelScores":
        """Against a gold (a stored name, a file or a `Taxonomy`), or a corpus with categories.

        `metrics` are any of "edges", "ancestors" and "fowlkes_mallows"; by default, all.
        """
        from taxograph.api import evaluation

        if (gold is None) == (labels is None):
            raise SettingsError("Give either a gold taxonomy or a labelled corpus to evaluate against")
        if gold is None:
            return evaluation.against_labels(
                self.engine,
                name,
                labels,
                label_field=label_field,
                text_field=text_field,
                id_field=id_field,
                encoding=encoding,
            )
        return evaluation.against_gold(
            self.engine, name, gold, root=root, case_sensitive=case_sensitive, errors=errors, metrics=metrics
        )

    def to_py2neo(self, name: str) -> Any:
        """The taxonomy as a py2neo `Subgraph`, read from the Neo4j server."""
        from taxograph.store.py2neo_graph import subgraph

        return self._on(name, lambda header: subgraph(self.engine, header))

    def _on(self, name: str, work: Callable[[Header], T], *, finished: bool = True) -> T:
        return graphs.retrying(lambda: work(graphs.find(self.engine, name, finished=finished)))


def _rescue(taxonomy: Taxonomy, name: str) -> Path | None:
    """In the working folder, or where a full or read-only disk rules that out, among the temporary files."""
    from taxograph.api.files import export

    file = f"{re.sub(r'[^A-Za-z0-9_-]+', '-', name)[:50]}-rescued-{secrets.token_hex(3)}.json"
    for folder in (Path.cwd, tempfile.gettempdir):
        with suppress(TaxographError, OSError):
            export(taxonomy, path := Path(folder(), file))
            return path
    return None
