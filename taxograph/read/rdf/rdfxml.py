"""Makes RDF/XML safe to hand to the parser, which would accept a cut-off file and expand any entity."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from taxograph.errors import InputError
from taxograph.read.files.encoding import check_encoding, decode
from taxograph.read.files.jsontext import MAX_NESTING
from taxograph.read.files.source import MAX_BYTES, Source

MAX_ENTITY = 10_000

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")
_REFERENCE = re.compile(r"&([^#;&\s]++);")


def safe_xml(file: Source) -> str:
    """From its root element on, checked to be whole and self-contained."""
    declared = _DECLARED.match(file.head)
    check_encoding(encoding := file.given_encoding or (declared[1].decode() if declared else file.encoding))
    data = re.sub(r"\A\s*<\?xml\s[^>]*>", "", decode(file.data(), encoding, file.name)).encode()
    data = data.replace(b"\r\n", b"\n")  # As XML asks of a parser, and the RDF parser omits.
    scan = _XmlScan(file.name, parser := expat.ParserCreate("utf-8"))
    parser.StartDoctypeDeclHandler, parser.EntityDeclHandler = scan.refuse_external, scan.declare
    parser.StartElementHandler, parser.EndElementHandler = scan.enter, scan.leave
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(f"{file.name} is not valid XML ({error}); fix it, or fetch it again") from error
    return _expanded(data[scan.start :].decode(), scan.entities, file.name)


@dataclass(slots=True)
class _XmlScan:
    name: str
    parser: expat.XMLParserType
    entities: dict[str, str] = field(default_factory=dict)
    start: int = 0  # Of the root element.
    depth: int = 0

    def refuse_external(self, _: str, system: str | None, *__: object) -> None:
        if system is not None:
            raise InputError(f"{self.name} refers to {system[:80]!r}, which is never read; paste it in")

    def declare(
        self, key: str, _: int, value: str | None, __: object, system: str | None, *___: object
    ) -> None:
        self.refuse_external(key, system)
        value = self.entities[key] = value or ""
        inner = [self.entities.get(each, "") for each in _REFERENCE.findall(value)]
        if len(value) + sum(map(len, inner)) > MAX_ENTITY or any(map(_REFERENCE.search, inner)):
            raise InputError(f"{self.name}: the entity {key[:40]!r} is too long or too nested; write it out")

    def enter(self, tag: str, _: object) -> None:
        if not self.depth:
            self.start = self.parser.CurrentByteIndex
            _check_root(tag, self.name)
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(f"{self.name} nests elements over {MAX_NESTING} deep, the limit; flatten them")

    def leave(self, _: str) -> None:
        self.depth -= 1


def _check_root(tag: str, name: str) -> None:
    if (local := tag.rpartition(":")[2].lower()) in ("html", "graphml") or tag == "Ontology":
        kind = "OWL/XML" if local == "ontology" else local.upper()
        raise InputError(f"{name} is {kind}, which cannot be imported; give RDF/XML, Turtle or a table")


def _expanded(text: str, entities: dict[str, str], name: str) -> str:
    """Puts the entities in, since the RDF parser understands only the simplest declarations."""
    if not entities:
        return text
    flat = {key: _REFERENCE.sub(lambda m: entities.get(m[1], m[0]), value) for key, value in entities.items()}
    if any("<" in value for value in flat.values()):
        raise InputError(f"{name} has an entity that holds markup; write it out")
    if len(text) + sum(len(flat.get(key, "")) for key in _REFERENCE.findall(text)) > MAX_BYTES:
        raise InputError(f"{name} expands to over {MAX_BYTES // 2**20:,} MB, the limit; split it")
    quoted = {key: value.replace('"', "&quot;").replace("'", "&apos;") for key, value in flat.items()}
    return _REFERENCE.sub(lambda found: quoted.get(found[1], found[0]), text)
