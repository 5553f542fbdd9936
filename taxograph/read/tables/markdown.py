"""The table, or the block of JSON or YAML, in a Markdown file."""

import re

from taxograph.read.tables.table import Table, filled_rows

_RULE = re.compile(r"(?m)^(?=[^\n]*\|)(?=[^\n]*-)[ |:-]+\r?$")
_FENCE = re.compile(r"(?m)^(```|~~~)")
_OUTLINE = re.compile(r"(?m)^\s{0,200}(?:[-*+]|#+|\d+\.) ")


def is_mostly_table(text: str) -> bool:
    """Not an outline with a small table in its preface."""
    rows = sum("|" in line for line in text.split("\n"))
    return bool(_RULE.search(text)) and rows > len(_OUTLINE.findall(text))


def fenced_data(text: str) -> tuple[str, str] | None:
    """The language and text of a code block that is most of the file. Its lines keep their numbers."""
    if not _FENCE.search(text):
        return None
    from markdown_it import MarkdownIt

    blocks = [token for token in MarkdownIt("commonmark").parse(text) if token.type == "fence"]
    block = max(blocks, key=lambda token: len(token.content), default=None)
    if block is None or block.map is None:
        return None
    lines = text.split("\n")
    outside = lines[: block.map[0]] + lines[block.map[1] :]
    if sum(bool(_OUTLINE.match(line) or "|" in line) and line[0] != "#" for line in outside) > 1:
        return None  # An example within an outline or beside a table.
    if sum(line.startswith("#") for line in outside) > max(block.content.count("\n"), 2):
        return None
    return block.info.strip().lower(), "\n" * (block.map[0] + 1) + block.content


def read_markdown_table(text: str, name: str) -> Table:
    """The longest table, joined with any others that have its header. Cells are without their markup."""
    from markdown_it import MarkdownIt

    tables: dict[tuple[str, ...], list[tuple[int, list[str]]]] = {}
    rows: list[tuple[int, list[str]]] | None = None
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(text):
        if token.type == "table_open":
            rows = []
        elif token.type == "tr_open" and rows is not None:
            rows.append((token.map[0] + 1 if token.map else 0, []))
        elif token.type == "inline" and rows:
            rows[-1][1].append("".join(child.content for child in token.children or ()))
        elif token.type == "table_close" and rows:
            tables.setdefault(tuple(rows[0][1]), rows[:1]).extend(rows[1:])
            rows = None
    by_length = sorted(tables.values(), key=len, reverse=True)
    longest = list(filled_rows(by_length[0])) if by_length else []
    return Table(name, lambda: iter(longest))
