"""The edits of a topic tree. Each changes a draft, and says in a sentence what it did."""

from collections.abc import Mapping

from taxograph.edit.draft import Draft
from taxograph.edit.protocol import NODE, PARENT, Action, Arguments
from taxograph.edit.topics.keys import logged_keys
from taxograph.edit.topics.structure import (
    attach,
    change,
    dissolve,
    find,
    parent_of,
    pin,
    subtree_of,
)
from taxograph.edit.tracked import name_key
from taxograph.errors import InputError, NameTakenError, NotFoundError
from taxograph.model import ROOT_KEY, Topic
from taxograph.model.keys import free_key, new_key
from taxograph.model.labels import prose


def add(draft: Draft, name: str, parent: Topic | None = None, key: str = "", uri: str | None = None) -> str:
    """An empty topic, to gather others under."""
    parent = parent or find(draft, ROOT_KEY)
    # Keys that the log mentions stay taken, or a replay could not tell the two topics apart.
    taken = {topic.key for topic in draft.topics.rows()} | (set() if key else logged_keys(draft.edits))
    key = free_key(key, taken) if key else new_key(name, taken)
    uri = None if draft.topics.slots(uri=uri) else uri
    draft.topics.add(Topic(key, name, parent.key, parent.depth + 1, uri=uri, status="accepted"))
    pin(draft)
    return f"Added {name!r} [{key}] " + (f"under {parent.name!r}" if parent.depth else "at the top")


def move(draft: Draft, node: Topic, parent: Topic | None = None) -> str:
    parent = parent or find(draft, ROOT_KEY)
    origin = parent_of(draft, node)
    attach(draft, node.key, parent.key)
    change(draft, node.key, status="accepted")
    return f"Moved {node.name!r} from {_place(origin)} to {_place(parent)}"


def accept(draft: Draft, node: Topic, parent: Topic) -> str:
    move(draft, node, parent)
    return f"Accepted {node.name!r} " + (f"under {parent.name!r}" if parent.depth else "at the top")


def reject(draft: Draft, node: Topic, parent: Topic) -> str:
    """It moves one level up, since a topic must hang somewhere."""
    if node.parent != parent.key:
        return f"Rejected {node.name!r} under {parent.name!r}"
    above = parent_of(draft, parent)
    attach(draft, node.key, above.key)
    change(draft, node.key, status="proposed")
    return f"Rejected {node.name!r} under {parent.name!r}; it moved up to {_place(above)}"


def rename(draft: Draft, node: Topic, name: str) -> str:
    change(draft, node.key, name=name, source="user", model=None, language=None)
    return f"Renamed {node.name!r} to {name!r}"


def merge(draft: Draft, node: Topic, into: Topic) -> str:
    if node.key == into.key:
        raise InputError(f"{node.name!r} cannot be merged into itself; name two different topics")
    above = parent_of(draft, node)
    if into.parent == node.key:
        attach(draft, into.key, above.key)
    attach(draft, node.key, into.key)
    dissolve(draft, node.key, describes=True)
    draft.merged = [node.key, into.key]
    return f"Merged {node.name!r} into {into.name!r}"


def remove(draft: Draft, node: Topic, subtree: bool = False) -> str:
    """Its documents and terms go to its parent. So do its subtopics, unless `subtree` removes them too."""
    above, keys = parent_of(draft, node), subtree_of(draft, node.key)
    children = len(draft.topics.slots(parent=node.key))
    for key in keys[::-1] if subtree else keys[:1]:
        dissolve(draft, key, describes=False)
    if children and not subtree:
        moved = "its subtopic" if children == 1 else f"its {children:,} subtopics"
        return f"Removed {node.name!r}; {moved} moved up to {_place(above)}"
    below = f" and {len(keys) - 1:,} below it" if children else ""
    return f"Removed {node.name!r}{below}" + (f"; the documents went to {_place(above)}" if node.size else "")


def reset(draft: Draft, node: Topic, parent: Topic | None = None) -> str:
    """Takes back a verdict: it hangs under `parent`, or where it is, as proposed."""
    parent = parent or parent_of(draft, node)
    attach(draft, node.key, parent.key)
    change(draft, node.key, status="proposed")
    return f"Left {node.name!r} under {parent.name!r} without a verdict"


def define(draft: Draft, node: Topic, definition: str) -> str:
    change(draft, node.key, description=prose(definition) or None)
    return f"{'Set' if prose(definition) else 'Cleared'} the description of {node.name!r}"


def _check_add(draft: Draft, arguments: Arguments) -> list[Arguments]:
    _expect_free_name(draft, arguments["name"], (arguments.get("parent") or find(draft, ROOT_KEY)).key)
    return [{field: value for field, value in arguments.items() if field not in ("score", "source")}]


def _check_rename(draft: Draft, arguments: Arguments) -> list[Arguments]:
    if name_key(arguments["name"]) != name_key(arguments["node"].name):
        _expect_free_name(draft, arguments["name"], arguments["node"].parent)
    return [arguments]


def _check_move(draft: Draft, arguments: Arguments) -> list[Arguments]:
    _expect_parent(draft, arguments["node"], arguments.pop("old_parent", None))
    return [arguments]


def _check_accept(draft: Draft, arguments: Arguments) -> list[Arguments]:
    return [{**arguments, "parent": _expect_parent(draft, arguments["node"], arguments.get("parent"))}]


def _check_reject(draft: Draft, arguments: Arguments) -> list[Arguments]:
    node = arguments["node"]
    if (parent := _expect_parent(draft, node, arguments.get("parent"))).parent is None:
        raise InputError(f"{node.name!r} is a top topic, with no parent to reject; move, merge or remove it")
    return [{"node": node, "parent": parent}]


def _expect_parent(draft: Draft, node: Topic, named: Topic | None) -> Topic:
    parent = parent_of(draft, node)
    if named and named != parent:
        raise NotFoundError(f"{node.name!r} is not under {named.name!r}; it is under {parent.name!r}")
    return parent


def _expect_free_name(draft: Draft, name: str, parent: str | None) -> None:
    if other := draft.topics.first(name_key=name_key(name), parent=parent):
        message = f"A topic beside it is already called {other.name!r}; merge the two, or choose another name"
        raise NameTakenError(message, other.key)


ACTIONS: Mapping[str, Action] = {
    "add": Action(add, {"name": str}, {**PARENT, "score": (int, float), "source": str}, _check_add),
    "move": Action(move, NODE, {**PARENT, "old_parent": str}, _check_move),
    "rename": Action(rename, {**NODE, "name": str}, {}, _check_rename),
    "merge": Action(merge, {**NODE, "into": str}),
    "remove": Action(remove, NODE, {"subtree": bool}),
    "accept": Action(accept, NODE, PARENT, _check_accept),
    "reject": Action(reject, NODE, PARENT, _check_reject),
    "reset": Action(reset, NODE, PARENT),
    "define": Action(define, {**NODE, "definition": str}),
    "split": Action(None, NODE, derived={"parts": dict}),
    "name": Action(None, {}),
    "update": Action(None, {"batch": str}),
    "teach": Action(None, NODE, derived={"examples": list, "description": str, "digests": list}),
}


def _place(topic: Topic) -> str:
    return repr(topic.name) if topic.parent is not None else "the top"
