"""What a namer is shown and what it returns. Topic trees and invented headings share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, runtime_checkable

from taxograph.errors import SettingsError
from taxograph.model import tidy
from taxograph.model.graph import adjacency

if TYPE_CHECKING:
    import numpy as np

MAX_MEMBERS = 64  # In the sample of a group.


class Name(NamedTuple):
    text: str
    description: str | None = None
    source: str | None = None  # The method that wrote it.
    model: str | None = None  # The language model behind that method.
    language: str | None = None  # Where it is not the request's.
    score: float | None = None  # The estimated share of the members that it covers.


@dataclass(frozen=True, kw_only=True, eq=False)
class Group:
    """A topic, or a set of terms that needs a heading."""

    key: str
    parent: str | None = None  # The key of another group of the request.
    size: int = 0  # All members, here and below.
    members: Sequence[str] = ()  # A sample in random order, so that its first few are varied too.
    vectors: "np.ndarray | None" = None  # The members' unit vectors, where they are known already.
    phrases: Sequence[str] = ()  # The most distinctive first.
    name: str | None = None  # What it is called now.
    fixed: bool = False  # It keeps that name, and is there as context for the others.


@dataclass(frozen=True, kw_only=True, eq=False)
class NamingRequest:
    """A forest of groups, parents first, whose names must fit together."""

    groups: Sequence[Group]
    kind: Literal["documents", "terms"] = "documents"  # What the members are.
    language: str = "en"
    taken: Sequence[str] = ()  # Names in use outside these groups.
    encode: "Callable[[Sequence[str]], np.ndarray] | None" = None  # Into the space of the groups' vectors.

    @cached_property
    def group(self) -> dict[str, Group]:
        return {group.key: group for group in self.groups}

    @cached_property
    def children(self) -> dict[str | None, list[Group]]:
        """By the parent's key; the top groups are under None, and a leaf is absent."""
        return adjacency((group.parent, group) for group in self.groups)

    def siblings(self, group: Group) -> list[Group]:
        return [other for other in self.children[group.parent] if other is not group]


@runtime_checkable
class Namer(Protocol):
    def name(self, request: NamingRequest) -> Mapping[str, Name | str]:
        """A name for each group that is not fixed, by its key."""


def run_namer(namer: Namer, request: NamingRequest) -> dict[str, Name]:
    """The namer's answer, tidied, for exactly the groups that are not fixed."""
    if not isinstance(namer, Namer):
        raise SettingsError(f"A namer needs a method name(request), and {type(namer).__name__} has none")
    answers, names = namer.name(request), {}
    for group in request.groups:
        if group.fixed:
            continue
        answer = answers.get(group.key, "")
        name = answer if isinstance(answer, Name) else Name(answer, source=type(namer).__name__)
        if not isinstance(name.text, str) or not (text := tidy(name.text)):
            raise SettingsError(f"{type(namer).__name__} gave no name for the group {group.key!r}")
        names[group.key] = name._replace(text=text)
    return names
