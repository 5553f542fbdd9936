"""Records edits in `Taxonomy.edits`, and undoes them.

A record holds the request with its nodes as references, so that it can be replayed on another run, and
either `undo`, a patch, or `unfit`, why it could not be applied to this run.
"""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from taxograph import progress
from taxograph.edit import terms, topics
from taxograph.edit.draft import Draft
from taxograph.edit.format1 import FORMAT, upgrade_log
from taxograph.edit.patch import revert
from taxograph.edit.protocol import NODE_FIELDS, Action, Arguments, NodeKind
from taxograph.errors import InputError, SettingsError, plural, some, warn
from taxograph.model import Taxonomy, Term, Topic

MAX_WARNINGS = 10
_PER_RUN_KEYS = ("undo", "unfit", "merged", "exports")
BOOKKEEPING = ("format", "id", "action", "summary", "made", "step", "overruled", *_PER_RUN_KEYS)

TERMS: NodeKind[Term] = terms
TOPICS: NodeKind[Topic] = topics

Record = Mapping[str, Any]


def kind(draft: Draft) -> NodeKind[Any]:
    return TOPICS if draft.original.topics else TERMS


def perform(
    draft: Draft,
    action: str,
    arguments: Arguments,
    id: str | None,
    then: Callable[[], None] = lambda: None,
    **extra: Any,
) -> None:
    """Makes one edit, whose nodes are rows of the draft, and logs it. `extra` is not logged.

    What `then` changes is undone with the edit.
    """
    nodes = kind(draft)
    stated = {f: nodes.reference(draft, v) if f in NODE_FIELDS else v for f, v in arguments.items()}
    nodes.pin(draft)
    run = nodes.ACTIONS[action].run
    assert run
    summary = run(draft, **arguments, **extra)
    then()
    _record(draft, action, id, stated, summary, nodes.nodes(draft).added())


def record_change(
    taxonomy: Taxonomy, changed: Taxonomy, action: str, summary: str, **fields: Any
) -> Taxonomy:
    """`changed`, which was worked out elsewhere, as one edit of `taxonomy`."""
    draft = Draft(taxonomy)
    nodes = kind(draft)
    stated = {f: nodes.reference(draft, v) if f in NODE_FIELDS else v for f, v in fields.items()}
    nodes.pin(draft)
    pinned = {topic.key: topic.uri for topic in draft.topics.rows()}
    kept = tuple(topic._replace(uri=topic.uri or pinned.get(topic.key)) for topic in changed.topics)
    draft.replace_with(replace(changed, topics=kept))
    nodes.pin(draft)
    made = [topic for topic in draft.topics.rows() if topic.key not in pinned]
    _record(draft, action, None, stated, summary, made)
    return draft.freeze()


def split(taxonomy: Taxonomy, name: str, divide: Callable[[Taxonomy, str], Taxonomy]) -> Taxonomy:
    """Records what `divide(taxonomy, key)` does to a topic."""
    if not taxonomy.topics:
        raise InputError("Only a topic can be split; in an is-a taxonomy, use add and move")
    node = taxonomy.find_topic(name)
    divided = topics.with_fresh_keys(divide(taxonomy, node.key), taxonomy)
    made = [topic for topic in divided.topics if topic.key not in taxonomy.topic]
    return record_change(taxonomy, divided, "split", _split_summary(node, made), node=node)


def record_split(draft: Draft, node: Topic, made: list[Topic], id: str | None = None) -> None:
    _record(draft, "split", id, {"node": topics.reference(draft, node)}, _split_summary(node, made), made)


def _split_summary(node: Topic, made: list[Topic]) -> str:
    return f"Split {node.name!r} into {some((topic.name for topic in made), 10)}"


def _record(
    draft: Draft, action: str, id: str | None, stated: Arguments, summary: str, made: Sequence[Term | Topic]
) -> None:
    # Chained, so that the same edit made again later is another edit.
    history = json.dumps([draft.edits[-1]["id"] if draft.edits else "", action, stated], sort_keys=True)
    id = id or hashlib.sha256(history.encode()).hexdigest()[:16]
    record = {"format": FORMAT, "id": id, "action": action, **stated, "summary": summary}
    if made:
        record["made"] = [{**kind(draft).reference(draft, each), "iri": each.uri} for each in made]
    commit(draft, record)


def commit(draft: Draft, record: Record) -> None:
    """Ends the edit under way, and logs it."""
    merged = {"merged": draft.merged} if draft.merged else {}
    draft.edits.append({**request_of(record), **merged, "undo": draft.commit()})


def as_one_step(taxonomy: Taxonomy, start: int) -> Taxonomy:
    """The edits from number `start` on will be undone together."""
    step = tuple({**record, "step": taxonomy.edits[start]["id"]} for record in taxonomy.edits[start:])
    return replace(taxonomy, edits=taxonomy.edits[:start] + step) if len(step) > 1 else taxonomy


def last_steps(logged: Sequence[Record], count: int) -> Sequence[Record]:
    if count < 1:
        raise SettingsError(f"count is {count}; undo at least 1 edit")
    steps = [record.get("step", n) for n, record in enumerate(logged)]
    starts = [n for n, step in enumerate(steps) if n == 0 or step != steps[n - 1]]
    if count > len(starts):
        raise InputError(f"The log holds only {len(starts):,}; undo fewer" if logged else "Nothing to undo")
    return logged[starts[-count] :]


def undo(taxonomy: Taxonomy, count: int = 1) -> Taxonomy:
    """Without its last `count` edits. Those that were made together count as one."""
    for _ in last_steps(records(taxonomy), count):
        taxonomy = undo_last_record(taxonomy)
    return taxonomy


def undo_last_record(taxonomy: Taxonomy) -> Taxonomy:
    taxonomy = upgrade_log(taxonomy)
    record = taxonomy.edits[-1]
    try:
        return replace(revert(taxonomy, record.get("undo", {})), edits=taxonomy.edits[:-1])
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"The taxonomy was changed by other means after this edit: {record['summary']}. "
            "It cannot be undone; make the opposite edit instead"
        ) from error


def earlier_states(taxonomy: Taxonomy) -> Iterator[Taxonomy]:
    """From itself back to before any edit. An edit that cannot be undone stays in effect."""
    yield taxonomy
    while taxonomy.edits:
        try:
            taxonomy = undo_last_record(taxonomy)
        except InputError:
            taxonomy = replace(taxonomy, edits=taxonomy.edits[:-1])
        yield taxonomy


def unedited(taxonomy: Taxonomy) -> Taxonomy:
    return deque(earlier_states(taxonomy), maxlen=1)[0]


def request_of(record: Record) -> dict[str, Any]:
    """The record without what it says of one run."""
    return {field: value for field, value in record.items() if field not in _PER_RUN_KEYS} | {
        "format": FORMAT
    }


def records(taxonomy: Taxonomy) -> tuple[Record, ...]:
    """The log, checked, since it may have come from a file."""
    for number, record in enumerate(taxonomy.edits, 1):
        if record.get("format") not in (1, FORMAT):
            raise InputError(f"Edit {number} is not in format {FORMAT}; upgrade taxograph")
        actions = (nodes.ACTIONS.get(str(record.get("action"))) for nodes in (TERMS, TOPICS))
        if not any(action and _is_valid(record, action) for action in actions):
            raise InputError(
                f"Edit {number} is not as taxograph wrote it; export and import the taxonomy again"
            )
    return taxonomy.edits


def _is_valid(record: Record, action: Action) -> bool:
    types = {**action.required, **action.optional, **action.derived}
    fields, made = record.keys() - BOOKKEEPING, record.get("made", [])
    if not (action.required.keys() <= fields <= types.keys() and isinstance(made, list)):
        return False
    nodes = [record[field] for field in NODE_FIELDS if field in record] + made
    return (
        all(isinstance(record.get(field), str) for field in ("id", "summary"))
        and all(isinstance(record[field], types[field]) for field in fields - set(NODE_FIELDS))
        and all(isinstance(node, dict) for node in nodes)
        and all(isinstance(part, str) for n in nodes for part in (n.get("name"), n.get("key", n.get("iri"))))
    )


def report_replay(replayed: Sequence[Record]) -> None:
    unfit = [record for record in replayed if "unfit" in record and "overruled" not in record]
    for record in unfit[:MAX_WARNINGS]:
        warn(f"An edit no longer fits, and is kept for later runs: {record['summary']}. {record['unfit']}")
    if len(unfit) > MAX_WARNINGS:
        warn(f"Also not applied: {plural(len(unfit) - MAX_WARNINGS, 'more edit')}; the edit log lists them")
    if replayed:
        applied = sum("unfit" not in record for record in replayed)
        progress.note(f"Applied {applied:,} of {plural(len(replayed), 'earlier edit')} to the new result")
