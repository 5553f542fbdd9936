"""JSON, with errors that say where."""

import json
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from taxograph.errors import InputError

MAX_NESTING = 500  # Of JSON values and XML elements. A hierarchy written flat may be of any depth.

_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # As signed bytes: one down, or one up.
_PLAIN = bytes(set(range(256)) - set(b'"[]{}'))


def parse_json(text: str, name: str, first_line: int = 1, visit: Callable[[Any], Any] | None = None) -> Any:
    """`visit` is given each object, innermost first, and returns what takes its place."""
    _check_nesting(text, name, first_line)
    try:
        return json.loads(text, object_hook=visit)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1:,}, column {error.colno:,}"
        raise InputError(f"{name}, {place}: not valid JSON ({error.msg}); fix that line") from error
    except ValueError as error:
        raise InputError(
            f"{name}: the JSON from line {first_line:,} has a number with too many digits; quote it"
        ) from error


def _check_nesting(text: str, name: str, first_line: int = 1) -> None:
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    # Two quotes side by side change nothing of what lies inside strings, and most are such.
    outside = b"".join(unescaped.translate(_STEPS, _PLAIN).replace(b'""', b"").split(b'"')[::2])
    if max(accumulate(memoryview(outside).cast("b")), default=0) > MAX_NESTING:
        raise InputError(
            f"{name}: the JSON from line {first_line:,} nests over {MAX_NESTING} deep; flatten it"
        )


def starts_with_record(text: str) -> bool:
    """Whether the first line is a whole JSON object, as in JSON Lines."""
    try:
        return isinstance(json.loads(text.lstrip().partition("\n")[0]), dict)
    except (RecursionError, ValueError):
        return False
