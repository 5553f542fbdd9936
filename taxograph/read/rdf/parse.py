"""RDF in any syntax to statements, reading nothing but the file."""

import re
from collections import defaultdict
from sys import intern
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from taxograph.errors import InputError
from taxograph.read.files.jsontext import MAX_NESTING
from taxograph.read.files.source import Source
from taxograph.read.options import ReadOptions
from taxograph.read.rdf.jsonld import with_inline_contexts
from taxograph.read.rdf.rdfxml import safe_xml

# Subject, value, and the value's language: "" for text without one, None for a resource.
Statement = tuple[str, str, str | None]
Graph = dict[str, list[Statement]]  # By property; every named graph is merged in.

_SYNTAX = {
    "turtle": RdfFormat.TRIG,  # TriG holds Turtle, which holds N-Triples.
    "ntriples": RdfFormat.N_QUADS,
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}
_QUOTING = re.compile(  # The marks, and all that could hide a false one: comments, escapes, IRIs and strings.
    r"""(<<\(|\)>>)|#[^\n\r]*+|\\.|<<|<[^>]*+>?|"{3}(?:[^"\\]|\\.|"(?!""))*+(?:"{3})?"""
    r"""|'{3}(?:[^'\\]|\\.|'(?!''))*+(?:'{3})?|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?""",
    re.DOTALL,
)


class RdfText(NamedTuple):
    """Self-contained, and safe to parse."""

    text: str
    format: str

    @property
    def syntax(self) -> RdfFormat:
        return _SYNTAX[self.format]


def file_text(file: Source, format: str, options: ReadOptions) -> RdfText:
    if format == "rdfxml":
        return RdfText(safe_xml(file), format)
    if format == "jsonld":
        return RdfText(with_inline_contexts(file, options), format)
    _check_quoting(text := file.text(), file.name)
    return RdfText(text, format)


def parse_rdf(source: RdfText, name: str, base: str) -> Graph:
    graph: Graph = defaultdict(list)
    blank_nodes: dict[BlankNode, str] = {}

    def unnamed(node: Any) -> str:  # The parser's own names for blank nodes are random.
        return (
            blank_nodes.setdefault(node, f"_:{len(blank_nodes)}") if type(node) is BlankNode else "_:quoted"
        )

    # A long prefix, used often, can make a small file fill the memory.
    room = max(2**28, 100 * len(source.text))
    try:
        # Lenient, since published files hold IRIs with spaces and tags such as en_US.
        for quad in parse(source.text, source.syntax, base_iri=base, lenient=True):
            subject, value = quad.subject, quad.object
            start = intern(subject.value) if type(subject) is NamedNode else unnamed(subject)
            if type(value) is Literal:
                statement: Statement = start, value.value, value.language or ""
            else:
                statement = start, intern(value.value) if type(value) is NamedNode else unnamed(value), None
            graph[key := quad.predicate.value].append(statement)
            if (room := room - len(start) - len(key) - len(statement[1])) < 0:
                raise InputError(f"{name} expands to over 100 times its size, the limit; shorten its IRIs")
    except (SyntaxError, ValueError) as error:
        problem = " ".join(str(getattr(error, "msg", error)).split())[:300]
        raise InputError(
            f"{name} is not valid {source.format}: {problem}; fix it, or give --format"
        ) from error
    return dict(graph)


def _check_quoting(text: str, name: str) -> None:
    """The parser recurses on statements quoted inside statements, and too many would crash it."""
    depth = 0
    for mark in _QUOTING.findall(text) if text.count("<<(") > MAX_NESTING else ():
        depth += {"<<(": 1, ")>>": -1}.get(mark, 0)
        if depth > MAX_NESTING:
            raise InputError(f"{name} nests statements over {MAX_NESTING} deep, the limit; flatten them")
