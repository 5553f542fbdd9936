"""Tells what kind of taxonomy file this is, and hands it to its reader."""

import re
from dataclasses import replace

from taxograph.errors import InputError
from taxograph.model import Taxonomy
from taxograph.model.labels import language_tag
from taxograph.read.draft import Draft
from taxograph.read.files.source import FilePath, Source, open_source
from taxograph.read.layouts import outline, tabular
from taxograph.read.native import read_native
from taxograph.read.obo import read_obo
from taxograph.read.options import RDF_FORMATS, ReadOptions
from taxograph.read.tables.table import TABLE_SUFFIXES

_BY_SUFFIX = {
    ".taxo": "taxo",
    ".obo": "obo",
    ".ttl": "turtle",
    ".n3": "turtle",
    ".nt": "ntriples",
    ".nq": "nquads",
    ".trig": "trig",
    ".jsonld": "jsonld",
    ".md": "outline",
    **dict.fromkeys(TABLE_SUFFIXES, "table"),
}
# `.owl`, `.rdf`, `.xml`, `.json` and `.txt` can each hold several things. The first match wins.
_BY_CONTENT = (
    (r'\A\s*\{\s*"(taxograph|artifacts)"\s*:', "json"),
    (r'\A\s*(\[\s*){0,9}\{\s*["}]', "jsonld"),
    (r"\A\s*<(\?xml|!|[\w:.-]+\s+[\w:]+\s*=)", "rdfxml"),
    (r'\A\s*((<[^<>\s]+>|_:\S+|"(?:[^"\\]|\\.)*+"\S*)[ \t]+){4}\.', "nquads"),
    (r"(?m)^[ \t]*(@prefix\s|@base\s|(?i:prefix)\s+[\w-]*:\s*<|<[^<>\s]+>\s+(a\s|<))", "trig"),
    (r"(?m)^\[Term\][ \t]*$", "obo"),
)


def read_taxonomy(path: FilePath, options: ReadOptions) -> Taxonomy:
    file = open_source(path, options.encoding)
    format = options.format or _format(file, options)
    if format == "json":
        taxonomy = read_native(file)
        if options.root is not None:
            taxonomy = replace(taxonomy, root=taxonomy.find_term(options.root).id)
    else:
        draft = Draft(file.name, language_tag(options.language or "") or "en")
        _fill(draft, file, format, options)
        taxonomy = draft.finish(options.root)
    role = options.role or taxonomy.provenance.role
    return replace(taxonomy, provenance=replace(taxonomy.provenance, role=role))


def _fill(draft: Draft, file: Source, format: str, options: ReadOptions) -> None:
    if format in RDF_FORMATS:
        from taxograph.read.rdf.parse import parse_rdf
        from taxograph.read.rdf.vocabulary import read_vocabulary

        read_vocabulary(draft, parse_rdf(file, format, options), options)
    elif format == "obo":
        read_obo(draft, file.text())
    elif format == "outline":
        outline.read_outline(draft, file.text(), markdown=file.suffix == ".md")
    elif format == "paths" and not (file.is_workbook or file.suffix in TABLE_SUFFIXES):
        outline.read_paths(draft, outline.content_lines(file.text()))
    else:
        tabular.read_tabular(draft, file, format, options)


def _format(file: Source, options: ReadOptions) -> str:
    if file.is_workbook or options.child_column or options.parent_column:
        return "table"
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix]
    if file.head.startswith(b"<?xml"):  # It names its own encoding, so none is guessed.
        return "rdfxml"
    for pattern, format in _BY_CONTENT:
        if re.search(pattern, file.start[:65536]):
            return format
    if file.suffix == ".json":
        return "jsonld"
    if file.suffix in (".owl", ".rdf", ".xml", ".ofn", ".omn", ".owx"):
        raise InputError(f"{file.name} is not in an RDF syntax; save it as RDF/XML or Turtle")
    return _text_format([line[:500] for _, line in outline.content_lines(file.start)[:2000]], file.name)


def _text_format(lines: list[str], name: str) -> str:
    def most(pattern: str, share: float = 0.5) -> bool:
        return sum(1 for line in lines if re.search(pattern, line)) > share * len(lines)

    if most(r"^\s*[-*+•] ", 0.8):
        return "outline"
    if most(r"[^-=]>", 0.3):
        return "paths"
    if most(r"^\s*\d+(\.\d+)+\.?\s", 0.3) or (most(r"^\s*[^\t]+$") and most(r"^(\t|  |[│├└])", 0)):
        return "outline"
    if most(r"\S *\t") or most(",", 0.8) or most(";", 0.8):
        return "table"
    if most(r"^\s", 0):
        return "outline"
    raise InputError(
        f"{name} shows no hierarchy: no tabs between child and parent, no indents and no ' > '. "
        "Give --format outline to import a flat list, or induce one with `taxograph hypernyms`"
    )
