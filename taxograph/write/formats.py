"""Chooses the exporter by the file's extension."""

import gzip
import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import PurePath
from typing import IO

from taxograph.errors import SettingsError, warn
from taxograph.model import Taxonomy
from taxograph.model.iris import PLACEHOLDER_BASE
from taxograph.model.quality import set_aside
from taxograph.write import sheet, tables
from taxograph.write.atomic import replacing
from taxograph.write.native import native
from taxograph.write.options import WriteOptions

RDF_FORMATS = ("ttl", "rdf", "jsonld", "nt", "owl")
FORMATS = (*RDF_FORMATS, "tsv", "taxo", "csv", "xlsx", "json", "graphml", "txt", "md", "html")


def format_of(path: str | os.PathLike[str], format: str | None = None) -> str:
    format = (format or PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix).lower().lstrip(".")
    format = {"xml": "rdf", "htm": "html"}.get(format, format)
    if format not in FORMATS:
        raise SettingsError(
            f"Cannot tell what to write to {os.fspath(path)}; "
            f"end its name in, or give --format, one of: {', '.join(FORMATS)}"
        )
    return format


def write_taxonomy(
    taxonomy: Taxonomy, path: str | os.PathLike[str], format: str, options: WriteOptions
) -> None:
    if options.owl and format not in RDF_FORMATS:
        raise SettingsError("OWL is written as .owl, .ttl, .rdf, .jsonld or .nt; choose one of those")
    if options.gold and format != "html":
        raise SettingsError("A gold taxonomy is shown only in the explorer; export to .html, or leave it out")
    if format in (*RDF_FORMATS, "txt", "md") and (closing := set_aside(taxonomy)):
        warn(
            f"Edges left out, since each would close a cycle: {len(closing):,}; `taxograph check` lists them"
        )
    zipped = os.fspath(path).lower().endswith(".gz")
    with replacing(path) as raw, gzip.GzipFile("", "wb", 6, raw, 0) if zipped else nullcontext(raw) as file:
        if format in RDF_FORMATS:
            _write_rdf(taxonomy, file, format, options)  # type: ignore[arg-type]
        elif format == "xlsx":
            file.write(sheet.workbook(tables.sheet_rows(taxonomy)))
        else:
            file.writelines(part.encode() for part in _text(taxonomy, format, options))


def _write_rdf(taxonomy: Taxonomy, file: IO[bytes], format: str, options: WriteOptions) -> None:
    from taxograph.write.owl import owl_triples
    from taxograph.write.skos import skos_triples
    from taxograph.write.syntax import write_triples

    triples = (owl_triples if options.owl or format == "owl" else skos_triples)(taxonomy, options)
    write_triples(triples, file, "rdf" if format == "owl" else format, options.base or PLACEHOLDER_BASE)


def _text(taxonomy: Taxonomy, format: str, options: WriteOptions) -> Iterable[str]:
    match format:
        case "tsv" | "taxo":
            return tables.edge_list(taxonomy, numbered=format == "taxo")
        case "csv":
            return [sheet.BYTE_ORDER_MARK, *sheet.csv_lines(tables.sheet_rows(taxonomy))]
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
