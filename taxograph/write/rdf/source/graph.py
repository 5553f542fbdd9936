"""The statements of an imported file, by subject and in the file's order, open to change."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from sys import intern
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from taxograph.model.iris import PLACEHOLDER_BASE, escaped
from taxograph.model.namespaces import OWL, PREFIXES, RDF
from taxograph.model.source_graph import XL_KINDS, SourceGraph
from taxograph.write.rdf.common import note_placeholder, tagged, unique_node

Value = str | Literal | Triple  # A string is a node, named as in `SourceGraph`.
Statement = tuple[str, str, Value]

# The properties by which one resource speaks about a statement.
_REIFICATIONS = (
    (RDF + "subject", RDF + "predicate", RDF + "object"),
    (OWL + "annotatedSource", OWL + "annotatedProperty", OWL + "annotatedTarget"),
)
REIFYING = {key for keys in _REIFICATIONS for key in keys}


def node_of(value: Value) -> str:
    """A link's end may be written as text."""
    return value if isinstance(value, str) else value.value if isinstance(value, Literal) else ""


class EditableGraph:
    def __init__(self, source: SourceGraph) -> None:
        self._about: dict[str, dict[tuple[str, Value], None]] = defaultdict(dict)
        self._blank_nodes: dict[BlankNode, str] = {}
        self._replaced: dict[Statement, Statement | None] = {}  # None if dropped.
        syntax = RdfFormat.from_media_type(source.media_type)
        parser = parse(source.text, syntax, base_iri=source.base, lenient=True)
        first = list(islice(parser, 1))
        self._prefixes = parser.prefixes  # In XML they go out of scope at the end.
        for quad in chain(first, parser):
            subject = quad.subject
            value: Any = quad.object
            start = subject.value if type(subject) is NamedNode else self._blank(subject)
            kind = type(value)
            end = value.value if kind is NamedNode else self._blank(value) if kind is BlankNode else value
            self._about[start][intern(quad.predicate.value), end] = None
        self._prefixes |= parser.prefixes

    def _blank(self, node: Any) -> str:
        return self._blank_nodes.setdefault(node, f"_:{len(self._blank_nodes)}")

    def about(self, subject: str) -> list[tuple[str, Value]]:
        return list(self._about.get(subject, ()))

    def values(self, subject: str, key: str) -> list[Value]:
        return [value for each, value in self._about.get(subject, ()) if each == key]

    def with_properties(self, keys: Container[str]) -> list[Statement]:
        return [(s, key, value) for s, own in self._about.items() for key, value in own if key in keys]

    def pointing_to(self, nodes: Container[str]) -> list[Statement]:
        return [
            (subject, key, value)
            for subject, own in self._about.items()
            for key, value in own
            if type(value) is str and value in nodes
        ]

    def add(self, subject: str, key: str, value: Value) -> None:
        self._about[subject][key, value] = None

    def drop(self, subject: str, key: str, value: Value) -> None:
        self._about[subject].pop((key, value), None)
        self._replaced[subject, key, value] = None

    def replace(self, old: Statement, new: Statement) -> None:
        """What is said about the old statement will be said about the new one."""
        self.drop(*old)
        self.add(*new)
        self._replaced[old] = new

    def drop_subject(self, subject: str) -> None:
        for key, value in self.about(subject):
            self.drop(subject, key, value)

    def tidy(self, concepts: Container[str]) -> None:
        """Annotations follow their statements, and what only a dropped statement led to goes with it."""
        if self._replaced:
            self._update_reifications()
            self._drop_orphans(concepts)

    def _update_reifications(self) -> None:
        for keys in _REIFICATIONS:
            for node, _, _ in self.with_properties(keys[:1]):
                old = tuple(next(iter(self.values(node, key)), "") for key in keys)
                new: Any = old
                for _ in range(2):  # Both ends may have been replaced in turn.
                    if new and new[1:] not in self._about.get(new[0], ()):
                        new = self._replaced.get(new, new)
                if new is None:
                    self.drop_subject(node)
                    continue
                for key, was, now in zip(keys, old, new, strict=True):
                    if was != now:
                        self.replace((node, key, was), (node, key, now))

    def _drop_orphans(self, concepts: Container[str]) -> None:
        def is_part(key: str, value: Value) -> bool:
            return isinstance(value, str) and (value.startswith("_:") or key in XL_KINDS)

        waiting = [node_of(value) for _, key, value in self._replaced if is_part(key, value)]
        if not waiting:
            return
        uses = Counter(value for own in self._about.values() for key, value in own if is_part(key, value))
        for node in waiting:
            if not uses[node] and node not in concepts:
                parts = [node_of(value) for key, value in self._about.pop(node, ()) if is_part(key, value)]
                uses.subtract(parts)
                waiting += parts

    def prefixes(self, base: str) -> dict[str, str]:
        """The file's own, and those of ours that it has no name for."""
        usable = {
            name: _rebased(space, base)
            for name, space in self._prefixes.items()
            if re.fullmatch(r"((?!(?i:xml))[A-Za-z]\w*)?", name, re.ASCII) and _is_iri(_rebased(space, base))
        }
        return {name: space for name, space in PREFIXES.items() if space not in usable.values()} | usable

    def triples(self, base: str, more: Iterable[Triple] = ()) -> Iterator[Triple]:
        """Valid RDF, with relative IRIs behind the base."""
        placeholders: list[str] = []

        @cache
        def node(name: str) -> Any:
            if name.startswith("_:"):
                return BlankNode("b" + name[2:])
            if name.startswith(PLACEHOLDER_BASE):
                placeholders.append(name)
            return unique_node(_rebased(name, base), base, set())

        def term(value: Any) -> Any:
            if type(value) is Literal:  # Lenient parsing lets through tags such as "" and en_US.
                return value if _is_valid_tag(value.language) else tagged(value.value, value.language or "")
            if type(value) is Triple:
                return Triple(term(value.subject), term(value.predicate), term(value.object))
            return node(value.value if type(value) is NamedNode else self._blank(value))

        extra: dict[Any, list[Triple]] = defaultdict(list)
        for triple in more:
            extra[triple.subject].append(triple)
        for name, own in self._about.items():
            subject = node(name)
            made = [Triple(subject, node(key), node(v) if type(v) is str else term(v)) for key, v in own]
            yield from dict.fromkeys(made + extra.pop(subject)) if subject in extra else made
        yield from (triple for rest in extra.values() for triple in rest)
        if placeholders and base == PLACEHOLDER_BASE and not more:
            note_placeholder()


def _rebased(iri: str, base: str) -> str:
    if not iri.startswith(PLACEHOLDER_BASE):
        return escaped(iri)
    local = iri.removeprefix(PLACEHOLDER_BASE)
    return escaped(base + (local.removeprefix("#") if base.endswith("#") else local))


def _is_iri(iri: str) -> bool:
    try:
        return bool(NamedNode(iri))
    except ValueError:
        return False


@cache
def _is_valid_tag(tag: str | None) -> bool:
    try:
        return tag is None or bool(Literal("", language=tag).language)
    except ValueError:
        return False
