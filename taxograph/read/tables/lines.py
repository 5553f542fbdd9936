"""Lines of plain text as a table: a name or a path a line, with the id or code that may stand before it."""

import re

from taxograph.read.tables.table import Table, filled_rows

Lines = list[tuple[int, str]]

# As in Google's `5 - A > B`, Shopify's `gid://shopify/x : A > B` and `01.1 Crops`.
_LEADING_ID = re.compile(
    r"\s*([^\s>]+?)(?: {1,200}[-:–] +| *\t\s*|[,;] *)(?=\S)|\s*((?=\S*\d)[\w.-]+|[A-Z]\.?):? +(?=[^\s>])"
)


def content_lines(text: str) -> Lines:
    """Numbered, without blank lines and `#` comments."""
    lines = enumerate(re.split("\r\n?|\n", text), 1)
    return [(number, line.rstrip()) for number, line in lines if line.lstrip()[:1] not in ("", "#")]


def have_leading_ids(lines: Lines) -> bool:
    """Names can look like ids (`3 - 5 years`), but then not on every line and all different."""
    ids = set()
    for _, line in lines:
        if not (found := _LEADING_ID.match(line)):
            return False
        ids.add(found[0])
    return len(ids) == len(lines) > 1


def table_of_lines(lines: Lines, name: str) -> Table:
    cells = [(number, [line]) for number, line in lines]
    if have_leading_ids(lines):
        matches = ((number, _LEADING_ID.match(line)) for number, line in lines)
        cells = [(number, [m[1] or m[2], m.string[m.end() :]]) for number, m in matches if m]
    rows = list(filled_rows(cells))
    return Table(name, lambda: iter(rows))
