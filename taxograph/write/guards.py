"""Refuses to write over what an export or a table of results cannot write back."""

import csv
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from taxograph.errors import InputError
from taxograph.model import Corpus, Taxonomy
from taxograph.write.formats import table_of
from taxograph.write.known_files import FilePath, is_source
from taxograph.write.options import WriteOptions
from taxograph.write.sheet import Rows, refuse_losing_sheets
from taxograph.write.tables import edge_rows


def refuse_losses(
    taxonomy: Taxonomy,
    path: FilePath,
    format: str,
    options: WriteOptions,
    unedited: Callable[[Taxonomy], Taxonomy],
) -> None:
    refuse_losing_sheets(path)
    if not is_source(taxonomy, path):
        return
    if format not in ("csv", "tsv") or not _is_written_back(
        path, format, options, taxonomy, unedited(taxonomy)
    ):
        raise InputError(
            f"{os.fspath(path)} is what this taxonomy was made from, and may hold more than an export does; "
            "write to another file, or give --force"
        )


def refuse_overwriting_input(taxonomy: Taxonomy, corpus: Corpus, path: FilePath) -> None:
    """A table of results has the documents' cells as text, and no title rows, formulas or formatting."""
    is_corpus = (
        corpus.path
        and Path(path).is_file()
        and Path(corpus.path).is_file()
        and Path(path).samefile(corpus.path)
    )
    if is_corpus or is_source(taxonomy, path):
        what = "the input" if is_corpus else "what this taxonomy was made from"
        raise InputError(
            f"{os.fspath(path)} is {what}, and may hold more than would be written back; "
            "write to another file, or give --force"
        )


def _is_written_back(path: FilePath, format: str, options: WriteOptions, *states: Taxonomy) -> bool:
    """Whether every cell of the file is written again in its column, unless an edit has changed it."""
    tables = [table_of(state, path, format, options) for state in states]
    if len({table is not None and table.is_as_imported for table in tables}) > 1:
        return False
    written: set[tuple[int, str]] = set()
    for state, table in zip(states, tables, strict=True):
        written.update(_cells(table.rows if table else edge_rows(state)))
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            rows = csv.reader(file, delimiter=tables[0].delimiter if tables[0] else "\t")
            return written.issuperset(_cells(rows))
    except (OSError, UnicodeError, csv.Error):
        return False


def _cells(rows: Rows) -> Iterator[tuple[int, str]]:
    """Lists of names and paths are taken name by name, since their spacing may change."""
    for row in rows:
        for column, cell in enumerate(row):
            parts = re.split("[|;>]", "" if cell is None else str(cell))
            yield from ((column, part.strip()) for part in parts if part.strip())
