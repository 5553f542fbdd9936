"""Our own JSON, which holds everything that a taxonomy does."""

import base64
import dataclasses
import json
import struct
import types
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from taxograph.errors import InputError, some
from taxograph.model import Taxonomy, tidy
from taxograph.model.validity import validate
from taxograph.read.files.jsontext import parse_json
from taxograph.read.files.source import Source

FORMAT = 2  # Format 1 has fewer fields, and reads the same way.


def read_native(file: Source) -> Taxonomy:
    name, document = file.name, parse_json(text := file.text(), file.name)
    if not isinstance(document, dict) or "taxograph" not in document:
        raise InputError(f"{name} is not taxograph's own JSON; leave out --format")
    number = document["taxograph"]
    if type(number) is not int:
        raise InputError(
            f"{name} is not as taxograph wrote it (its format is {number!r:.20}); export it again"
        )
    if number > FORMAT:
        raise InputError(
            f"{name} has format {number!r:.20}, and this release reads {FORMAT}; upgrade taxograph"
        )
    try:
        taxonomy = _reader(Taxonomy)({key: value for key, value in document.items() if key != "taxograph"})
        _reader(tuple[str, ...])(taxonomy.provenance.params.get("unlabelled", []))
        if "\\ud" in text.lower():  # Half a surrogate pair could not be stored or written again.
            json.dumps(document, ensure_ascii=False).encode()
    except (TypeError, ValueError, OverflowError, struct.error) as error:
        raise InputError(f"{name} is not as taxograph wrote it ({error}); export it again") from error
    validate(taxonomy)
    if untidy := [row.name for row in (*taxonomy.terms, *taxonomy.topics) if tidy(row.name) != row.name]:
        raise InputError(f"{name}: a name must be trimmed, NFC and on one line; fix {some(untidy)}")
    return dataclasses.replace(taxonomy, is_backup=True)


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """A function that checks a JSON value against a type of the model, and converts it."""
    parts = get_args(kind)
    if kind is Any:
        return lambda value: value
    if kind is bytes:
        return lambda value: base64.b64decode(_expect(value, str), validate=True)
    if kind is float:
        return lambda value: float(value) if type(value) is int else _expect(value, float)
    if kind is int:  # Stores hold 64 bits.
        return lambda value: struct.unpack("q", struct.pack("q", _expect(value, int)))[0]
    if kind in (str, bool):
        return lambda value: _expect(value, kind)
    if get_origin(kind) is types.UnionType:
        some = _reader(parts[0])
        return lambda value: None if value is None else some(value)
    if get_origin(kind) is tuple:
        each = _reader(parts[0])
        return lambda value: tuple(map(each, _expect(value, list)))
    if get_origin(kind) is Mapping:
        each = _reader(parts[1])
        return lambda value: {key: each(item) for key, item in _expect(value, dict).items()}
    assert dataclasses.is_dataclass(kind) or issubclass(kind, tuple)
    fields = {field: _reader(hint) for field, hint in get_type_hints(kind).items()}
    unknown = _reader(Any)  # The constructor names it in its error.
    return lambda value: kind(**{k: fields.get(k, unknown)(v) for k, v in _expect(value, dict).items()})


def _expect(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {value!r:.40}")
    return value
