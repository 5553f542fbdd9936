"""Our own JSON: everything that a taxonomy holds, a row a line, so that it compares well."""

import base64
import dataclasses
import json
from collections.abc import Iterator, Mapping
from typing import Any

from taxograph.model import Taxonomy

FORMAT = 2


def native(taxonomy: Taxonomy) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_fallback, sort_keys=False).encode
    yield f'{{"taxograph": {FORMAT}'
    content = [field for field in dataclasses.fields(taxonomy) if field.compare]
    for field in sorted(content, key=lambda field: field.name != "provenance"):
        value = getattr(taxonomy, field.name)
        if isinstance(value, tuple) and value:
            yield f',\n"{field.name}": [\n' + ",\n".join(encode(_row(row)) for row in value) + "\n]"
        else:
            yield f',\n"{field.name}": {encode(value)}'
    yield "}\n"


def _row(row: Any) -> Any:
    """A named tuple as an object, without the fields that are at their default."""
    if not hasattr(row, "_fields"):
        return [_row(each) for each in row] if isinstance(row, tuple) else row
    defaults = row._field_defaults
    return {
        name: _row(value) if isinstance(value, tuple) else value
        for name, value in zip(row._fields, row, strict=True)
        if name not in defaults or value != defaults[name]
    }


def _fallback(value: Any) -> Any:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return vars(value)
    return value.item()  # A NumPy number.
