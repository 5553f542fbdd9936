"""Which stored node each term or document is, so that nodes outlive edits and new runs."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import count
from typing import NamedTuple

from taxograph.model import Document, Taxonomy, fold
from taxograph.model.graph import adjacency
from taxograph.model.iris import has_scheme, short_hash, slug
from taxograph.store.schema import SHARED_FROM, Row


class Identity(NamedTuple):
    """What a term is recognised by."""

    id: int
    name: str
    uri: str | None
    parents: tuple[str, ...] = ()  # Only of terms that share a name.


def shared_id(name: str, digest: str, occurrence: int = 0) -> int:
    """The same in every taxonomy and store. Among ten million documents, the odds of a clash are 1e-5."""
    key = f"{digest} {occurrence} {name}".encode(errors="replace")
    return SHARED_FROM | int.from_bytes(blake2b(key, digest_size=8).digest()) >> 2


def document_ids(
    documents: Sequence[Document], stored: Iterable[Row] = (), fresh: Iterator[int] | None = None
) -> list[int]:
    """A document without a digest is shared with no other taxonomy, and is recognised by its name."""
    hashed = [shared_id(each.name, each.digest) for each in documents if each.digest is not None]
    if len(set(hashed)) == len(documents):
        return hashed
    known = adjacency(
        (row[1], row[0]) for row in sorted((r for r in stored if r[0] < SHARED_FROM), reverse=True)
    )
    fresh = fresh or count()
    ids: dict[int, None] = {}
    repeats: Counter[int] = Counter()
    for each in documents:
        if each.digest is None:
            id = known[each.name].pop() if known.get(each.name) else next(fresh)
        elif (id := shared_id(each.name, each.digest)) in ids:
            repeats[id] += 1
            id = shared_id(each.name, each.digest, repeats[id])
        ids[id] = None
    return list(ids)


def identities(taxonomy: Taxonomy, local: Mapping[int, int] | None = None) -> list[Identity]:
    """Of its terms, deprecated ones too. With `local`, their ids are the stored nodes'."""
    terms = (*taxonomy.terms, *(each.term for each in taxonomy.deprecated))
    uses = Counter(term.name for term in terms)

    def parents(id: int) -> tuple[str, ...]:
        return tuple(sorted(taxonomy.term[parent].name for parent in taxonomy.parents.get(id, ())))

    return [
        Identity(local[t.id] if local else t.id, t.name, t.uri, parents(t.id) if uses[t.name] > 1 else ())
        for t in terms
    ]


def same_concept(old: Identity, new: Identity) -> bool:
    """For two terms with one id before and after an edit: `undo` may have freed the id for another."""
    return old.name == new.name or _iri(old) == _iri(new)


def match(new: Sequence[Identity], old: Sequence[Identity]) -> dict[int, int]:
    """The old id for each new id that has a counterpart. Earlier terms of `old` are preferred."""
    found: dict[int, int] = {}
    pinned = any(term.uri and not has_scheme(term.uri) for terms in (new, old) for term in terms)
    keys: list[Callable[[Identity], Hashable]] = [
        lambda term: term.uri,
        # A rename fixes the IRI that the old name gave.
        lambda term: (_iri(term), term.parents) if pinned else None,
        lambda term: (term.name, term.parents),
        lambda term: term.name,
        lambda term: fold(term.name),
    ]
    for key in keys:
        waiting = adjacency((key(term), term) for term in reversed(old))
        waiting.pop(None, None)
        for term in new if waiting else ():
            if (others := waiting.get(key(term))) and not _published_apart(term, others[-1]):
                found[term.id] = others.pop().id
        taken = set(found.values())
        new, old = [t for t in new if t.id not in found], [t for t in old if t.id not in taken]
    return found


def _iri(term: Identity) -> str:
    return term.uri or f"{slug(term.name)}-{short_hash(term.name)}"


def _published_apart(one: Identity, other: Identity) -> bool:
    """Two published IRIs are two concepts, whatever their labels."""
    return one.uri != other.uri and has_scheme(one.uri or "") and has_scheme(other.uri or "")
