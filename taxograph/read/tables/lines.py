"""Lines of plain text as a table: a name or a path a line, with the id or code that may stand before it."""

import re

from taxograph.model.labels import plain_spaces
from taxograph.read.tables.table import Table, filled_rows

Lines = list[tuple[int, str]]

# As in Google's `5 - A > B`, Shopify's `gid://shopify/x : A > B` and `01.1 Crops`.
_LEADING_ID = re.compile(
    r"\s*([^\s>]+?)(?: {1,200}[-:–] +| *\t\s*|[,;] *)(?=\S)|\s*((?=\S*\d)[\w.-]+|[A-Z]\.?):? +(?=[^\s>])"
)


def content_lines(text: str) -> Lines:
    """Numbered, without blank lines, `#` comments and the fence around pasted Markdown."""
    lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    return [
        (number, line.rstrip())
        for number, line in lines
        if line.strip() and not line.lstrip().startswith(("#", "```"))
    ]


def split_leading_ids(lines: Lines) -> list[tuple[int, list[str]]] | None:
    """Names can look like ids (`3 - 5 years`), but then not on every line and all different."""
    rows = []
    for number, line in lines:
        if not (found := _LEADING_ID.match(plain_spaces(line))):
            return None
        rows.append((number, [found[1] or found[2], line[found.end() :]]))
    return rows if len({cells[0] for _, cells in rows}) == len(lines) > 1 else None


def table_of_lines(lines: Lines, name: str) -> Table:
    rows = list(filled_rows(split_leading_ids(lines) or [(number, [line]) for number, line in lines]))
    return Table(name, lambda: iter(rows))
