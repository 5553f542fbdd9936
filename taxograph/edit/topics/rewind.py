"""A topic tree as it was before its edits, which is what a new run can be compared with."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from taxograph import progress
from taxograph.edit import log
from taxograph.edit.topics import parts
from taxograph.edit.topics.keys import logged_keys
from taxograph.edit.topics.match import signatures
from taxograph.errors import InputError, some
from taxograph.model import ROOT_KEY, Taxonomy
from taxograph.model.iris import topic_iris

MAX_TYPICAL = 9  # Excerpts by which an edited topic is known again.


def rewind(old: Taxonomy, pending: Sequence[log.Record]) -> tuple[Taxonomy, list[log.Record]]:
    """The tree before these edits, and the edits with all that they need once that tree is gone.

    An update is not made again, since the new run has its own documents; but its topics stay in view.
    """
    waiting, base = list(pending), old
    ready: list[log.Record] = []
    updated: list[Taxonomy] = []
    while waiting:
        record = base.edits[-1]
        if record["id"] == waiting[-1]["id"]:
            waiting.pop()
            if record["action"] == "update":
                updated.append(base)
            elif record["action"] == "split" and "unfit" not in record:
                ready.append({**record, "parts": parts.describe(base, record)})
            elif record["action"] != "name":  # The new run's own namer names its topics.
                ready.append(record)
        before = replace(base, edits=base.edits[:-1])
        with suppress(InputError):  # Changed by other means since; the tree as it is must serve.
            before = log.undo_last_record(base)
        base = before
    for tree in reversed(updated):
        base = _with_proposed(base, tree)
    if updated:
        batches = some(tree.edits[-1]["batch"] for tree in reversed(updated))
        progress.note(f"The new run's documents replace those of the updates too: {batches}")
    return base, _with_signatures(base, ready[::-1]) if ready else []


def _with_proposed(base: Taxonomy, updated: Taxonomy) -> Taxonomy:
    """`base` with the topics, documents and artifacts that the last edit of `updated` added."""
    record, topics = updated.edits[-1], dict(base.topic)
    for key in (made["key"] for made in record.get("made", ())):
        if key in updated.topic and key not in topics:
            above = [each for each in (ROOT_KEY, *updated.path(key)) if each in topics][-1]
            topics[key] = updated.topic[key]._replace(parent=above, depth=topics[above].depth + 1)
    added = {name: updated.artifacts[name] for name in record.get("undo", {}).get("artifacts", ())}
    documents = (d for d in updated.documents if d.batch == record["batch"] and d.topic in topics)
    members = [m for m in updated.memberships if m.topic in topics and m.topic not in base.topic]
    terms = base.term | {member.term: updated.term[member.term] for member in members}
    return replace(
        base,
        topics=tuple(topics.values()),
        documents=(*base.documents, *documents),
        terms=tuple(terms.values()),
        memberships=(*base.memberships, *members),
        artifacts={**base.artifacts, **added},
    )


def _with_signatures(base: Taxonomy, records: list[log.Record]) -> list[log.Record]:
    keys = logged_keys(records) & base.topic.keys()
    known, typical, iris = signatures(base, keys), _typical(base, keys), topic_iris(base)

    def signed(node: dict[str, Any]) -> dict[str, Any]:
        if (key := node.get("key", "")) not in known and not typical.get(key):
            return node
        return {**node, "iri": iris[key], **known.get(key, {}), "examples": typical[key]}

    return [{f: signed(v) if f in log.NODE_FIELDS else v for f, v in record.items()} for record in records]


def _typical(tree: Taxonomy, keys: Collection[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {key: [] for key in keys}
    for document in tree.documents:
        if document.excerpt:
            for key in found.keys() & tree.path(document.topic):
                found[key].append(document.excerpt)
    return {key: texts[:: len(texts) // (MAX_TYPICAL + 1) + 1] for key, texts in found.items()}
