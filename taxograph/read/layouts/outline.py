"""An indented, bulleted or numbered outline."""

import re
from collections.abc import Iterator

from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.tables.grid import Column
from taxograph.read.tables.lines import Lines, content_lines

_INDENT = re.compile(r"(?:[\s│]|[├└]─+|[|`]-- |\|  )*")
_BULLET = re.compile(r"[-*+•◦▪]\s+")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)[.)]?\s+")
_HEADING = re.compile(r"(#{1,6})\s+")
_CROSS_REFERENCE = re.compile(r"(.*) \(see (?:above|line (\d{1,9}))\)")


def has_numbered_symbols(lines: Lines) -> bool:
    """Section numbers before names such as `A` or `B12`, which as a table would pass for an edge list."""
    found = [match for _, line in lines if (match := _NUMBER.match(line))]
    numbers = {match[1] for match in found}
    if len(found) < len(lines) or not any(number.rpartition(".")[0] in numbers for number in numbers):
        return False
    return Column(1, "", tuple(match.string[match.end() :] for match in found)).kind != "words"


def read_outline(builder: TaxonomyBuilder, text: str, *, markdown: bool) -> None:
    above: list[tuple[int, int]] = []  # The indent and id of each open ancestor.
    known: dict[str | int, int] = {}  # By name and by line, for `(see above)` and `(see line 7)`.
    for number, indent, entry in _entries(builder, text, markdown):
        while above and above[-1][0] >= indent:
            above.pop()
        parent, name = above[-1][1] if above else None, builder.tidy(entry[:5000], number)
        again = _CROSS_REFERENCE.fullmatch(name)
        concept = known.get(int(again[2]) if again[2] else again[1]) if again else None
        if concept is None or parent is None:
            concept = known[name] = known[number] = builder.add((parent, name), name)
        if parent is not None:
            builder.link(concept, parent)
        above.append((indent, concept))
    builder.params["reading"] = {"layout": "outline", "description": "an outline"}


def _entries(builder: TaxonomyBuilder, text: str, markdown: bool) -> Iterator[tuple[int, int, str]]:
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
            builder.left_out["lines of prose"] += 1
        elif line[start:]:
            yield number, len(line[:start].expandtabs(4)), line[start:]
