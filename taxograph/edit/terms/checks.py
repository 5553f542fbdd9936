"""Checks a user's request against the taxonomy, and spells out what it leaves implicit."""

from taxograph.edit.draft import Draft
from taxograph.edit.protocol import Arguments
from taxograph.edit.terms.links import parents
from taxograph.edit.terms.lookup import find, get, handle
from taxograph.edit.tracked import name_key
from taxograph.errors import InputError, NameTakenError, NotFoundError, some
from taxograph.model import Term, tidy
from taxograph.model.labels import language_tag


def add(draft: Draft, arguments: Arguments) -> list[Arguments]:
    name, parent = arguments["name"], arguments.get("parent")
    if not arguments.pop("new", False) and (node := _existing(draft, name)):
        name = node.name
        if parent is None or parent in parents(draft, node):
            raise NameTakenError(f"{name!r} is already there; use move to put it elsewhere", handle(node))
        return [{**arguments, "name": name, "node": node}]
    for other in draft.terms.where(name_key=name_key(name)) if "score" not in arguments else ():
        above = parents(draft, other)
        if parent in above or not (parent or above):
            raise NameTakenError(f"{other.name!r} is already there; choose another name", handle(other))
    return [arguments]


def _existing(draft: Draft, name: str) -> Term | None:
    """An id or IRI tells homonyms apart."""
    return find(draft, name) if draft.terms.slots(name=name) else get(draft, name)


def rename(draft: Draft, arguments: Arguments) -> list[Arguments]:
    node, name = arguments["node"], arguments["name"]
    if name_key(name) != name_key(node.name) and (other := draft.terms.first(name_key=name_key(name))):
        raise name_taken(other)
    return [arguments]


def set_label(draft: Draft, arguments: Arguments) -> list[Arguments]:
    if (language := language_tag(arguments["language"])) is None:
        raise InputError(f"{arguments['language']!r} is not a language tag; give one such as fr or pt-BR")
    if language == language_tag(draft.original.provenance.language):
        raise InputError(f"{language!r} is the language of the names themselves; use rename")
    return [{**arguments, "language": language}]


def name_taken(other: Term) -> NameTakenError:
    message = f"A term is already called {other.name!r}; merge the two, or choose another name"
    return NameTakenError(message, handle(other))


def move(draft: Draft, arguments: Arguments) -> list[Arguments]:
    _expect_parent(draft, arguments["node"], arguments.get("old_parent"), or_candidate=False)
    return [arguments]


def accept(draft: Draft, arguments: Arguments) -> list[Arguments]:
    node, named = arguments["node"], arguments.get("parent")
    _expect_parent(draft, node, named, or_candidate=True)
    above = parents(draft, node)
    chosen = [named] if named else above
    return [{"node": node, "parent": parent, "sole": above == [parent]} for parent in chosen] or [arguments]


def reject(draft: Draft, arguments: Arguments) -> list[Arguments]:
    node, named = arguments["node"], arguments.get("parent")
    _expect_parent(draft, node, named, or_candidate=True)
    above = parents(draft, node)
    if not named and len(above) != 1:
        choice = f"name one of {some((p.name for p in above), 10)}" if above else "use remove to drop it"
        raise InputError(f"{node.name!r} has {len(above) or 'no'} parents; {choice}")
    return [{"node": node, "parent": named or above[0]}]


def set_names(draft: Draft, arguments: Arguments) -> list[Arguments]:
    if not all(isinstance(name, str) for name in arguments["names"]):
        raise InputError(f"An edit's 'names' cannot be {arguments['names']!r:.40}; names are text")
    return [{**arguments, "names": list(dict.fromkeys(filter(None, map(tidy, arguments["names"]))))}]


def _expect_parent(draft: Draft, node: Term, parent: Term | None, *, or_candidate: bool) -> None:
    above = parents(draft, node)
    if parent is None or parent in above:
        return
    if not (or_candidate and draft.candidates.slots(child=node.id, parent=parent.id)):
        place = f"it is under {some(p.name for p in above)}" if above else "it has no parent"
        raise NotFoundError(f"{node.name!r} is not under {parent.name!r}; {place}")
