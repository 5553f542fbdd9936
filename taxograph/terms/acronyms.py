"""Acronyms beside their expansions, by the method of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator

_ACRONYM = r"[A-Za-z]?[A-Z][A-Za-z0-9/&+-]{0,7}[A-Z0-9]s?"
_AFTER = re.compile(rf"\(({_ACRONYM})[,;)]")  # central processing unit (CPU)
_BEFORE = re.compile(rf"\b({_ACRONYM}) \(([\w /-]{{5,80}})\)")  # CPU (central processing unit)
_WORD_START = re.compile(r"(?<![\w-])\w")
LOOK_BACK = 120


def find_acronyms(text: str) -> Iterator[tuple[str, str]]:
    """Each (acronym, expansion) that the text introduces. A plural acronym loses its s."""
    if "(" not in text:
        return
    for found in _AFTER.finditer(text):
        before = text[max(0, found.start() - LOOK_BACK) : found.start()].rstrip(": ")
        words = re.split(r"[.,;:()] ", before)[-1].split()
        short = found[1].removesuffix("s")
        if long := _expansion(short, " ".join(words[-min(len(short) + 5, 2 * len(short)) :])):
            yield short, long
    for found in _BEFORE.finditer(text):
        if _expansion(short := found[1].removesuffix("s"), found[2]) == found[2]:
            yield short, found[2]


def expands(short: str, text: str) -> bool:
    """Whether the text is what the acronym stands for."""
    text = text.rstrip(".")
    return _expansion(short, text) == text and len(text.split()) <= len(short) + 2


def _expansion(short: str, text: str) -> str | None:
    """The shortest ending of the text that holds the letters in order, and starts a word with the first."""
    first, *others = [char for char in short.lower() if char.isalnum()] or [""]
    lower, start = "".join(char.lower()[0] for char in text), len(text)
    for letter in reversed(others):
        start = max(0, lower.rfind(letter, 0, start))
    starts = [word.start() for word in _WORD_START.finditer(lower, 0, start) if word[0] == first]
    long = text[starts[-1] :] if starts else ""
    return long if len(long) > len(short) + 2 and short not in long and "(" not in long else None
