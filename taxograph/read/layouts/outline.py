"""Hierarchies in plain text: a path a line, or an indented outline."""

import re
from collections.abc import Iterator

from taxograph.read.draft import Draft

Lines = list[tuple[int, str]]

# As in Google's (`5 - A > B`) and Shopify's (`gid://shopify/x : A > B`) product categories.
_LEADING_ID = re.compile(r"\s*([^\s>]+?)(?: {1,200}[-:] +| *\t\s*|[,;] *)(?=\S)|\s*([\d.]+) +(?=[^\s>])")
_INDENT = re.compile(r"(?:[\s│]|[├└]─+|[|`]-- |\|  )*")
_BULLET = re.compile(r"[-*+•◦▪]\s+")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)[.)]?\s+")
_HEADING = re.compile(r"(#{1,6})\s+")
_AGAIN = re.compile(r"(.*) \(see (?:above|line (\d{1,9}))\)")


def content_lines(text: str) -> Lines:
    """Numbered, without blank lines and `#` comments."""
    lines = enumerate(re.split("\r\n?|\n", text), 1)
    return [(number, line.rstrip()) for number, line in lines if line.lstrip()[:1] not in ("", "#")]


def read_paths(draft: Draft, lines: Lines) -> None:
    separator = re.compile(r"\s>+(?:\s|$)" if any(" > " in line for _, line in lines) else ">+")
    ids = [_LEADING_ID.match(line) for _, line in lines]
    # Names can look like ids (`3 - 5 years`), but then not on every line and all different.
    if len(lines) > 1 and len({found[0] for found in ids if found}) == len(lines):
        lines = [
            (number, line[found.end() :]) for (number, line), found in zip(lines, ids, strict=True) if found
        ]
        draft.left_out["leading ids"] = len(lines)
    for number, line in lines:
        parent = None
        for part in filter(str.strip, separator.split(line)):
            parent = draft.add_below(parent, draft.tidy(part, number))


def read_outline(draft: Draft, text: str, *, markdown: bool) -> None:
    above: list[tuple[int, int]] = []  # The indent and id of each open ancestor.
    known: dict[str | int, int] = {}  # By name and by line, for `(see above)` and `(see line 7)`.
    for number, indent, entry in _entries(draft, text, markdown):
        while above and above[-1][0] >= indent:
            above.pop()
        parent, name = above[-1][1] if above else None, draft.tidy(entry[:5000], number)
        again = _AGAIN.fullmatch(name)
        concept = known.get(int(again[2]) if again[2] else again[1]) if again else None
        if concept is None or parent is None:
            concept = known[name] = known[number] = draft.add((parent, name), name)
        if parent is not None:
            draft.link(concept, parent)
        above.append((indent, concept))


def _entries(draft: Draft, text: str, markdown: bool) -> Iterator[tuple[int, int, str]]:
    """Each entry's line, how far in it stands, and its words."""
    lines = content_lines(re.sub(r"(?m)^(?=#{1,6}[ \t])", "\0", text) if markdown else text)
    cut = [(number, line, len(line) - len(_INDENT.sub("", line, 1))) for number, line in lines]
    numbers = [_NUMBER.match(line, start) for _, line, start in cut]
    numbered = all(numbers)
    has_bullets = any(_BULLET.match(line, start) for _, line, start in cut)
    flush = not any(start for _, _, start in cut)
    for (number, line, start), digits in zip(cut, numbers, strict=True):
        if markdown and (heading := _HEADING.match(line, 1)):
            yield number, len(heading[1]) - 7, line[heading.end() :]
        elif digits and (numbered or markdown):
            yield (
                number,
                digits[1].count(".") if flush else len(line[:start].expandtabs(4)),
                line[digits.end() :],
            )
        elif bullet := _BULLET.match(line, start):
            yield number, len(line[:start].expandtabs(4)) + 1, line[bullet.end() :]
        elif markdown and (has_bullets or "\0#" in lines[0][1]):
            draft.left_out["lines of prose"] += 1
        elif line[start:]:
            yield number, len(line[:start].expandtabs(4)), line[start:]
