"""Takes a taxonomy's edits over to the result of a new run."""

from functools import partial
from typing import Any

from taxograph import progress
from taxograph.edit import log, topics
from taxograph.edit.draft import Draft
from taxograph.edit.format1 import upgrade_log
from taxograph.edit.terms.carry import replay_term_edits
from taxograph.edit.topics import parts
from taxograph.edit.topics.align import align
from taxograph.edit.topics.namesakes import rename_namesakes
from taxograph.edit.topics.rewind import rewind
from taxograph.edit.topics.routing import Routing
from taxograph.errors import NotFoundError, TaxographError
from taxograph.model import ROOT_KEY, Taxonomy, Topic


def carry_over(old: Taxonomy, new: Taxonomy, routing: Routing | None = None) -> Taxonomy:
    """`new`, with the edits of `old` that it lacks. One that does not fit is kept, for a later run."""
    old, new = upgrade_log(old), upgrade_log(new)
    held = {record["id"] for record in log.records(new)}
    pending = [record for record in log.records(old) if record["id"] not in held]
    if not pending and (held or not (old.topics and new.topics)):
        return new
    base, pending = rewind(old, pending) if old.topics else (old, pending)
    if not new.topics:
        return replay_term_edits(old, new, pending)
    if routing and any(record.get("digests") for record in pending):
        pending = _with_successors(pending, new, routing.successors(old, new))
    new, keys, joined = align(base, new, pending, routing)
    draft, edited = Draft(new), topics.logged_keys(pending)
    for record in pending:
        try:
            if not _is_about_topics(record):
                raise NotFoundError("It was made on another kind of taxonomy")
            if record["id"] in joined:
                draft.edits.append({**log.request_of(record), "undo": {}})
            else:
                _replay_on_topics(draft, _rehomed(record, base, keys), base, keys, edited, routing)
                # In the words that the user saw: this run may call the topic something else.
                draft.edits[-1] = {**draft.edits[-1], "summary": record["summary"]}
        except TaxographError as error:
            draft.rollback()
            draft.edits.append({**log.request_of(record), "unfit": str(error)})
    log.report_replay(draft.edits[len(new.edits) :])
    return draft.freeze()


def _is_about_topics(record: log.Record) -> bool:
    return bool(topics.logged_keys([record]))


def _with_successors(
    records: list[log.Record], new: Taxonomy, successors: dict[str, list[str]]
) -> list[log.Record]:
    """Where a moved document is not in the new run, the documents most like it are moved."""
    held = {document.digest for document in new.documents}

    def present(digests: list[str]) -> list[str]:
        return [
            each for was in map(str, digests) for each in ([was] if was in held else successors.get(was, ()))
        ]

    return [{**r, "digests": present(r["digests"]) or r["digests"]} if "digests" in r else r for r in records]


def _rehomed(record: log.Record, old: Taxonomy, keys: dict[str, str]) -> log.Record:
    """A topic that the user added outlives its parent: it goes under the nearest one that this run has."""
    if record["action"] != "add" or (parent := record.get("parent", {}).get("key", ROOT_KEY)) in keys:
        return record
    above = [key for key in (ROOT_KEY, *(old.path(parent) if parent in old.topic else ())) if key in keys][-1]
    progress.note(f"{record['parent']['name']!r} is not in this run, so {record['name']!r} is higher up")
    return {**record, "parent": {"name": record["parent"]["name"], "key": above}}


def _replay_on_topics(
    draft: Draft,
    record: log.Record,
    old: Taxonomy,
    keys: dict[str, str],
    edited: set[str],
    routing: Routing | None,
) -> None:
    def find(node: dict[str, Any]) -> Topic:
        topic = draft.topics.first(key=keys[node["key"]]) if node["key"] in keys else None
        if topic is None:
            raise NotFoundError(f"No topic of this run matches {node['name']!r}")
        return topic

    arguments: dict[str, Any] = {
        f: find(v) if f in log.NODE_FIELDS else v for f, v in record.items() if f not in log.BOOKKEEPING
    }
    if record["action"] in ("move", "accept") and "parent" in arguments:
        topics.make_room(draft, arguments["node"], arguments["parent"])
    made, distinguish = record.get("made", []), partial(rename_namesakes, draft, draft.original, old.topics)
    if record["action"] == "teach":
        _replay_examples(draft, record, arguments["node"], routing)
    elif record["action"] == "split":
        topics.flatten(draft, arguments["node"], spared={keys[key] for key in edited & keys.keys()})
        arguments["node"] = topics.find(draft, arguments["node"].key)
        rebuilt = parts.rebuild(draft, routing=routing, **arguments)
        distinguish()
        log.record_split(draft, arguments["node"], rebuilt, record["id"])
    else:
        extra = {"key": made[0]["key"], "uri": made[0]["iri"]} if made else {}
        log.perform(draft, record["action"], arguments, record["id"], distinguish, **extra)
    keys |= {was["key"]: now["key"] for was, now in zip(made, draft.edits[-1].get("made", ()), strict=False)}


def _replay_examples(draft: Draft, record: log.Record, node: Topic, routing: Routing | None) -> None:
    topics.pin(draft)
    given = list(map(str, record.get("examples", ()))), record.get("description"), record.get("digests", ())
    before = draft.freeze()
    if routing is None or (after := routing.teach(before, node.key, *given)) is before:
        raise NotFoundError("Its documents are not in this run, and their texts were not kept")
    draft.replace_with(after)
    log.commit(draft, {**record, "node": topics.reference(draft, node)})
