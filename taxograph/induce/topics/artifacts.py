"""Arrays and plain values as bytes, for `Taxonomy.artifacts`. Nothing is pickled."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from taxograph.errors import InputError

FORMAT = 1


def pack(values: Mapping[str, Any], **arrays: np.ndarray) -> bytes:
    """Equal input gives equal bytes."""
    header = {"format": FORMAT, "values": values, "arrays": list(arrays)}
    file = io.BytesIO()
    file.write(json.dumps(header, separators=(",", ":")).encode() + b"\n")
    for array in arrays.values():
        np.save(file, array, allow_pickle=False)
    return file.getvalue()


def unpack(data: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    file = io.BytesIO(data)
    try:
        header = json.loads(file.readline())
        if header["format"] > FORMAT:
            raise InputError("This topic tree was made by a newer taxograph; upgrade to use it")
        return header["values"], {name: np.load(file, allow_pickle=False) for name in header["arrays"]}
    except (ValueError, KeyError, TypeError, EOFError) as error:
        raise InputError("This topic tree's arrays are damaged; induce it again") from error


def numbered(artifacts: Mapping[str, bytes], prefix: str) -> list[bytes]:
    """The artifacts of one kind, oldest first."""
    return [artifacts[f"{prefix}{number}"] for number in _numbers(artifacts, prefix)]


def with_next(artifacts: Mapping[str, bytes], prefix: str, data: bytes) -> dict[str, bytes]:
    """The artifacts as they are, and one more of that kind."""
    return {**artifacts, f"{prefix}{max(_numbers(artifacts, prefix), default=0) + 1}": data}


def _numbers(artifacts: Mapping[str, bytes], prefix: str) -> list[int]:
    return sorted(int(name.removeprefix(prefix)) for name in artifacts if name.startswith(prefix))
