"""Recognises the files that a taxonomy came from or went to."""

import hashlib
import os
from pathlib import Path, PurePath

from taxograph.model import KnownFile, Taxonomy

FilePath = str | os.PathLike[str]


def known_file(role: str, path: FilePath, last_edit: str | None = None) -> KnownFile:
    """Enough to recognise the file, without storing the user's path."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:16]
    return KnownFile(role, digest, PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix, last_edit)


def is_source(taxonomy: Taxonomy, path: FilePath) -> bool:
    target = known_file("source", path)[:2]
    return os.fspath(path) != "-" and Path(path).is_file() and any(f[:2] == target for f in taxonomy.files)
