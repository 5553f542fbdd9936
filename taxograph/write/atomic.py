"""Writes a file whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from taxograph.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only if the block ends well. `-` is standard output."""
    name = os.fspath(path)
    try:
        if name == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif Path(name).exists() and not Path(name).is_file():  # A pipe or device must not be replaced.
            with Path(name).open("wb") as file:
                yield file
        else:
            yield from _through_temporary_file(Path(name).resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}; choose another path") from error


def write_text(path: str | os.PathLike[str], text: str | Iterable[str]) -> None:
    """UTF-8, with line ends as they are."""
    with replacing(path) as file:
        file.writelines(part.encode() for part in ([text] if isinstance(text, str) else text))


def _through_temporary_file(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(f".taxograph-{secrets.token_hex(6)}.tmp")
    with suppress(OSError), target.open("rb") as old:
        if old.read(16) == b"SQLite format 3\0":
            raise InputError(
                f"{target} is a database, such as a store, and is not overwritten; choose another path"
            )
    try:
        with draft.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
