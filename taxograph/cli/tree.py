"""Draws a taxonomy in the terminal."""

import os
import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from taxograph.model import Taxonomy

MAX_INDENT = 20  # Deeper lines give their level as a number, or a long chain would fill the screen.


def print_tree(
    taxonomy: "Taxonomy",
    depth: int | None = None,
    width: int | None = None,
    *,
    under: str | None = None,
    terms: int = 5,
    lines: int | None = None,
    examples: int = 0,
) -> bool:
    """Says whether anything was left out. The arguments are those of `views.outline`."""
    from taxograph.model.views import outline

    columns = os.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    rails: list[str] = []
    drawn, partial = [], False
    shown = list(outline(taxonomy, depth=depth, width=width, under=under, terms=terms, lines=lines))
    excerpts = _excerpts(taxonomy) if examples else {}
    for line, after in zip(shown, [*shown[1:], None], strict=False):
        rails[line.level :] = ["   " if line.last else "│  "]
        branch = "".join(rails[1 : min(line.level, MAX_INDENT)])
        if line.level:
            branch += "└─ " if line.last else "├─ "
        if line.level > MAX_INDENT:
            branch += f"(level {line.level + 1:,}) "
        note, room = line.note, max(30, columns - len(branch) - len(line.name) - 2)
        if len(note) > room:
            note = note[:room].rsplit(", ", 1)[0] if ", " in note[:room] else note
        note = note and click.style(note, dim=True)
        drawn.append(branch + "  ".join(filter(None, (line.name, note))))
        if not (after and after.level > line.level):  # Else its subtopics show them.
            indent = "".join(rails[1 : min(line.level, MAX_INDENT) + 1]) + "  "
            for text in excerpts.get(line.node, [])[:examples]:
                drawn.append(indent + click.style(text[: max(30, columns - len(indent))], dim=True))
        partial = partial or line.cut
    click.echo("\n".join(drawn))
    return partial


def _excerpts(tree: "Taxonomy") -> dict[object, list[str]]:
    """The typical documents in and below each topic, best first."""
    found: dict[object, list[str]] = {}
    for document in sorted((d for d in tree.documents if d.excerpt), key=lambda document: -document.score):
        for key in tree.path(document.topic):
            found.setdefault(key, []).append(f"{document.name}: {document.excerpt}")
    return found
