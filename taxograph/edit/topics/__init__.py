"""The edits of a topic tree, as a `NodeKind`."""

from taxograph.edit.topics.actions import ACTIONS
from taxograph.edit.topics.keys import logged_keys, rekeyed, unused_keys, with_fresh_keys
from taxograph.edit.topics.structure import (
    find,
    flatten,
    gather,
    get,
    handle,
    link_state,
    make_room,
    nodes,
    parents,
    pin,
    reference,
)

__all__ = [
    "ACTIONS",
    "find",
    "flatten",
    "gather",
    "get",
    "handle",
    "link_state",
    "logged_keys",
    "make_room",
    "nodes",
    "parents",
    "pin",
    "reference",
    "rekeyed",
    "unused_keys",
    "with_fresh_keys",
]
