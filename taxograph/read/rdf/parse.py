"""RDF in any syntax to statements, reading nothing but the file."""

import re
from collections import defaultdict
from sys import intern

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from taxograph.errors import InputError
from taxograph.model.iris import PLACEHOLDER_BASE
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


def parse_rdf(file: Source, format: str, options: ReadOptions) -> Graph:
    if format == "rdfxml":
        text = safe_xml(file)
    elif format == "jsonld":
        text = with_inline_contexts(file, options)
    else:
        text = file.text()
        _check_quoting(text, file.name)
    graph: Graph = defaultdict(list)
    room = max(2**28, 100 * len(text))  # A long prefix, used often, can make a small file fill the memory.
    try:
        # Lenient, since published files hold IRIs with spaces and tags such as en_US.
        for quad in parse(text, _SYNTAX[format], base_iri=options.base or PLACEHOLDER_BASE, lenient=True):
            subject, value = quad.subject, quad.object
            start = intern(subject.value) if type(subject) is NamedNode else str(subject)
            if type(value) is Literal:
                statement: Statement = start, value.value, value.language or ""
            else:
                statement = start, intern(value.value) if type(value) is NamedNode else str(value), None
            graph[key := quad.predicate.value].append(statement)
            if (room := room - len(start) - len(key) - len(statement[1])) < 0:
                raise InputError(
                    f"{file.name} expands to over 100 times its size, the limit; shorten its IRIs"
                )
    except (SyntaxError, ValueError) as error:
        problem = " ".join(str(getattr(error, "msg", error)).split())[:300]
        raise InputError(
            f"{file.name} is not valid {format}: {problem}; mend it, or give --format"
        ) from error
    return dict(graph)


def _check_quoting(text: str, name: str) -> None:
    """The parser recurses on statements quoted inside statements, and too many would crash it."""
    depth = 0
    for mark in _QUOTING.findall(text) if text.count("<<(") > MAX_NESTING else ():
        depth += {"<<(": 1, ")>>": -1}.get(mark, 0)
        if depth > MAX_NESTING:
            raise InputError(f"{name} nests statements over {MAX_NESTING} deep, the limit; flatten them")
