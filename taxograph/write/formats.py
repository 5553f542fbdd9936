"""Chooses the exporter by the file's extension."""

import gzip
import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import PurePath
from typing import IO, NamedTuple

from taxograph.errors import SettingsError, some, warn
from taxograph.model import Taxonomy
from taxograph.model.quality import set_aside
from taxograph.model.readings import row_headings
from taxograph.model.source_graph import ARTIFACT
from taxograph.write import sheet, tables
from taxograph.write.atomic import replacing
from taxograph.write.imported_table import PARENT_CODE, has_own_columns, rows_as_imported
from taxograph.write.known_files import FilePath, is_source
from taxograph.write.native import native
from taxograph.write.options import WriteOptions
from taxograph.write.redaction import redacted

RDF_FORMATS = ("ttl", "rdf", "jsonld", "nt", "owl")
FORMATS = (*RDF_FORMATS, "tsv", "taxo", "csv", "xlsx", "json", "graphml", "txt", "md", "html")


def format_of(path: FilePath, format: str | None = None) -> str:
    format = (format or PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix).lower().lstrip(".")
    format = {"xml": "rdf", "htm": "html"}.get(format, format)
    if format not in FORMATS:
        raise SettingsError(
            f"Cannot tell what to write to {os.fspath(path)}; "
            f"end its name in, or give --format, one of: {', '.join(FORMATS)}"
        )
    return format


def write_taxonomy(taxonomy: Taxonomy, path: FilePath, format: str, options: WriteOptions) -> None:
    _check_options(taxonomy, format, options)
    if format in ("json", "html") or not options.excerpts:
        taxonomy = redacted(taxonomy, excerpts=options.excerpts)
    table = table_of(taxonomy, path, format, options)
    _report_layout(taxonomy, format, options, table)
    zipped = os.fspath(path).lower().endswith(".gz")
    with replacing(path) as raw, gzip.GzipFile("", "wb", 6, raw, 0) if zipped else nullcontext(raw) as file:
        if format in RDF_FORMATS:
            _write_rdf(taxonomy, file, format, options)  # type: ignore[arg-type]
        elif table and format == "xlsx":
            file.write(sheet.workbook(table.rows))
        elif table:
            is_marked = format == "csv" and not (is_source(taxonomy, path) and sheet.is_plain_utf8(path))
            file.write(sheet.BYTE_ORDER_MARK.encode() if is_marked else b"")
            file.writelines(line.encode() for line in sheet.csv_lines(table.rows, table.delimiter))
        else:
            file.writelines(part.encode() for part in _text(taxonomy, format, options))


def _check_options(taxonomy: Taxonomy, format: str, options: WriteOptions) -> None:
    if options.owl and format not in RDF_FORMATS:
        raise SettingsError("OWL is written as .owl, .ttl, .rdf, .jsonld or .nt; choose one of those")
    if options.gold and format != "html":
        raise SettingsError("A gold taxonomy is shown only in the explorer; export to .html, or leave it out")
    is_verbatim = ARTIFACT in taxonomy.artifacts and not options.normalize
    drops_cycles = format in ("txt", "md") or (format in RDF_FORMATS and not is_verbatim)
    if drops_cycles and (closing := set_aside(taxonomy)):
        warn(
            f"Edges left out, since each would close a cycle: {len(closing):,}; `taxograph check` lists them"
        )


class OutputTable(NamedTuple):
    rows: sheet.Rows
    delimiter: str
    is_as_imported: bool


def _report_layout(taxonomy: Taxonomy, format: str, options: WriteOptions, table: OutputTable | None) -> None:
    """Says where an imported table does not come back as it came."""
    reading = taxonomy.provenance.params.get("reading")
    if not isinstance(reading, Mapping) or "headings" not in reading:
        return
    if table is None:
        held = {cell.column for term in taxonomy.terms for cell in term.columns} - row_headings(taxonomy)
        if held and format not in ("json", "html"):
            warn(f"A .{format} file has no room for the columns {some(sorted(held))}; .csv and .xlsx have")
    elif not table.is_as_imported:
        if has_own_columns(taxonomy) and not options.normalize:
            warn("The imported table's layout cannot hold this hierarchy, so each edge gets a row")
    elif reading["layout"] == "codes" and PARENT_CODE in next(iter(table.rows)):
        warn(
            f"The codes no longer give the hierarchy, so the column {PARENT_CODE!r} does. "
            "A new term has its name for a code until you give it one"
        )


def table_of(taxonomy: Taxonomy, path: FilePath, format: str, options: WriteOptions) -> OutputTable | None:
    """In the imported table's layout if it has columns of its own, or if this is written over it."""
    if format not in ("csv", "xlsx", "tsv"):
        return None
    has_columns = format != "tsv" and has_own_columns(taxonomy)
    keeps_layout = (has_columns or is_source(taxonomy, path)) and not options.normalize
    if keeps_layout and (rows := rows_as_imported(taxonomy)):
        uses_semicolons = taxonomy.provenance.params["reading"].get("delimiter") == ";"
        return OutputTable(rows, "\t" if format == "tsv" else ";" if uses_semicolons else ",", True)
    return None if format == "tsv" else OutputTable(tables.sheet_rows(taxonomy), ",", False)


def _write_rdf(taxonomy: Taxonomy, file: IO[bytes], format: str, options: WriteOptions) -> None:
    from taxograph.write.rdf import rdf_export
    from taxograph.write.rdf.syntax import write_triples

    triples, prefixes = rdf_export(taxonomy, replace(options, owl=options.owl or format == "owl"))
    write_triples(triples, file, "rdf" if format == "owl" else format, prefixes)


def _text(taxonomy: Taxonomy, format: str, options: WriteOptions) -> Iterable[str]:
    match format:
        case "tsv" | "taxo":
            return tables.edge_list(taxonomy, numbered=format == "taxo")
        case "json":
            return native(taxonomy)
        case "graphml":
            from taxograph.write.graphml import graphml

            return graphml(taxonomy)
        case "html":
            from taxograph.write.html import explorer

            title = options.title_of(taxonomy)
            return [
                explorer(taxonomy, title=title, name=options.name, gold=options.gold, figures=options.figures)
            ]
    return tables.outline(taxonomy)
