"""A user's file as bytes or text: gzipped or not, on disk or on standard input."""

import codecs
import errno
import gzip
import io
import os
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

from taxograph.errors import InputError
from taxograph.read.files.encoding import check_encoding, decode, guess_encoding, undecodable

MAX_BYTES = 2**30  # For a file that is read whole, after unzipping.
MAX_LINE = 2**26
HEAD_BYTES = 2**20
SAMPLE_LINES = 100_000

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    name: str  # For messages.
    path: Path
    suffix: str  # Lower case, without `.gz`.
    given_encoding: str | None = None
    temporary: bool = False  # A private copy of a stream, which no worker can open.

    @cached_property
    def zipped(self) -> bool:
        with self._errors(), self.path.open("rb") as file:
            return file.read(2) == b"\x1f\x8b"

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with self._errors(), gzip.open(self.path) if self.zipped else self.path.open("rb", 0) as file:
            yield io.BufferedReader(file, HEAD_BYTES)

    @cached_property
    def head(self) -> bytes:
        with self.binary() as file:
            return file.read(HEAD_BYTES)

    @property
    def is_workbook(self) -> bool:
        return self.head.startswith(b"PK\x03\x04")

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        with self.binary() as file:
            return guess_encoding(islice(iter(lambda: file.readline(MAX_LINE), b""), SAMPLE_LINES), self.name)

    @cached_property
    def start(self) -> str:
        """The first of the text, from which to tell its layout."""
        text = self.head.decode(self.encoding, "replace").lstrip("\ufeff")
        if text.count("\0") > len(text) / 8:
            raise InputError(f"{self.name} does not read as text; save it as UTF-8, or give --encoding")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def check_size(self) -> None:
        """For a file that is to be held in memory."""
        with self.binary() as file:
            if any(number * HEAD_BYTES >= MAX_BYTES for number, _ in enumerate(_blocks(file))):
                raise InputError(f"{self.name} holds over {MAX_BYTES // 2**20:,} MB, the limit; split it")

    def count_lines(self) -> int:
        with self.binary() as file:
            return sum(block.count(b"\n") for block in _blocks(file))

    def data(self) -> bytes:
        """The whole file, if it is within the limit."""
        self.check_size()
        with self.binary() as file:
            return file.read()

    def text(self) -> str:
        return decode(self.data(), self.encoding, self.name)

    def lines(self) -> Iterator[str]:
        """One line at a time. LF, CRLF and CR all come as LF."""
        with self.binary() as file:
            text = io.TextIOWrapper(file, self.encoding)
            number = 0
            try:
                while line := text.readline(MAX_LINE):
                    number += 1
                    if len(line) == MAX_LINE:
                        raise long_line(self.name, number)
                    yield line.lstrip("\ufeff")
            except UnicodeError as error:
                raise undecodable(error, self.name, number + 1, self.encoding) from error

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.name} is a damaged or cut-off gzip file; fetch it again") from error
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}; check the path") from error


def open_source(path: FilePath, encoding: str | None = None) -> Source:
    """`-` is standard input. A missing or empty file is an error."""
    name = os.fspath(path)
    check_encoding(encoding)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if name.startswith(("http://", "https://")):
        raise InputError(f"{name} is an address, and only files are read; download it first")
    if name == "-":
        source = spooled(_blocks(sys.stdin.buffer), "standard input", "", encoding)
    else:
        source = Source(
            name if len(name) < 300 else f"{name[:40]}...", Path(name).absolute(), suffix, encoding
        )
        with source._errors():
            if not source.path.is_file():  # A pipe can be read only once.
                with source.path.open("rb") as pipe:
                    source = spooled(_blocks(pipe), name, suffix, encoding)
    if len(source.head) < HEAD_BYTES and not source.head.removeprefix(codecs.BOM_UTF8).strip():
        raise InputError(f"{source.name} is empty; give a file with something in it")
    if source.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source.name} is an old or locked Office file; save it as .xlsx or .csv")
    if source.head.startswith(b"%PDF-"):
        raise InputError(f"{source.name} is a PDF; extract its text first, for example with pdftotext")
    return source


def spooled(parts: Iterable[bytes], name: str, suffix: str, encoding: str | None) -> Source:
    """A private copy on disk, removed with the last reference to it."""
    handle, path = tempfile.mkstemp(prefix="taxograph-")
    source = Source(name, Path(path), suffix, encoding, temporary=True)
    weakref.finalize(source, source.path.unlink, missing_ok=True)
    try:
        with os.fdopen(handle, "wb") as copy:
            copy.writelines(parts)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise InputError(f"No room for a copy of {name} in {source.path.parent}; set TMPDIR") from error
    return source


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(HEAD_BYTES), b"")


def long_line(name: str, number: int) -> InputError:
    return InputError(f"{name}, line {number:,}: over {MAX_LINE // 2**20} MB, the limit for a line; split it")
