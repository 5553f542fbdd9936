"""What the edits of terms and the edits of topics have in common."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

from taxograph.edit.draft import Draft
from taxograph.edit.tracked import TrackedRows
from taxograph.model import Term, Topic

N = TypeVar("N", Term, Topic)

# These fields hold a name in a request, a row while the edit runs, and a reference in the log.
NODE_FIELDS = ("node", "parent", "old_parent", "into")

Arguments = dict[str, Any]
Fields = Mapping[str, type | tuple[type, ...]]  # The type of each, as a request gives it.
NONE: Fields = {}
NODE: Fields = {"node": str}
PARENT: Fields = {"parent": str}


def as_given(draft: Draft, arguments: Arguments) -> list[Arguments]:
    return [arguments]


class Action(NamedTuple):
    # Changes the draft, and says in a sentence what it did. None if no request can ask for it.
    run: Callable[..., str] | None
    required: Fields = NODE
    optional: Fields = NONE
    # Checks a user's request, and spells out what it leaves implicit. A replay skips this.
    complete: Callable[[Draft, Arguments], list[Arguments]] = as_given
    derived: Fields = NONE  # What the log may hold besides the request.


class NodeKind(Protocol[N]):
    """The modules `terms` and `topics` each implement this."""

    ACTIONS: Mapping[str, Action]

    def nodes(self, draft: Draft) -> TrackedRows[N]: ...

    def get(self, draft: Draft, identifier: str) -> N | None:
        """By its key, `#id` or IRI."""

    def find(self, draft: Draft, name: str) -> N:
        """By any name that a user may give it."""

    def handle(self, node: N, /) -> str:
        """A name for `find` that no edit changes."""

    def reference(self, draft: Draft, node: N, /) -> dict[str, Any]:
        """Enough to recognise the node in another run."""

    def parents(self, draft: Draft, node: N, /) -> list[N]: ...

    def link_state(self, draft: Draft, node: N, parent: N) -> str:
        """`accepted`, `proposed`, `rejected` or `absent`."""

    def pin(self, draft: Draft) -> None:
        """Fixes the IRIs that any edit could change."""
