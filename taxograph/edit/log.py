"""Applies edits, records them in `Taxonomy.edits`, and undoes them.

A record holds the request with its nodes as references, so that it can be replayed on another run, and
either `undo`, the rows as they were, or `unfit`, why it could not be applied to this run.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

from taxograph import progress
from taxograph.edit import terms, topics
from taxograph.edit.draft import Draft, revert
from taxograph.errors import InputError, SettingsError, TaxographError, some, warn
from taxograph.model import Taxonomy, Term, Topic, tidy

FORMAT = 1
MOST_WARNINGS = 10
NODE_FIELDS = ("node", "parent", "old_parent", "into")
BOOKKEEPING = ("format", "id", "action", "summary", "made", "undo", "unfit")

# The fields that a request needs, and those that it may have.
_FIELDS = {
    "add": ({"node"}, {"parent", "score", "source"}),
    "move": ({"node"}, {"parent", "old_parent"}),
    "rename": ({"node", "name"}, set()),
    "merge": ({"node", "into"}, set()),
    "remove": ({"node"}, {"subtree"}),
    "accept": ({"node"}, {"parent"}),
    "reject": ({"node"}, {"parent"}),
}
_LOGGED = _FIELDS | {
    "add": ({"name"}, {"node", "parent", "score", "source"}),
    "accept": ({"node"}, {"parent", "sole"}),
    "reject": ({"node", "parent"}, set()),
    "split": ({"node", "made"}, {"parts"}),
}
_TYPES: Mapping[str, Any] = {"subtree": bool, "sole": bool, "score": (int, float), "parts": dict}

Record = Mapping[str, Any]


def kind(draft: Draft) -> ModuleType:
    return topics if draft.original.topics else terms


def apply_edits(taxonomy: Taxonomy, requests: Iterable[Mapping[str, Any]]) -> Taxonomy:
    """All of them or none. A request whose `id` is in the log has been applied already, and is skipped."""
    draft, requests = Draft(taxonomy), list(requests)
    done = {record["id"] for record in records(taxonomy)}
    for number, request in enumerate(requests, 1):
        try:
            action, id, fields = _checked(request)
            if id not in done:
                for arguments in kind(draft).complete(draft, action, _resolved(draft, action, fields)):
                    perform(draft, action, arguments, id)
        except TaxographError as error:
            if len(requests) == 1:
                raise
            raise type(error)(
                f"Edit {number} of {len(requests)} failed, so none was made. {error}"
            ) from error
    return draft.freeze()


def split(taxonomy: Taxonomy, name: str, divide: Callable[[Taxonomy, str], Taxonomy]) -> Taxonomy:
    """Records what `divide(taxonomy, key)` does to a topic."""
    if not taxonomy.topics:
        raise InputError("Only a topic can be split; in an is-a taxonomy, use add and move")
    draft = Draft(taxonomy)
    node = topics.find(draft, name)
    topics.pin(draft)
    draft.become(topics.with_fresh_keys(divide(draft.freeze(), node.key), taxonomy))
    topics.pin(draft)
    made = [topic for topic in draft.topics.rows() if topic.key not in taxonomy.topic]
    record_split(draft, node, made)
    return draft.freeze()


def record_split(draft: Draft, node: Topic, made: list[Topic], id: str | None = None) -> None:
    summary = f"Split {node.name!r} into {some((topic.name for topic in made), 10)}"
    _record(draft, "split", id, {"node": topics.reference(draft, node)}, summary, made)


def perform(draft: Draft, action: str, arguments: dict[str, Any], id: str | None, **extra: Any) -> None:
    """Makes one edit, whose nodes are rows of the draft, and logs it. `extra` is not logged."""
    module = kind(draft)
    stated = {f: module.reference(draft, v) if f in NODE_FIELDS else v for f, v in arguments.items()}
    if module is topics:
        topics.pin(draft)
    summary = getattr(module, action)(draft, **arguments, **extra)
    table: Any = draft.topics if module is topics else draft.terms
    made = table.where(name=arguments["name"])[-1:] if action == "add" and "node" not in arguments else []
    _record(draft, action, id, stated, summary, made)


def _record(
    draft: Draft,
    action: str,
    id: str | None,
    stated: dict[str, Any],
    summary: str,
    made: list[Term] | list[Topic],
) -> None:
    # Chained, so that the same edit made again later is another edit.
    history = json.dumps([draft.edits[-1]["id"] if draft.edits else "", action, stated], sort_keys=True)
    id = id or hashlib.sha256(history.encode()).hexdigest()[:16]
    record = {"format": FORMAT, "id": id, "action": action, **stated, "summary": summary}
    if made:
        record["made"] = [{**kind(draft).reference(draft, each), "iri": each.uri} for each in made]
    draft.edits.append({**record, "undo": draft.commit()})


def undo(taxonomy: Taxonomy, count: int = 1) -> Taxonomy:
    """Without its last `count` edits."""
    logged = records(taxonomy)
    if count < 1:
        raise SettingsError(f"count is {count}; undo at least 1 edit")
    if count > len(logged):
        raise InputError(f"The log holds only {len(logged):,}; undo fewer" if logged else "Nothing to undo")
    for record in logged[: -count - 1 : -1]:
        try:
            taxonomy = replace(revert(taxonomy, record.get("undo", {})), edits=taxonomy.edits[:-1])
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"The taxonomy was changed by other means after this edit: {record['summary']}. "
                "It cannot be undone; make the opposite edit instead"
            ) from error
    return taxonomy


def request_of(record: Record) -> dict[str, Any]:
    """The record without what it says of one run."""
    return {field: value for field, value in record.items() if field not in ("undo", "unfit")}


def records(taxonomy: Taxonomy) -> tuple[Record, ...]:
    """The log, checked, since it may have come from a file."""
    for number, record in enumerate(taxonomy.edits, 1):
        if record.get("format") != FORMAT:
            raise InputError(f"Edit {number} is not in format {FORMAT}; upgrade taxograph")
        if not _is_whole(record):
            raise InputError(
                f"Edit {number} is not as taxograph wrote it; export and import the taxonomy again"
            )
    return taxonomy.edits


def _is_whole(record: Record) -> bool:
    action, fields = str(record.get("action")), record.keys() - BOOKKEEPING
    if action not in _LOGGED or not isinstance(record.get("made", []), list):
        return False
    needed, optional = _LOGGED[action]
    nodes = [record[field] for field in NODE_FIELDS if field in record] + record.get("made", [])
    return (
        needed <= record.keys()
        and fields <= needed | optional
        and all(isinstance(record.get(field), str) for field in ("id", "summary"))
        and all(isinstance(record[f], _TYPES.get(f, str)) for f in fields - set(NODE_FIELDS))
        and all(isinstance(node, dict) for node in nodes)
        and all(isinstance(part, str) for n in nodes for part in (n.get("name"), n.get("key", n.get("iri"))))
    )


def _checked(request: Any) -> tuple[str, str | None, dict[str, Any]]:
    if not isinstance(request, Mapping) or str(request.get("action")) not in _FIELDS:
        raise InputError(f"{request!r:.60} is not an edit; its action must be one of {', '.join(_FIELDS)}")
    fields = {field: value for field, value in request.items() if value is not None}
    for field, value in fields.items():
        if not isinstance(value, _TYPES.get(field, str)) or value != value:
            raise InputError(f"An edit's {field!r} cannot be {value!r:.40}; names are text")
    action, id = fields.pop("action"), fields.pop("id", None)
    needed, optional = _FIELDS[action]
    if not needed <= fields.keys() <= needed | optional:
        extra = f" and may have {some(sorted(optional))}" if optional else ""
        raise InputError(f"{action} needs {some(sorted(needed))}{extra}, but got {some(fields) or 'nothing'}")
    return action, id, fields


def _resolved(draft: Draft, action: str, fields: dict[str, Any]) -> dict[str, Any]:
    if action == "add":
        fields["name"] = fields.pop("node")
    if "name" in fields:
        fields["name"] = tidy(fields["name"])
        if not fields["name"]:
            raise InputError("The new name is empty; give one")
    return {f: kind(draft).find(draft, v) if f in NODE_FIELDS else v for f, v in fields.items()}


def report_replay(records: Sequence[Record]) -> None:
    unfit = [record for record in records if "unfit" in record]
    for record in unfit[:MOST_WARNINGS]:
        warn(f"An edit no longer fits, and is kept for later runs: {record['summary']}. {record['unfit']}")
    if len(unfit) > MOST_WARNINGS:
        warn(
            f"{len(unfit) - MOST_WARNINGS:,} more edits no longer fit, and are kept; the edit log lists them"
        )
    if records:
        progress.note(
            f"Applied {len(records) - len(unfit):,} of {len(records):,} earlier edits to the new result"
        )
