"""What differs between two taxonomies."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from taxograph.edit.terms.lookup import minted_part
from taxograph.edit.topics.match import match_topics
from taxograph.model import ROOT_KEY, Taxonomy, fold
from taxograph.model.garbage import without_collection
from taxograph.model.iris import term_iris, topic_iris


@dataclass(frozen=True)
class Placed:
    name: str
    parents: tuple[str, ...]


@dataclass(frozen=True)
class Moved:
    name: str
    old_parents: tuple[str, ...]
    new_parents: tuple[str, ...]


@dataclass(frozen=True)
class Renamed:
    old_name: str
    new_name: str


@dataclass(frozen=True)
class Difference:
    """False if there is none."""

    added: tuple[Placed, ...]
    removed: tuple[Placed, ...]
    moved: tuple[Moved, ...]
    renamed: tuple[Renamed, ...]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.moved or self.renamed)


class _Node(NamedTuple):
    name: str
    iri: str
    parents: frozenset[Any]
    place: tuple[str, ...]  # The parents' names.


@without_collection()
def diff(old: Taxonomy, new: Taxonomy) -> Difference:
    """Nodes are the same if their IRIs are; failing that, topics by overlap and terms by name."""
    before, after = _nodes(old), _nodes(new)
    same = _matched(old, new, before, after)
    kept = set(same.values())
    pairs = sorted(((before[a], after[b]) for a, b in same.items()), key=lambda pair: _order(pair[1]))
    added = sorted((node for id, node in after.items() if id not in kept), key=_order)
    removed = sorted((node for id, node in before.items() if id not in same), key=_order)
    return Difference(
        added=tuple(Placed(node.name, node.place) for node in added),
        removed=tuple(Placed(node.name, node.place) for node in removed),
        moved=tuple(
            Moved(b.name, a.place, b.place) for a, b in pairs if set(map(same.get, a.parents)) != b.parents
        ),
        renamed=tuple(Renamed(a.name, b.name) for a, b in pairs if a.name != b.name),
    )


def match_nodes(old: Taxonomy, new: Taxonomy) -> dict[Any, Any]:
    """For each term id or topic key of `old`, the one in `new` that `diff` takes to be the same."""
    return _matched(old, new, _nodes(old), _nodes(new))


def _matched(
    old: Taxonomy, new: Taxonomy, before: Mapping[Any, _Node], after: Mapping[Any, _Node]
) -> dict[Any, Any]:
    same: dict[Any, Any] = {}
    # Homonyms' minted IRIs are numbered by position, so their place tells them apart better.
    _pair(same, before, after, lambda node: (node.iri, node.place))
    _pair(same, before, after, lambda node: (node.name, node.place) if minted_part(node.iri) else None)
    _pair(same, before, after, lambda node: node.iri)
    _pair(same, before, after, lambda node: minted_part(node.iri))
    if old.topics and new.topics:
        taken = {ROOT_KEY, *same.values()}
        same |= {a: b for a, b in match_topics(old, new).items() if a not in same and b not in taken}
    for identity in (lambda n: (n.name, n.place)), (lambda n: n.name), (lambda n: fold(n.name)):
        _pair(same, before, after, identity)
    return same


def _order(node: _Node) -> tuple[str, str, tuple[str, ...]]:
    return fold(node.name), node.name, node.place


def _nodes(taxonomy: Taxonomy) -> dict[Any, _Node]:
    names: Mapping[Any, str]
    iris: Mapping[Any, str]
    parents: Mapping[Any, Any] = taxonomy.parents
    if taxonomy.topics:
        names, iris = {t.key: t.name for t in taxonomy.topics}, topic_iris(taxonomy)
        parents = {t.key: [t.parent] for t in taxonomy.topics if t.depth > 1}
    else:
        names, iris = {t.id: t.name for t in taxonomy.terms}, term_iris(taxonomy)
    return {
        id: _Node(names[id], iri, frozenset(above), tuple(sorted(names[each] for each in above)))
        for id, iri in iris.items()
        for above in [parents.get(id, ())]
    }


def _pair(
    same: dict[Any, Any],
    before: Mapping[Any, _Node],
    after: Mapping[Any, _Node],
    identity: Callable[[_Node], Hashable],
) -> None:
    """Pairs the nodes that are still single and have the same identity, other than None."""
    taken = set(same.values())
    waiting: dict[Hashable, list[Any]] = {}
    for id, node in reversed(list(after.items())):
        if id not in taken and (key := identity(node)) is not None:
            waiting.setdefault(key, []).append(id)
    for id, node in before.items():
        if id not in same and (others := waiting.get(identity(node))):
            same[id] = others.pop()
