"""How names are cleaned and compared."""

import re
import unicodedata

from taxograph.errors import InputError

MAX_NAME = 1000  # Neo4j's index keys stop at about 8 kB.
MAX_DOCUMENT_ID = 2000  # Enough for a URL, and still under 8 kB.

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


def tidy(name: str) -> str:
    """Trimmed, NFC and on one line. The result may be empty."""
    if not name.isprintable():
        if _SURROGATE.search(name):
            raise InputError(f"{name[:40]!a} holds half of a surrogate pair; save the file as UTF-8")
        name = _CONTROL.sub(" ", name)
    name = unicodedata.normalize("NFC", name.strip())
    if len(name) > MAX_NAME:
        raise InputError(f"{name[:40]!r}... has {len(name):,} characters; a name may have {MAX_NAME:,}")
    return name


def fold(name: str) -> str:
    """The form in which tidy names are compared when case does not matter."""
    return unicodedata.normalize("NFC", name.casefold())


def check_document_id(id: str) -> None:
    if len(id) > MAX_DOCUMENT_ID:
        raise InputError(
            f"The document id {id[:40]!r}... has {len(id):,} characters, and may have {MAX_DOCUMENT_ID:,}; "
            "name a column of shorter ones with --id-field"
        )
