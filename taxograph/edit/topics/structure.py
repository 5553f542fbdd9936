"""Finding topics in a draft, and moving them with their sizes, terms and documents."""

from collections.abc import Iterable
from typing import Any

from taxograph.edit.draft import Draft
from taxograph.edit.tracked import TrackedRows
from taxograph.errors import InputError
from taxograph.model import Membership, Taxonomy, Topic
from taxograph.model.iris import topic_iris
from taxograph.model.keys import new_key

BORROWED_TERMS = 5


def get(draft: Draft, identifier: str) -> Topic | None:
    return draft.topics.first(key=identifier)


def find(draft: Draft, name: str) -> Topic:
    return get(draft, name) or Taxonomy(topics=draft.topics.rows()).find_topic(name)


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


def make_room(draft: Draft, node: Topic, parent: Topic) -> None:
    """Where a run put `parent` below `node`, it moves up beside `node`."""
    if node.key != parent.key and node in lineage(draft, parent.key) and parent.status == "proposed":
        pin(draft)
        attach(draft, parent.key, parent_of(draft, node).key)


def gather(draft: Draft, name: str, parent: str, keys: Iterable[str]) -> None:
    """Puts topics under a new one, which borrows their best terms in turn."""
    key = new_key(name, {topic.key for topic in draft.topics.rows()})
    draft.topics.add(Topic(key, name, parent, find(draft, parent).depth + 1))
    for each in keys:
        attach(draft, each, key)
        best = sorted(draft.memberships.where(topic=each), key=lambda member: -member.score)[:BORROWED_TERMS]
        for place, member in enumerate(best, 1):
            if not draft.memberships.slots(term=member.term, topic=key):
                draft.memberships.add(Membership(member.term, key, 1 / place, 2))


def flatten(draft: Draft, node: Topic, spared: set[str]) -> None:
    """Makes it a leaf that holds all that its subtopics did. The `spared` ones move up beside it."""
    pin(draft)
    while below := draft.topics.where(parent=node.key):
        if below[0].key in spared and node.parent:
            attach(draft, below[0].key, node.parent)
        else:
            dissolve(draft, below[0].key, describes=False)


def parent_of(draft: Draft, topic: Topic) -> Topic:
    if topic.parent is None:
        raise InputError(
            f"{topic.name!r} is the root, which can only be renamed or split; name another topic"
        )
    return find(draft, topic.parent)


def change(draft: Draft, key: str, **changes: Any) -> None:
    draft.topics.update(draft.topics.slots(key=key), **changes)


def lineage(draft: Draft, key: str | None) -> list[Topic]:
    """The topic and those above it."""
    found = []
    while key is not None:
        found.append(find(draft, key))
        key = found[-1].parent
    return found


def subtree_of(draft: Draft, key: str) -> list[str]:
    keys = [key]
    for each in keys:
        keys += [topic.key for topic in draft.topics.where(parent=each)]
    return keys


def attach(draft: Draft, key: str, parent: str) -> None:
    node = find(draft, key)
    if node.parent == parent:
        return
    left, joined = lineage(draft, node.parent), lineage(draft, parent)
    if node in joined:
        remedy = "choose another parent" if key == parent else f"first move {joined[0].name!r} elsewhere"
        raise InputError(f"Putting {node.name!r} under {joined[0].name!r} would close a cycle; {remedy}")
    keys = subtree_of(draft, key)
    for topic in set(joined) - set(left):
        change(draft, topic.key, size=topic.size + node.size)
    for topic in set(left) - set(joined):
        change(draft, topic.key, size=topic.size - node.size)
        _return_terms(draft, topic.key, set(keys))
    for each in keys:
        change(draft, each, depth=find(draft, each).depth + joined[0].depth + 1 - node.depth)
    change(draft, key, parent=parent, score=None)


def _return_terms(draft: Draft, key: str, homes: set[str]) -> None:
    """A topic is no longer described by terms that it borrowed from subtopics which have left it."""
    for slot in draft.memberships.slots(topic=key):
        member = draft.memberships[slot]
        if member.rank > 1 and any(
            m.topic in homes for m in draft.memberships.where(term=member.term, rank=1)
        ):
            draft.memberships.set(slot, None)


def dissolve(draft: Draft, key: str, *, describes: bool) -> None:
    """The parent takes all that the topic has. Unless it `describes` the parent, none of that is typical."""
    (node,) = draft.topics.take(key=key)
    parent = parent_of(draft, node)
    for each in subtree_of(draft, key)[1:]:
        change(draft, each, depth=find(draft, each).depth - 1)
    draft.topics.update(draft.topics.slots(parent=key), parent=parent.key, score=None)
    change(draft, parent.key, cells=(*parent.cells, *node.cells))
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
