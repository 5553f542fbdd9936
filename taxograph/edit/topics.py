"""The edits of a topic tree, as a `NodeKind`. Each changes a draft, and says in a sentence what it did."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from taxograph.edit.draft import Draft
from taxograph.edit.protocol import NODE, PARENT, Action, Arguments
from taxograph.edit.tracked import TrackedRows, name_key
from taxograph.errors import InputError, NameTakenError, NotFoundError
from taxograph.model import ROOT_KEY, Document, Membership, Taxonomy, Topic
from taxograph.model.iris import slug, topic_iris
from taxograph.model.labels import prose

BORROWED_TERMS = 5


def find(draft: Draft, name: str) -> Topic:
    return draft.topics.first(key=name) or Taxonomy(topics=draft.topics.rows()).find_topic(name)


def nodes(draft: Draft) -> TrackedRows[Topic]:
    return draft.topics


def handle(topic: Topic) -> str:
    return topic.key


def parents(draft: Draft, topic: Topic) -> list[Topic]:
    return [] if topic.parent is None else [find(draft, topic.parent)]


def link_state(draft: Draft, node: Topic, parent: Topic) -> str:
    return node.status if node.parent == parent.key else "absent"


def reference(draft: Draft, topic: Topic) -> dict[str, Any]:
    return {"name": topic.name, "key": topic.key}


def pin(draft: Draft) -> None:
    """A topic's IRI is minted from its name and terms, so it is fixed before either changes."""
    if slots := [slot for slot in draft.topics.slots(uri=None) if draft.topics[slot].parent is not None]:
        iris = topic_iris(draft.freeze())
        for slot in slots:
            draft.topics.update([slot], uri=iris[draft.topics[slot].key])


def free_key(stem: str, taken: set[str]) -> str:
    return next(
        key for n in range(1, len(taken) + 2) if (key := f"{stem}-{n}" if n > 1 else stem) not in taken
    )


def add(draft: Draft, name: str, parent: Topic | None = None, key: str = "", uri: str | None = None) -> str:
    """An empty topic, to gather others under."""
    parent = parent or find(draft, ROOT_KEY)
    # Keys that the log mentions stay taken, or a replay could not tell the two topics apart.
    taken = {topic.key for topic in draft.topics.rows()} | (set() if key else logged_keys(draft.edits))
    key = free_key(key or slug(name), taken)
    uri = None if draft.topics.slots(uri=uri) else uri
    draft.topics.add(Topic(key, name, parent.key, parent.depth + 1, uri=uri, status="accepted"))
    pin(draft)
    return f"Added {name!r} [{key}] " + (f"under {parent.name!r}" if parent.depth else "at the top")


def logged_keys(edits: Iterable[Mapping[str, Any]]) -> set[str]:
    references = (each for edit in edits for each in (*edit.values(), *edit.get("made", ())))
    return {each["key"] for each in references if isinstance(each, dict) and "key" in each}


def rekeyed(taxonomy: Taxonomy, keys: Mapping[str, str]) -> Taxonomy:
    def new(key: Any) -> Any:
        return keys.get(key, key)

    if all(old == key for old, key in keys.items()):
        return taxonomy
    return replace(
        taxonomy,
        topics=tuple(t._replace(key=new(t.key), parent=new(t.parent)) for t in taxonomy.topics),
        memberships=tuple(Membership(m.term, new(m.topic), m.score, m.rank) for m in taxonomy.memberships),
        documents=tuple(Document(d.name, new(d.topic), d.score, d.excerpt) for d in taxonomy.documents),
    )


def unused_keys(keys: Iterable[str], reserved: set[str]) -> dict[str, str]:
    """Another key for each of `keys` that is reserved."""
    wanted = list(keys)
    taken, changed = reserved | set(wanted), {}
    for key in wanted:
        if key in reserved:
            changed[key] = free_key(key, taken)
            taken.add(changed[key])
    return changed


def with_fresh_keys(grown: Taxonomy, before: Taxonomy) -> Taxonomy:
    """The topics that are new in `grown` do not take the keys of removed ones."""
    made = (key for key in grown.topic if key not in before.topic)
    return rekeyed(grown, unused_keys(made, logged_keys(before.edits) | set(before.topic)))


def move(draft: Draft, node: Topic, parent: Topic | None = None) -> str:
    parent = parent or find(draft, ROOT_KEY)
    origin = _parent(draft, node)
    _attach(draft, node.key, parent.key)
    _change(draft, node.key, status="accepted")
    return f"Moved {node.name!r} from {_place(origin)} to {_place(parent)}"


def accept(draft: Draft, node: Topic, parent: Topic) -> str:
    move(draft, node, parent)
    return f"Accepted {node.name!r} " + (f"under {parent.name!r}" if parent.depth else "at the top")


def make_room(draft: Draft, node: Topic, parent: Topic) -> None:
    """Where a run put `parent` below `node`, it moves up beside `node`."""
    if node.key != parent.key and node in _lineage(draft, parent.key) and parent.status == "proposed":
        pin(draft)
        _attach(draft, parent.key, _parent(draft, node).key)


def gather(draft: Draft, name: str, parent: str, keys: Iterable[str]) -> None:
    """Puts topics under a new one, which borrows their best terms in turn."""
    key = free_key(slug(name), {topic.key for topic in draft.topics.rows()})
    draft.topics.add(Topic(key, name, parent, find(draft, parent).depth + 1))
    for each in keys:
        _attach(draft, each, key)
        best = sorted(draft.memberships.where(topic=each), key=lambda member: -member.score)[:BORROWED_TERMS]
        for place, member in enumerate(best, 1):
            if not draft.memberships.slots(term=member.term, topic=key):
                draft.memberships.add(Membership(member.term, key, 1 / place, 2))


def flatten(draft: Draft, node: Topic, spared: set[str]) -> None:
    """Makes it a leaf that holds all that its subtopics did. The `spared` ones move up beside it."""
    pin(draft)
    while below := draft.topics.where(parent=node.key):
        if below[0].key in spared and node.parent:
            _attach(draft, below[0].key, node.parent)
        else:
            _dissolve(draft, below[0].key, describes=False)


def reject(draft: Draft, node: Topic, parent: Topic) -> str:
    """It moves one level up, since a topic must hang somewhere."""
    if node.parent != parent.key:
        return f"Rejected {node.name!r} under {parent.name!r}"
    above = _parent(draft, parent)
    _attach(draft, node.key, above.key)
    _change(draft, node.key, status="proposed")
    return f"Rejected {node.name!r} under {parent.name!r}; it moved up to {_place(above)}"


def rename(draft: Draft, node: Topic, name: str) -> str:
    _change(draft, node.key, name=name, source="user", model=None, language=None)
    return f"Renamed {node.name!r} to {name!r}"


def merge(draft: Draft, node: Topic, into: Topic) -> str:
    if node.key == into.key:
        raise InputError(f"{node.name!r} cannot be merged into itself; name two different topics")
    above = _parent(draft, node)
    if into.parent == node.key:
        _attach(draft, into.key, above.key)
    _attach(draft, node.key, into.key)
    _dissolve(draft, node.key, describes=True)
    draft.merged = [node.key, into.key]
    return f"Merged {node.name!r} into {into.name!r}"


def remove(draft: Draft, node: Topic, subtree: bool = False) -> str:
    """Its documents and terms go to its parent. So do its subtopics, unless `subtree` removes them too."""
    above, keys = _parent(draft, node), _subtree(draft, node.key)
    children = len(draft.topics.slots(parent=node.key))
    for key in keys[::-1] if subtree else keys[:1]:
        _dissolve(draft, key, describes=False)
    if children and not subtree:
        moved = "its subtopic" if children == 1 else f"its {children:,} subtopics"
        return f"Removed {node.name!r}; {moved} moved up to {_place(above)}"
    below = f" and {len(keys) - 1:,} below it" if children else ""
    return f"Removed {node.name!r}{below}" + (f"; the documents went to {_place(above)}" if node.size else "")


def reset(draft: Draft, node: Topic, parent: Topic | None = None) -> str:
    """Takes back a verdict: it hangs under `parent`, or where it is, as proposed."""
    parent = parent or _parent(draft, node)
    _attach(draft, node.key, parent.key)
    _change(draft, node.key, status="proposed")
    return f"Left {node.name!r} under {parent.name!r} without a verdict"


def define(draft: Draft, node: Topic, definition: str) -> str:
    _change(draft, node.key, description=prose(definition) or None)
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
    parent = _parent(draft, node)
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
}


def _place(topic: Topic) -> str:
    return repr(topic.name) if topic.parent is not None else "the top"


def _parent(draft: Draft, topic: Topic) -> Topic:
    if topic.parent is None:
        raise InputError(
            f"{topic.name!r} is the root, which can only be renamed or split; name another topic"
        )
    return find(draft, topic.parent)


def _change(draft: Draft, key: str, **changes: Any) -> None:
    draft.topics.update(draft.topics.slots(key=key), **changes)


def _lineage(draft: Draft, key: str | None) -> list[Topic]:
    """The topic and those above it."""
    found = []
    while key is not None:
        found.append(find(draft, key))
        key = found[-1].parent
    return found


def _subtree(draft: Draft, key: str) -> list[str]:
    keys = [key]
    for each in keys:
        keys += [topic.key for topic in draft.topics.where(parent=each)]
    return keys


def _attach(draft: Draft, key: str, parent: str) -> None:
    node = find(draft, key)
    if node.parent == parent:
        return
    left, joined = _lineage(draft, node.parent), _lineage(draft, parent)
    if node in joined:
        remedy = "choose another parent" if key == parent else f"first move {joined[0].name!r} elsewhere"
        raise InputError(f"Putting {node.name!r} under {joined[0].name!r} would close a cycle; {remedy}")
    keys = _subtree(draft, key)
    for topic in set(joined) - set(left):
        _change(draft, topic.key, size=topic.size + node.size)
    for topic in set(left) - set(joined):
        _change(draft, topic.key, size=topic.size - node.size)
        _return_terms(draft, topic.key, set(keys))
    for each in keys:
        _change(draft, each, depth=find(draft, each).depth + joined[0].depth + 1 - node.depth)
    _change(draft, key, parent=parent, score=None)


def _return_terms(draft: Draft, key: str, homes: set[str]) -> None:
    """A topic is no longer described by terms that it borrowed from subtopics which have left it."""
    for slot in draft.memberships.slots(topic=key):
        member = draft.memberships[slot]
        if member.rank > 1 and any(
            m.topic in homes for m in draft.memberships.where(term=member.term, rank=1)
        ):
            draft.memberships.set(slot, None)


def _dissolve(draft: Draft, key: str, *, describes: bool) -> None:
    """The parent takes all that the topic has. Unless it `describes` the parent, none of that is typical."""
    (node,) = draft.topics.take(key=key)
    parent = _parent(draft, node)
    for each in _subtree(draft, key)[1:]:
        _change(draft, each, depth=find(draft, each).depth - 1)
    draft.topics.update(draft.topics.slots(parent=key), parent=parent.key, score=None)
    _change(draft, parent.key, cells=(*parent.cells, *node.cells))
    atypical = {} if describes else {"excerpt": None}
    draft.documents.update(draft.documents.slots(topic=key), topic=parent.key, **atypical)
    held = {draft.memberships[slot].term: slot for slot in draft.memberships.slots(topic=parent.key)}
    lowest = min([0.0, *(draft.memberships[slot].score for slot in held.values())])
    for slot in draft.memberships.slots(topic=key):
        member = draft.memberships[slot]
        if member.term in held:
            rank = min(member.rank, draft.memberships[held[member.term]].rank)
            draft.memberships.update([held[member.term]], rank=rank)
            draft.memberships.set(slot, None)
        elif describes or member.rank == 1:
            draft.memberships.update([slot], topic=parent.key, score=member.score if describes else lowest)
        else:
            draft.memberships.set(slot, None)
