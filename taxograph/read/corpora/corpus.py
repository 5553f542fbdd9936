"""Documents from a file, a folder, standard input or Python, in shards of a fixed size."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, starmap
from pathlib import Path
from typing import Any

from taxograph.errors import InputError, plural
from taxograph.model import Corpus, Record, Shard
from taxograph.model.corpus import SHARD_SIZE
from taxograph.model.garbage import without_collection
from taxograph.progress import note
from taxograph.read.corpora.fields import Fields, find_fields
from taxograph.read.corpora.lines import Block, blocks
from taxograph.read.corpora.rows import record_rows, table_rows
from taxograph.read.files.encoding import check_encoding
from taxograph.read.files.jsontext import parse_json, starts_with_record
from taxograph.read.files.source import FilePath, Source, open_source, spooled
from taxograph.read.tables.frames import index_labels, is_frame, is_missing, records_of
from taxograph.read.tables.table import TABLE_SUFFIXES, Table, heading, read_table

_DOCUMENT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst")
_FRONT_MATTER = re.compile(r"\A---\s*\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---\s*\n")

FieldNames = tuple[str | None, str | None, str | None]  # The text, id and label fields that the user named.
Items = Callable[[], Iterable[tuple[int, Any]]]  # Each with its line, row or position.


def read_corpus(
    source: FilePath | Iterable[Any] | Corpus,
    *,
    text_field: str | None = None,
    id_field: str | None = None,
    label_field: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """A path, `-`, or an iterable of strings or dicts. Empty documents are kept, so that numbers hold."""
    if isinstance(source, Corpus):
        return source
    wanted = text_field, id_field, label_field
    if not isinstance(source, str | os.PathLike):
        return _from_python(source, wanted)
    if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return _from_folder(Path(source), encoding)
    return replace(_from_file(open_source(source, encoding), wanted), path=os.path.realpath(source))


def _from_file(file: Source, wanted: FieldNames) -> Corpus:
    if file.is_workbook or file.suffix in TABLE_SUFFIXES:
        return _from_table(read_table(file), wanted)
    start = file.start.lstrip()
    is_json = file.suffix in (".json", ".jsonl", ".ndjson")
    if (re.match(r'\[\s*[{"]', start) and (is_json or not file.suffix)) or (is_json and start[:1] == "["):
        items = parse_json(file.text(), file.name)
        return _from_items(lambda: enumerate(items, 1), f"{file.name}, item", wanted)
    if file.suffix == ".json" and not starts_with_record(start):
        parse_json(file.text(), file.name)
        raise InputError(f"{file.name} holds no list of documents; give a JSON array or JSON Lines")
    if is_json or re.match(r'\{\s*"[^"]*"\s*:', start):
        return _from_lines(file, wanted, is_json=True)
    first = set(map(heading, re.split("[,;\t]", start.partition("\n")[0])))
    has_header = heading(wanted[0] or "text") in first
    if (has_header and any(wanted)) or (not file.suffix and (wanted[0] or (has_header and len(first) > 1))):
        return _from_table(read_table(file), wanted)
    _fields([start], file.name, wanted)  # Plain text has none to ask for.
    return _from_lines(file, wanted, is_json=False)


def _from_lines(file: Source, wanted: FieldNames, *, is_json: bool) -> Corpus:
    read: Callable[[Block], list[Record]] = _text_records
    if is_json:
        first = next(blocks(file, skip_blank=True), None)
        items = [item for _, item in _json_items(first)] if first else []
        read = partial(_json_records, fields=_fields(items, file.name, wanted))

    def records() -> Iterator[Any]:
        return (item for block in blocks(file, skip_blank=True) for _, item in _json_items(block))

    return Corpus(
        lambda: (Shard(n, partial(read, block)) for n, block in enumerate(blocks(file, skip_blank=is_json))),
        lambda: record_rows(records) if is_json else None,
    )


def _text_records(block: Block) -> list[Record]:
    return [Record(str(number), line.strip()) for number, line in enumerate(block.lines(), block.first_item)]


@without_collection()
def _json_records(block: Block, fields: Fields) -> list[Record]:
    return _records(_json_items(block), block.first_item, f"{block.name}, line", fields)


def _json_items(block: Block) -> list[tuple[int, Any]]:
    lines = {n: line for n, line in enumerate(block.lines(), block.first_line) if line.strip(" \t\r\f\v")}
    with suppress(ValueError, RecursionError):
        # One call for the whole shard is twice as fast; single lines are parsed only to find a fault.
        return list(zip(lines, json.loads("[" + ",\n".join(lines.values()) + "]"), strict=True))
    return [(number, parse_json(line.lstrip("\ufeff"), block.name, number)) for number, line in lines.items()]


def _records(items: list[tuple[int, Any]], first: int, where: str, fields: Fields) -> list[Record]:
    try:
        return fields.records([item for _, item in items], first)
    except InputError as error:
        if len(items) == 1:
            raise InputError(f"{where} {items[0][0]:,}: {error}") from error
        for item in items:  # To find the first that is at fault.
            _records([item], first, where, fields)
        raise


def _fields(items: list[Any], name: str, wanted: FieldNames) -> Fields:
    if not items:
        raise InputError(f"{name} holds no documents; give at least one")
    try:
        return find_fields(items, *wanted)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _from_items(items: Items, where: str, wanted: FieldNames) -> Corpus:
    fields = _fields([item for _, item in islice(items(), SHARD_SIZE)], where.rpartition(",")[0], wanted)

    def shards() -> Iterator[Shard]:
        rest = iter(items())
        for number, batch in enumerate(iter(lambda: list(islice(rest, SHARD_SIZE)), [])):
            yield Shard(number, partial(_records, batch, number * SHARD_SIZE + 1, where, fields))

    return Corpus(shards, lambda: record_rows(lambda: (item for _, item in items())))


def _from_table(table: Table, wanted: FieldNames) -> Corpus:
    try:
        header = table.header(wanted[0] or "text", option="--text-field")
    except InputError:
        header = table.header(*(wanted[0] or "text").split(","), option="--text-field")
    columns = {name: at for at, name in reversed(list(enumerate(header.cells))) if name}

    def items() -> Iterator[tuple[int, dict[str, str]]]:
        for row in table.below(header):
            yield row.number, {name: row.cell(at) for name, at in reversed(columns.items())}

    return Corpus(_from_items(items, f"{table.name}, row", wanted).shards, lambda: table_rows(table, header))


def _from_python(source: Any, wanted: FieldNames) -> Corpus:
    index = None if wanted[1] else index_labels(source)
    if is_frame(source):  # A data frame iterates over its headings.
        if len(source.columns) == 1 and not wanted[0]:
            name = str(source.columns[0])
            source = [{name: cell} for record in records_of(source) for cell in record.values()]
            wanted = name, *wanted[1:]
        else:
            source = records_of(source)
    elif isinstance(source, Mapping):
        source = [{"id": key, "text": text} for key, text in source.items()]
    elif isinstance(source, set | frozenset):
        source = sorted(source)
    if index:
        source = list(map(_with_id, source, index))
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(f"A corpus is a path or an iterable of strings, not {type(source).__name__}")
    if hasattr(source, "__len__") and not isinstance(source, Iterator):
        return _from_items(lambda: enumerate(source, 1), "The corpus, document", wanted)
    # An iterator can be walked only once, and may not fit in memory.
    copy = spooled(starmap(_json_line, enumerate(source, 1)), "The corpus", ".jsonl", "utf-8")
    return _from_lines(copy, wanted, is_json=True)


def _with_id(item: Any, id: str) -> dict[Any, Any]:
    if not isinstance(item, dict):
        return {"id": id, "text": item}
    return item if any(heading(str(key)) == "id" for key in item) else {"id": id, **item}


def _json_line(number: int, item: Any) -> bytes:
    def plain(value: Any) -> str | None:
        if not (is_missing(value) or isinstance(item, dict)):
            raise TypeError
        return None if is_missing(value) else str(value)

    try:
        return json.dumps(item, default=plain).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise InputError(f"Document {number:,} is {type(item).__name__}; give strings") from error


def _from_folder(folder: Path, encoding: str | None) -> Corpus:
    """A document a file. Its identifier is its path, and its subfolders are its categories."""
    check_encoding(encoding)
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name).relative_to(folder) for name in files if not name.startswith(".")]
    names = sorted(
        p.as_posix() for p in found if p.name.lower().removesuffix(".gz").endswith(_DOCUMENT_SUFFIXES)
    )
    if not names:
        raise InputError(f"{folder} holds no .txt or .md file; give a folder of them, or one corpus file")
    if len(found) > len(names):
        note(f"Skipped {plural(len(found) - len(names), 'file')} in {folder}: not text or Markdown.")
    read = partial(_file_records, folder.absolute(), encoding)
    starts = range(0, len(names), SHARD_SIZE)
    return Corpus(
        lambda: (Shard(n, partial(read, names[at : at + SHARD_SIZE])) for n, at in enumerate(starts))
    )


def _file_records(folder: Path, encoding: str | None, names: list[str]) -> list[Record]:
    records = []
    for name in names:
        text = Source(str(folder / name), folder / name, "", encoding).text().replace("\r\n", "\n")
        name = name.encode(errors="replace").decode()
        records.append(Record(name, _FRONT_MATTER.sub("", text).strip(), tuple(name.split("/")[:-1])))
    return records
