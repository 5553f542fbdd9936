"""Saving, loading and changing named taxonomies, on either engine."""

import random
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace as replace_fields
from typing import TypeVar

from taxograph.errors import InputError, NotFoundError, StoreError, did_you_mean, plural, some, warn
from taxograph.model import KnownFile, Scope, Taxonomy, quality, tidy
from taxograph.model.garbage import without_collection
from taxograph.model.quality import Finding
from taxograph.store import repair
from taxograph.store.changes import Stored, plan
from taxograph.store.columns import to_json
from taxograph.store.delta import Delta
from taxograph.store.engine import Conflict, Engine
from taxograph.store.headers import known_files
from taxograph.store.neighbourhood import NeedsWhole, read_scope
from taxograph.store.rows import from_rows, to_rows
from taxograph.store.schema import DEFAULTS, FORMAT, TABLES, Header, node_id

T = TypeVar("T")
TRIES = 20
FINDINGS_SHOWN = 3
_DOCUMENTS = ("Document", "ABOUT")
_BULKY = ("Artifact", "MENTIONS", *_DOCUMENTS)


def retrying(work: Callable[[], T]) -> T:
    """Repeats work that another writer got in the way of."""
    for attempt in range(TRIES):
        try:
            return work()
        except Conflict:
            time.sleep(random.uniform(0, 0.02 * (attempt + 1)))
    raise StoreError("Other writers keep changing this taxonomy; try again when they are done")


def find(engine: Engine, name: str, *, finished: bool = True) -> Header:
    """If a write to it is committed and not yet applied, this first has it `finished`."""
    headers = engine.headers()
    if (header := headers.get(tidy(name))) is None:
        known = f" It holds {some(headers, 10)}." if headers else " It is empty; check --store."
        raise NotFoundError(f"The store has no taxonomy {name!r}.{did_you_mean(name, headers) or known}")
    if header.pending and finished:
        engine.finish(header)
        return find(engine, name)
    return header


@contextmanager
def unchanged(engine: Engine, *headers: Header) -> Iterator[None]:
    """Neo4j shows a reader each commit at once, so what was read counts only if no writer came between."""
    try:
        yield
    except (StoreError, NeedsWhole):
        _check_current(engine, headers)
        raise
    _check_current(engine, headers)


def _check_current(engine: Engine, headers: tuple[Header, ...]) -> None:
    now = engine.headers()
    if any(now.get(header.name) != header for header in headers):
        raise Conflict


def claim(engine: Engine, name: str, *, replace: bool) -> Header | None:
    """What a save under this name would replace."""
    if not tidy(name):
        raise InputError("The taxonomy's name is empty; give one with --name")
    old = engine.headers().get(tidy(name))
    if old and not replace:
        raise StoreError(f"The store already has a taxonomy {name!r}; give --replace, or another --name")
    engine.check_writable()
    return find(engine, name) if old and old.pending else old


@without_collection()
def read(engine: Engine, header: Header, *, without: Collection[str] = ("MENTIONS",)) -> Stored:
    stored, findings = read_with_findings(engine, header, without=without)
    _warn_of(header, [finding for finding in findings if finding.detail != repair.RENAMED])
    return stored


def read_with_findings(
    engine: Engine, header: Header, *, without: Collection[str], thorough: bool = False
) -> tuple[Stored, list[Finding]]:
    """The findings name what was changed by hand in Cypher."""
    skipped = {"UndoRecord", *without}
    if header.kind != "topics" and "MENTIONS" in skipped:
        skipped.update(_DOCUMENTS)
    with unchanged(engine, header):
        tables = engine.read(header, [name for name in TABLES if name not in skipped])
    valid, findings = repair.repaired(tables) if engine.editable_by_hand else (tables, [])
    taxonomy = from_rows(header, valid)
    if (suspect := engine.may_have_changed(header)) or thorough:
        findings += [Finding(repair.KIND, *each) for each in engine.strays(header)]
    sizes = len(taxonomy.terms), len(taxonomy.edges), max(0, len(taxonomy.topics) - 1)
    if suspect and not findings and sizes == (header.terms, header.edges, header.topics):
        engine.take_census(header)  # The change was elsewhere, so the next command need not look again.
    return Stored(header=header, tables=tables, taxonomy=taxonomy), findings


def read_part(engine: Engine, header: Header, scope: Scope) -> Stored:
    if header.kind == "topics" or not _is_known_in_part(engine, header):
        raise NeedsWhole
    with unchanged(engine, header):
        tables = read_scope(engine, header, scope)
    valid, findings = repair.repaired(tables) if engine.editable_by_hand else (tables, [])
    if findings:
        raise NeedsWhole
    return Stored(header=header, tables=tables, taxonomy=from_rows(header, valid, partial=True), partial=True)


def _read_topics(engine: Engine, header: Header, scope: Scope) -> Stored:
    """A topic tree without its documents and artifacts, which are nearly all of it."""
    if scope.children or scope.subtree or not _is_known_in_part(engine, header):
        raise NeedsWhole
    stored = read(engine, header, without=_BULKY)
    # `id_limit` tells the edit that it has only a part.
    part = replace_fields(stored.taxonomy, id_limit=max(1, stored.taxonomy.next_id))
    return replace_fields(stored, taxonomy=part)


def _is_known_in_part(engine: Engine, header: Header) -> bool:
    """Whether the header can be trusted for the rows that are not read."""
    has_counters = header.format == FORMAT and header.counters != DEFAULTS["counters"]
    return has_counters and not engine.may_have_changed(header)


@without_collection()
def load(
    engine: Engine,
    header: Header,
    *,
    artifacts: bool = True,
    documents: bool = True,
    mentions: bool = False,
    scope: Scope | None = None,
) -> Taxonomy:
    if scope:
        with suppress(NeedsWhole, NotFoundError):  # Only the whole can say which name was meant.
            part = read_part(engine, header, scope).taxonomy
            for name in scope.names:
                part.find_term(name)
            return part
    wanted = {"Artifact": artifacts, "MENTIONS": mentions and documents} | dict.fromkeys(
        _DOCUMENTS, documents
    )
    return read(engine, header, without=[name for name in wanted if not wanted[name]]).taxonomy


def change(
    engine: Engine, header: Header, function: Callable[[Taxonomy], Taxonomy], scope: Scope | None = None
) -> Taxonomy:
    """With a scope, the function is first tried on that part, and again on the whole if it finds nothing."""
    if scope:
        with suppress(NeedsWhole, NotFoundError):
            reader = _read_topics if header.kind == "topics" else read_part
            return _change(engine, reader(engine, header, scope), function)
    return _change(engine, read(engine, header), function)


def _change(engine: Engine, old: Stored, function: Callable[[Taxonomy], Taxonomy]) -> Taxonomy:
    changed = function(old.taxonomy)
    _store(engine, old, changed, replacing=False)
    return changed


def save(
    engine: Engine,
    taxonomy: Taxonomy,
    name: str,
    *,
    replace: bool,
    combine: Callable[[Taxonomy, Taxonomy], Taxonomy] | None = None,
    created: str | None = None,
) -> Taxonomy:
    """`combine(old, new)` gives what to store in place of an old taxonomy; without it, that is `taxonomy`."""
    if (header := claim(engine, name, replace=replace)) is None:
        _save_new(engine, taxonomy, tidy(name), created)
        return taxonomy
    keeps_mentions = combine is not None and not taxonomy.mentions
    old = read(engine, header, without=["MENTIONS"] if keeps_mentions else [])
    result = combine(replace_fields(old.taxonomy, mentions=()), taxonomy) if combine else taxonomy
    _store(engine, old, result, replacing=True, created=created)
    absent = {each.name for each in old.taxonomy.mentions} - {each.name for each in result.mentions}
    if combine and absent:
        warn(
            f"The new result lacks {plural(len(absent), 'tagged document')} ({some(sorted(absent))}); "
            "to have their mentions again, run `taxograph tag` on them with --save"
        )
    return result


@without_collection()
def _save_new(engine: Engine, taxonomy: Taxonomy, name: str, created: str | None) -> None:
    header, tables = to_rows(taxonomy, name)
    engine.write(header._replace(created=created or header.created), tables)


@without_collection()
def _store(
    engine: Engine, old: Stored, new: Taxonomy, *, replacing: bool, created: str | None = None
) -> None:
    header, delta = plan(engine, old, new, replacing=replacing)
    engine.update(header._replace(created=created or header.created), delta, old.header)


def change_files(
    engine: Engine, header: Header, function: Callable[[tuple[KnownFile, ...]], Iterable[KnownFile]]
) -> None:
    engine.update(header._replace(files=to_json(list(function(known_files(header))))), Delta(), header)


def finish_all(engine: Engine) -> None:
    for header in engine.headers().values():
        if header.pending:
            engine.finish(header)


@without_collection()
def check(engine: Engine, header: Header) -> list[Finding]:
    stored, changes = read_with_findings(engine, header, without=_BULKY, thorough=True)
    return changes + quality.findings(stored.taxonomy)


def name_changes(engine: Engine, header: Header) -> None:
    """Before work that runs on the graph as it is: warns of changes by hand that break the rules."""
    if engine.may_have_changed(header):
        read(engine, header, without=_BULKY)


def take_in(engine: Engine, name: str) -> Header:
    """Before work on the whole graph: stores what was changed by hand, so that derived values are right."""
    header = find(engine, name)
    if not (engine.may_have_changed(header) or engine.is_out_of_date(header)):
        return header
    old = read(engine, header)
    revised, delta = plan(engine, old, old.taxonomy, replacing=False)
    if delta.size or revised._replace(revision=header.revision, counters=header.counters) != header:
        try:
            engine.update(revised, delta, header)
        except StoreError as error:
            warn(f"{name!r} was changed in Cypher, and the result may not reflect that. {error}")
    return find(engine, name)


def current(engine: Engine, name: str) -> Header:
    """The header, after migrating the taxonomy if it is of an older format."""
    if (header := find(engine, name)).format < FORMAT:
        change(engine, header, lambda taxonomy: taxonomy)
        header = find(engine, name)
    return header


def _warn_of(header: Header, findings: list[Finding]) -> None:
    if findings:
        shown, more = "; ".join(map(str, findings[:FINDINGS_SHOWN])), len(findings) - FINDINGS_SHOWN
        rest = f"; `taxograph check` lists {plural(more, 'other change')}" if more > 0 else ""
        warn(f"{header.name!r} was changed in Cypher: {shown}{rest}")


def document_ids(engine: Engine, header: Header) -> list[str]:
    """The `id` of the node of each of `Taxonomy.documents`."""
    documents = dict.fromkeys(row[0] for row in engine.read(header, ["ABOUT"])["ABOUT"])
    return [node_id(header.id, "Document", local) for local in documents]


@contextmanager
def scratch(engine: Engine, taxonomy: Taxonomy) -> Iterator[Header]:
    header, tables = to_rows(replace_fields(taxonomy, mentions=()), "")
    header = header._replace(name=f"scratch {header.id}")
    with engine.scratch(header, {name: list(rows) for name, rows in tables.items()}):
        yield header
