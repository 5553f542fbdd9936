"""Tells what kind of taxonomy file this is, and hands it to its reader."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from taxograph.errors import InputError
from taxograph.model import Taxonomy
from taxograph.model.labels import language_tag
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.files.jsontext import parse_json, starts_with_record
from taxograph.read.files.source import HEAD_BYTES, FilePath, Source, open_source
from taxograph.read.layouts import tabular
from taxograph.read.layouts.outline import has_numbered_symbols, read_outline
from taxograph.read.layouts.tagged import is_tagged, read_tagged
from taxograph.read.layouts.trees import read_tree
from taxograph.read.native import read_native
from taxograph.read.obo import read_obo
from taxograph.read.obograph import is_obograph, read_obograph
from taxograph.read.options import RDF_FORMATS, TABLE_FORMATS, ReadOptions
from taxograph.read.tables.lines import Lines, content_lines, split_leading_ids, table_of_lines
from taxograph.read.tables.markdown import fenced_data, is_mostly_table, read_markdown_table
from taxograph.read.tables.table import TABLE_SUFFIXES

if TYPE_CHECKING:
    from rdflib import Graph

_BY_SUFFIX = {
    ".taxo": "taxo",
    ".obo": "obo",
    ".ttl": "turtle",
    ".n3": "turtle",
    ".nt": "ntriples",
    ".nq": "nquads",
    ".trig": "trig",
    ".jsonld": "jsonld",
    ".md": "markdown",
    ".markdown": "markdown",
    ".yaml": "tree",
    ".yml": "tree",
    **dict.fromkeys(TABLE_SUFFIXES, "table"),
}
# `.owl`, `.rdf`, `.xml`, `.json` and `.txt` can each hold several things. The first match wins.
_BY_CONTENT = (
    (r'\A\s*\{\s*"(taxograph|artifacts)"\s*:', "json"),
    (r'(?s)\A\s*\{.*"taxograph"\s*:\s*\d+\s*[,}]', "json"),  # With its keys in another order.
    (r'(?s)\A\s*[\[{].*"@(context|graph|id)"\s*:', "jsonld"),
    (r'\A\s*(\[\s*){0,9}\{\s*["}]', "tree"),
    (r"\A\s*<(\?xml|!|[\w:.-]+\s+[\w:]+\s*=)", "rdfxml"),
    (r'\A\s*((<[^<>\s]+>|_:\S+|"(?:[^"\\]|\\.)*+"\S*)[ \t]+){4}\.', "nquads"),
    (r"(?m)^[ \t]*(@prefix\s|@base\s|(?i:prefix)\s+[\w-]*:\s*<|<[^<>\s]+>\s+(a\s|<))", "trig"),
    (r"(?m)^\[Term\][ \t]*$", "obo"),
    (r"\A(#.*\n|\s)*+(---[ \t]*\n|%YAML)", "tree"),
)
_OTHER_OWL = r"(#.*\n|\s)*+(Prefix|Ontology)(\s*\(|:\s)"  # Functional and Manchester syntax.


def read_taxonomy(path: FilePath, options: ReadOptions) -> Taxonomy:
    file = open_source(path, options.encoding)
    file.check_size()
    format = _format(file, options)
    if format == "json":
        taxonomy = read_native(file)
        if options.root is not None:
            taxonomy = replace(taxonomy, root=taxonomy.find_term(options.root).id)
    elif format in RDF_FORMATS:
        from taxograph.read.rdf.parse import file_text
        from taxograph.read.rdf.vocabulary import read_vocabulary

        taxonomy = read_vocabulary(TaxonomyBuilder(file.name), file_text(file, format, options), options)
    else:
        builder = TaxonomyBuilder(file.name, language_tag(options.language or "") or "en")
        _fill(builder, file, format, options)
        taxonomy = builder.finish(options.root)
    return _with_role(taxonomy, options)


def read_graph(graph: "Graph", options: ReadOptions) -> Taxonomy:
    from taxograph.read.rdf.rdflib_graph import graph_text
    from taxograph.read.rdf.vocabulary import read_vocabulary

    return _with_role(read_vocabulary(TaxonomyBuilder("The graph"), graph_text(graph), options), options)


def _with_role(taxonomy: Taxonomy, options: ReadOptions) -> Taxonomy:
    role = options.role or taxonomy.provenance.role
    return replace(taxonomy, provenance=replace(taxonomy.provenance, role=role))


def _fill(builder: TaxonomyBuilder, file: Source, format: str, options: ReadOptions) -> None:
    if format == "obo":
        read_obo(builder, file.text())
    elif format in ("tree", "obograph"):
        value = _parse_tree(file)
        if format == "obograph" or is_obograph(value):
            read_obograph(builder, value)
        else:
            read_tree(builder, value, options)
    elif format == "outline":
        read_outline(builder, file.text(), markdown=_BY_SUFFIX.get(file.suffix) == "markdown")
    elif format == "thesaurus":
        read_tagged(builder, file.text())
    elif format == "markdown":
        tabular.read_rows(builder, read_markdown_table(file.text(), file.name), replace(options, header=True))
    elif format == "lines":
        tabular.read_rows(builder, table_of_lines(content_lines(file.text()), file.name), options)
    elif format == "taxo":
        tabular.read_taxo(builder, file, options)
    else:
        tabular.read_file(builder, file, options)


def _parse_tree(file: Source) -> Any:
    text = file.text()
    language, text = fenced_data(text) or ("", text)
    suffix = f".{language}" if language else file.suffix
    if _BY_SUFFIX.get(suffix) == "tree" or not (suffix == ".json" or text.lstrip()[:1] in "[{"):
        from taxograph.read.files.yamltext import parse_yaml

        return parse_yaml(text, file.name)
    if starts_with_record(text) and "\n" in text.strip():  # JSON Lines.
        lines = enumerate(text.split("\n"), 1)
        return [parse_json(line, file.name, number) for number, line in lines if line.strip()]
    return parse_json(text, file.name)


def _format(file: Source, options: ReadOptions) -> str:
    """The syntax of the file. `--format` may give that, or the layout of a table in any syntax."""
    if options.format and options.format not in TABLE_FORMATS:
        return options.format
    if file.is_workbook:
        return "table"
    wants_table = bool(options.format or options.columns() or options.levels() or options.separator)
    found = _BY_SUFFIX.get(file.suffix) or _content_format(file)
    if found in (None, "markdown") and _has_fenced_tree(file):
        return "tree"
    if found == "markdown" and not is_mostly_table(file.start):
        found = None if wants_table else "outline"
    if found and (not wants_table or found in ("table", "markdown", "tree")):
        return found
    lines = [(number, line[:500]) for number, line in content_lines(file.start)[:2000]]
    if len(file.head) == HEAD_BYTES:
        lines = lines[:-1]  # It may be cut short.
    if not wants_table and is_tagged(lines):
        return "thesaurus"
    format = "markdown" if is_mostly_table(file.start) else _text_format(lines)
    if format == "lines" and not wants_table and has_numbered_symbols(lines):
        return "outline"
    if format == "outline" and wants_table:
        return "table"
    return "lines" if options.format == "paths" and not options.columns() and format == "table" else format


def _has_fenced_tree(file: Source) -> bool:
    language, text = fenced_data(file.start) or ("", "")
    return language in ("json", "jsonl", "yaml", "yml") or bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def _content_format(file: Source) -> str | None:
    if file.head.startswith(b"<?xml"):  # It names its own encoding, so none is guessed.
        if file.suffix == ".xml" and b"xmlns" not in file.head:
            raise InputError(
                f"{file.name} is XML, but not RDF; give the classification as a table or as JSON"
            )
        return "rdfxml"
    if re.match(_OTHER_OWL, file.start):
        raise InputError(f"{file.name} is not in an RDF syntax; save it as RDF/XML or Turtle")
    for pattern, format in _BY_CONTENT:
        if re.search(pattern, file.start[:65536]):
            return format
    if file.suffix in (".owl", ".rdf", ".xml", ".ofn", ".omn", ".owx"):
        raise InputError(f"{file.name} is not in an RDF syntax; save it as RDF/XML or Turtle")
    return "tree" if file.suffix == ".json" else None


def _text_format(lines: Lines) -> str:
    def most(pattern: str, share: float = 0.5) -> bool:
        return sum(1 for _, line in lines if re.search(pattern, line)) > share * len(lines)

    is_indented = most(r"^(\t|  |[│├└])", 0)
    if most(r"^\s*[-*+•] ", 0.8):
        return "outline"
    if most(r"[^-=]>", 0.3) and not most(r"^<\w+:") and not most(r">.*\t"):
        return "lines"
    if most(r"^\s*[^\t]+$") and is_indented:
        return "outline"
    if most(r"\S *\t") and not is_indented:
        return "table"
    if most(r"^\s*\d+(\.\d+)+\.?\s", 0.3):
        return "lines" if not is_indented and split_leading_ids(lines) else "outline"
    if most(r"\S *\t") or most(",", 0.8) or most(";", 0.8) or most(r"\|", 0.95):
        return "table"
    return "outline" if most(r"^\s", 0) else "lines"
