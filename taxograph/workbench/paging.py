"""A request for part of a list, and its answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

TOP = ""  # The page's id for what is above every node.


class PageRequest(NamedTuple):
    list: str  # children, review, unplaced, isolated or search
    offset: int
    limit: int
    parent: str = TOP
    query: str = ""
    outside: Sequence[str] = ()  # A search leaves out what is at or under these.
    nested: bool = False  # Whether topics come with their subtopics, for the treemap.


class Page(NamedTuple):
    total: int
    rows: list[dict[str, Any]]
