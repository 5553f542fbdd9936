"""A new taxonomy from an uploaded file: a look at its columns, then the run."""

from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from taxograph.api.files import read_taxonomy
from taxograph.errors import InputError
from taxograph.model import Taxonomy, tidy
from taxograph.read.files.source import open_source
from taxograph.read.layouts.header import find_header, first_full_row
from taxograph.read.tables.headings import meaning
from taxograph.read.tables.table import TABLE_SUFFIXES, Row, Table, heading, is_number, read_table
from taxograph.workbench.session import Session

PREVIEW_ROWS = 7
PREVIEW_CHARACTERS = 160
DOCUMENT_WORDS = 6  # A column whose cells have more words than this, on average, holds documents.
LINE_SUFFIXES = (".txt", ".terms")
HIERARCHY_HEADINGS = ("parent", "broader", "level", "tier")
TASKS = ("hypernyms", "topics", "import")


class Choices(NamedTuple):
    """What the user says of an upload."""

    upload: str
    task: str
    name: str
    root: str
    id_field: str
    column: int  # From 0.
    headings: bool  # Whether the first row of the preview names the columns.


def preview(path: Path) -> dict[str, Any]:
    """The first rows, with the likeliest choices. Only tables and lists have rows."""
    source, has_headings = open_source(path, None), False
    if table := _table(path):
        first, *rest = _first_rows(table)
        rows = [row.cells for row in (first, *rest)]
        recurs = any(row.cell(n) == cell for row in rest for n, cell in enumerate(first.cells))
        has_headings = any(meaning(cell).is_known for cell in first.cells) or (
            len(first.cells) > 1 and not recurs
        )
    elif source.suffix in LINE_SUFFIXES:
        rows = [[line.strip()] for line in islice(filter(str.strip, source.lines()), PREVIEW_ROWS)]
    else:
        return {"task": "topics" if source.suffix == ".jsonl" else "import", "rows": []}
    if not rows:
        raise InputError(f"{path.name} is empty; choose another file")
    width = max(map(len, rows))
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    return {
        "isTable": table is not None,
        "headings": has_headings,
        "rows": [[cell[:PREVIEW_CHARACTERS] for cell in row] for row in rows[:PREVIEW_ROWS]],
        **_default_choices(rows[0] if has_headings else [], list(zip(*(rows[1:] or rows), strict=True))),
    }


def _table(path: Path) -> Table | None:
    source = open_source(path, None)
    return read_table(source) if source.is_workbook or source.suffix in TABLE_SUFFIXES else None


def _first_rows(table: Table) -> list[Row]:
    """Without the titles above them."""
    if not (top := table.top()):
        raise InputError(f"{table.name} is empty; choose another file")
    return top[top.index(find_header(top) or first_full_row(top)) :]


def _default_choices(headings: list[str], columns: list[tuple[str, ...]]) -> dict[str, Any]:
    words = [mean(len(cell.split()) for cell in column) for column in columns]
    distinct = [len({cell for cell in column if cell and not is_number(cell)}) for column in columns]
    short = [n for n, count in enumerate(words) if count <= DOCUMENT_WORDS]
    named = [n for n in short if headings and heading(headings[n]) in ("term", "name", "label", "concept")]
    if any(heading(each).startswith(HIERARCHY_HEADINGS) for each in headings):
        return {"task": "import", "column": 0}
    if len(short) < len(columns) and not named:
        return {"task": "topics", "column": words.index(max(words))}
    return {"task": "hypernyms", "column": max(named or short, key=lambda n: (distinct[n], words[n]))}


def start(session: Session, choices: Choices) -> str:
    """Checks what can be checked at once, and returns the job's id."""
    path, name = session.uploads.path(choices.upload), tidy(choices.name)
    if choices.task not in TASKS or choices.column < 0:
        raise InputError(f"Give a column, and one of the tasks {', '.join(TASKS)}")
    with session.store() as store:
        if name in store:
            raise InputError(f"The store already has a taxonomy {name!r}; choose another name")
        store.check_name(name)

    def work() -> None:
        source, column = (path, None) if choices.task == "import" else _column(path, choices)
        taxonomy = _build(source, column, choices)
        with session.own_store() as store:
            store.save(taxonomy, name)
        if choices.task == "topics":
            session.add_corpus(name, source, **_fields(column, choices))

    return session.jobs.start(work)


def _column(path: Path, choices: Choices) -> tuple[Path | list[str], str | None]:
    """The file and the column's heading, so that its ids and definitions are read too; or else the cells."""
    if (table := _table(path)) is None:
        return path, None
    first = _first_rows(table)[0]
    if choices.headings and (name := first.cell(choices.column)) and not is_number(name):
        return path, name
    rows = (row for row in table.rows() if row.number >= first.number + choices.headings)
    return [cell for row in rows if (cell := row.cell(choices.column))], None


def _fields(column: str | None, choices: Choices) -> dict[str, Any]:
    return {"text_field": column, "id_field": choices.id_field or None} if column else {}


def _build(source: Any, column: str | None, choices: Choices) -> Taxonomy:
    if choices.task == "topics":
        from taxograph.api.topics import induce_topics

        return induce_topics(source, **_fields(column, choices))
    if choices.task == "hypernyms":
        from taxograph.api.hypernyms import induce_hypernyms

        return induce_hypernyms(source, column=column, root=choices.root.strip() or None)
    return read_taxonomy(source)
