"""A topic's key: made from its first name, and kept through every rename."""

import re
import unicodedata
from collections.abc import Collection

MAX_STEM = 40
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def new_key(name: str, taken: Collection[str]) -> str:
    """`Cartes de crédit` gives `cartes-de-credit`. Other scripts keep their marks, which may be vowels."""
    plain = unicodedata.normalize(
        "NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", name.casefold()))
    )
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in plain).split()
    return free_key("-".join(words)[:MAX_STEM].strip("-") or "topic", taken)


def free_key(stem: str, taken: Collection[str]) -> str:
    """The stem, or else the first of `stem-2`, `stem-3` and so on that is free."""
    key, number = stem, 1
    while key in taken:
        number += 1
        key = f"{stem}-{number}"
    return key
