"""Takes a taxonomy's edits over to the result of a new run."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from taxograph.edit import log, parts, topics
from taxograph.edit.align import align
from taxograph.edit.draft import Draft
from taxograph.edit.format1 import upgrade_log
from taxograph.edit.match import memories
from taxograph.edit.terms.carry import replay_term_edits
from taxograph.errors import InputError, NotFoundError, TaxographError
from taxograph.model import Taxonomy, Topic
from taxograph.model.iris import topic_iris


def carry_over(old: Taxonomy, new: Taxonomy, routing: parts.Routing | None = None) -> Taxonomy:
    """`new`, with the edits of `old` that it lacks. One that does not fit is kept, for a later run."""
    old, new = upgrade_log(old), upgrade_log(new)
    held = {record["id"] for record in log.records(new)}
    pending = [record for record in log.records(old) if record["id"] not in held]
    if not pending and (held or not (old.topics and new.topics)):
        return new
    base, pending = _rewind(old, pending) if old.topics else (old, pending)
    if not new.topics:
        return replay_term_edits(old, new, pending)
    new, keys, joined = align(base, new, pending)
    draft, edited = Draft(new), topics.logged_keys(pending)
    for record in pending:
        try:
            if not _is_about_topics(record):
                raise NotFoundError("It was made on another kind of taxonomy")
            if record["id"] in joined:
                draft.edits.append({**log.request_of(record), "undo": {}})
            else:
                _replay_on_topics(draft, record, keys, edited, routing)
        except TaxographError as error:
            draft.rollback()
            draft.edits.append({**log.request_of(record), "unfit": str(error)})
    log.report_replay(draft.edits[len(new.edits) :])
    return draft.freeze()


def _is_about_topics(record: log.Record) -> bool:
    return bool(topics.logged_keys([record]))


def _rewind(old: Taxonomy, pending: Sequence[log.Record]) -> tuple[Taxonomy, list[log.Record]]:
    """The tree before these edits, and the edits with all that they need once that tree is gone."""
    waiting, base = list(pending), old
    ready: list[log.Record] = []
    while waiting:
        record = base.edits[-1]
        if record["id"] == waiting[-1]["id"]:
            waiting.pop()
            found = record["action"] == "split" and "unfit" not in record
            ready.append({**record, "parts": parts.describe(base, record)} if found else record)
        before = replace(base, edits=base.edits[:-1])
        with suppress(InputError):  # Changed by other means since; the tree as it is must serve.
            before = log.undo_last_record(base)
        base = before
    if not ready:
        return base, []
    known, iris = memories(base, topics.logged_keys(ready) & base.topic.keys()), topic_iris(base)

    def remembered(node: dict[str, Any]) -> dict[str, Any]:
        return {**node, "iri": iris[node["key"]], **known[node["key"]]} if node.get("key") in known else node

    return base, [
        {f: remembered(v) if f in log.NODE_FIELDS else v for f, v in r.items()} for r in ready[::-1]
    ]


def _replay_on_topics(
    draft: Draft, record: log.Record, keys: dict[str, str], edited: set[str], routing: parts.Routing | None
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
    made = record.get("made", [])
    if record["action"] == "split":
        topics.flatten(draft, arguments["node"], spared={keys[key] for key in edited & keys.keys()})
        arguments["node"] = topics.find(draft, arguments["node"].key)
        log.record_split(
            draft, arguments["node"], parts.rebuild(draft, routing=routing, **arguments), record["id"]
        )
    else:
        extra = {"key": made[0]["key"], "uri": made[0]["iri"]} if made else {}
        log.perform(draft, record["action"], arguments, record["id"], **extra)
    keys |= {was["key"]: now["key"] for was, now in zip(made, draft.edits[-1].get("made", ()), strict=False)}
