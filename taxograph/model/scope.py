"""Which part of a stored taxonomy a piece of work needs."""

from typing import NamedTuple


class Scope(NamedTuple):
    """The named terms with their namesakes, parents, runners-up, related terms and ancestors.

    For an edit of a topic tree: all topics and terms, and the documents only with `children` or `subtree`.
    """

    names: frozenset[str]  # Names in any letter case, IRIs, or `#id`.
    children: bool = False  # Also every link to a named term, and its children's parents and ancestors.
    subtree: bool = False  # As if every descendant were named too, with `children`.
