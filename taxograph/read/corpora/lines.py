"""Cuts a file of one document a line into blocks, without decoding or parsing it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from taxograph.errors import InputError
from taxograph.model.corpus import SHARD_SIZE
from taxograph.read.files.encoding import decode
from taxograph.read.files.source import MAX_BYTES, MAX_LINE, Source, long_line


@dataclass(frozen=True)
class Block:
    """Small enough to send to a worker, which reads a plain file's bytes itself."""

    name: str
    encoding: str
    first_line: int
    first_item: int
    data: Callable[[], bytes]

    def lines(self) -> list[str]:
        return decode(self.data(), self.encoding, self.name, self.first_line).removesuffix("\n").split("\n")


def blocks(file: Source, *, skip_blank: bool) -> Iterator[Block]:
    """`SHARD_SIZE` lines each; blank ones are not counted if `skip_blank`."""
    # UTF-16 and lines that end in CR cannot be cut at the byte for LF.
    cuttable = b"\r\n".decode(file.encoding, "replace") == "\r\n" and (
        b"\n" in file.head or b"\r" not in file.head
    )
    in_place = cuttable and not file.zipped and not file.temporary
    with ExitStack() as stack:
        if cuttable:
            lines = iter(partial(stack.enter_context(file.binary()).readline, MAX_LINE), b"")
        else:
            lines = (line.encode() for line in file.lines())
        line, item, offset = 1, 1, 0
        while batch := _batch(lines, skip_blank, file.name, line):
            size = sum(map(len, batch))
            data = partial(_read, file.path, offset, size) if in_place else partial(bytes, b"".join(batch))
            yield Block(file.name, file.encoding if cuttable else "utf-8", line, item, data)
            line, item, offset = line + len(batch), item + SHARD_SIZE, offset + size


def _batch(lines: Iterator[bytes], skip_blank: bool, name: str, first_line: int) -> list[bytes]:
    batch: list[bytes] = []
    missing, size = SHARD_SIZE, 0
    while missing and (more := list(islice(lines, min(missing, 16)))):
        if max(sizes := list(map(len, more))) >= MAX_LINE:
            raise long_line(name, first_line + len(batch) + sizes.index(max(sizes)))
        if (size := size + sum(sizes) + 64 * len(sizes)) > MAX_BYTES:  # With what Python needs for a line.
            raise InputError(
                f"{name}: the {SHARD_SIZE:,} documents from line {first_line:,} on hold over "
                f"{MAX_BYTES // 2**20:,} MB, the limit; shorten them"
            )
        missing -= len(more) - (sum(map(bytes.isspace, more)) if skip_blank else 0)
        batch += more
    return batch if missing < SHARD_SIZE else []


def _read(path: Path, offset: int, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(offset)
            data = file.read(size)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}; every worker needs it at that path"
        ) from error
    if len(data) != size:
        raise InputError(f"{path} changed while it was being read; run again once it is complete")
    return data
