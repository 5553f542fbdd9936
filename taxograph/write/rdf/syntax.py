"""Triples as Turtle, RDF/XML, N-Triples or JSON-LD. The same triples give the same bytes."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import IO, Any
from xml.parsers import expat

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from taxograph.errors import InputError, warn
from taxograph.model.namespaces import PREFIXES, SKOS, XSD

# In JSON-LD these are written as bare IRIs.
_LINKS = ("broader", "narrower", "inScheme", "topConceptOf", "hasTopConcept")
_CONTEXT = {**PREFIXES, "@vocab": SKOS, **{name: {"@type": "@id"} for name in _LINKS}}
# A prefixed name with a backslash, and the strings and IRIs that could hide a false one.
_ESCAPED_NAME = re.compile(rb'"(?:[^"\\]|\\.)*+"|<[^>\s]*+>|(?<!\w)(\w*+):([^\s\\]*+\\\S++)')
_CONTROLS_AS_SPACES = re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", bytes(range(256)))


def write_triples(
    triples: Iterable[Triple], file: IO[bytes], syntax: str, prefixes: Mapping[str, str]
) -> None:
    """Each subject's triples must come together."""
    distinct = {
        name: space for space, name in {space: name for name, space in sorted(prefixes.items())}.items()
    }
    if syntax == "jsonld":
        file.writelines(part.encode() for part in _json_ld(triples))
    elif syntax == "nt":
        serialize(triples, file, RdfFormat.N_TRIPLES)
    elif syntax == "ttl":
        _write_in_order(_turtle(triples, distinct), rb"(?:@prefix .*\n)+", b"\n", file)
    else:
        _write_in_order(_rdf_xml(triples, distinct), rb'(?: xmlns:\w+="[^"]*")+', b" ", file)


def _turtle(triples: Iterable[Triple], prefixes: dict[str, str]) -> bytes:
    """An IRI that needs escapes after a prefix is written in full, since rdflib rejects some of them."""

    def in_full(found: re.Match[bytes]) -> bytes:
        if found[2] is None:
            return found[0]
        return b"<%s%s>" % (prefixes[found[1].decode()].encode(), found[2].replace(b"\\", b""))

    data = serialize(triples, None, RdfFormat.TURTLE, prefixes=prefixes) or b""
    return _ESCAPED_NAME.sub(in_full, data) if re.search(rb'\\[^"\\a-z]', data) else data


def _rdf_xml(triples: Iterable[Triple], prefixes: dict[str, str]) -> bytes:
    named = {name: space for name, space in prefixes.items() if name and name not in ("rdf", "its")}
    try:
        data = serialize(triples, None, RdfFormat.RDF_XML, prefixes=named) or b""
    except (OSError, ValueError) as error:
        raise InputError(f"RDF/XML cannot hold this vocabulary ({error}); export it as .ttl") from error
    # What the library writes, invalidly, for an IRI that ends in no XML name.
    if found := re.search(rb'<oxprefix: xmlns:oxprefix="([^"]*)"', data):
        raise InputError(f"RDF/XML cannot name {found[1].decode()!r}; export the vocabulary as .ttl")
    _check_xml_names(data)
    cleaned = (
        data.translate(_CONTROLS_AS_SPACES).replace(b"\xef\xbf\xbe", b" ").replace(b"\xef\xbf\xbf", b" ")
    )
    if cleaned != data:
        warn("XML cannot hold control characters, so they became spaces; a .ttl file keeps them")
    return cleaned.replace(b"\r", b"&#13;")


def _check_xml_names(data: bytes) -> None:
    """The library follows XML's fifth edition. Most parsers, rdflib's among them, allow fewer letters."""
    for name in () if data.isascii() else sorted(set(re.findall(rb"<([\w:.-]*+[\x80-\xff][^\s/>]*+)", data))):
        try:
            expat.ParserCreate().Parse(b"<%s/>" % name, True)
        except expat.ExpatError:
            raise InputError(
                f"RDF/XML cannot name {name.decode()!r}; export the vocabulary as .ttl"
            ) from None


def _write_in_order(data: bytes, declarations: bytes, separator: bytes, file: IO[bytes]) -> None:
    """The library declares the prefixes in an order that changes from run to run."""
    found = re.search(declarations, data)
    assert found
    file.write(data[: found.start()] + separator.join(sorted(found[0].split(separator))))
    file.write(b"\n\n" if separator == b"\n" else b"")
    file.write(memoryview(data)[found.end() :])


def _json_ld(triples: Iterable[Triple]) -> Iterator[str]:
    """Compact, a node a line. The library writes only the expanded form, which has no context."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    before = f'{{"@context": {encode(_CONTEXT)},\n"@graph": [\n'
    for subject, own in groupby(triples, attrgetter("subject")):
        node: dict[str, Any] = {"@id": _identifier(subject)}
        for triple in own:
            key, value = _compact(triple.predicate.value), triple.object
            if isinstance(value, Literal):
                written: Any = _literal(value, is_link=key in _LINKS)
            elif key == "rdf:type":
                key, written = "@type", _compact(_identifier(value))
            else:
                written = _identifier(value) if key in _LINKS else {"@id": _identifier(value)}
            node.setdefault(key, []).append(written)
        yield before + encode(node)
        before = ",\n"
    yield "\n]}\n"


@cache
def _compact(iri: str) -> str:
    for name, space in PREFIXES.items():
        if (local := iri.removeprefix(space)).isalnum():
            return local if space == SKOS and local not in PREFIXES else f"{name}:{local}"
    return iri


def _identifier(node: object) -> str:
    if isinstance(node, NamedNode):
        return node.value
    if isinstance(node, BlankNode):
        return str(node)
    raise InputError("JSON-LD cannot hold a quoted statement; export the vocabulary as .ttl")


def _literal(value: Literal, *, is_link: bool) -> str | dict[str, str]:
    if value.language:
        return {"@value": value.value, "@language": value.language}
    if (kind := value.datatype.value) != XSD + "string":
        return {"@value": value.value, "@type": _compact(kind)}
    return {"@value": value.value} if is_link else value.value
