"""`taxograph review`"""

import sys
from typing import TYPE_CHECKING

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.errors import InputError, NotFoundError, plural

if TYPE_CHECKING:
    from taxograph.api.editing import Editor
    from taxograph.api.reviewing import Proposals
    from taxograph.edit.review import Doubt

KEYS = "[a]ccept  [r]eject  [m]ove  re[n]ame  [s]kip  [u]ndo  [q]uit"


@click.command("review")
@click.argument("name")
@click.option("--limit", type=click.IntRange(1), help="Stop after this many links.")
@click.option("--no-rerank", is_flag=True, help="Show the stored proposals, whatever your verdicts.")
@options.store
def command(name: str, limit: int | None, no_rerank: bool, store: str | None) -> None:
    """Judge the least certain links, one key for each. Stop at any time; your verdicts are kept.

    The parents proposed for the remaining terms are ranked again from your verdicts as you go.
    """
    from taxograph.api.reviewing import Proposals

    with tg.open_store(store) as opened, opened.edit(name).buffered() as editor:
        doubts = editor.doubts()[:limit]
        if not doubts:
            click.echo("Nothing to review: every link has been judged")
            return
        made = _walk(editor, doubts, None if no_rerank else Proposals(editor.taxonomy))
    click.echo(f"\nSaved {plural(made, 'edit')}")


def _walk(editor: "Editor", doubts: "list[Doubt]", proposals: "Proposals | None") -> int:
    at, declined = 0, None  # Where a revised proposal was rejected, so that the stored one is shown.
    judged: list[tuple[int, list[Doubt]]] = []  # Where each edit was made, for undo.
    while at < len(doubts):
        stored = doubts[at]
        shown = proposals.revised(stored, len(judged)) if proposals and at != declined else stored
        _present(shown, f"{at + 1:,}/{len(doubts):,}")
        key = _key()
        try:
            if key in ("q", ""):
                break
            if key == "s":
                at += 1
            elif key == "u" and judged:
                click.echo(f"Undone: {editor.undo()[0].summary}")
                at, doubts = judged.pop()
            elif key == "n" and (name := _line("New name")):
                click.echo(editor.rename(stored.node, name)[0].summary)
                judged.append((at, doubts))
                doubts = _renamed(doubts, stored.node, name)
            elif key == "r" and shown.parent != stored.parent:
                declined = at
            elif summary := _verdict(editor, stored, shown, key):
                click.secho(summary, fg="green")
                judged.append((at, doubts))
                at += 1
        except (InputError, NotFoundError) as error:
            click.secho(str(error), fg="red", err=True)
    return len(judged)


def _verdict(editor: "Editor", stored: "Doubt", shown: "Doubt", key: str) -> str | None:
    if key == "r":
        return editor.reject(stored.node, stored.parent)[0].summary
    choices = {str(number): choice.node for number, choice in enumerate(shown.runners_up, 1)}
    if key in ("a", "y"):
        parent = shown.parent
    elif not (parent := _line("New parent") if key == "m" else choices.get(key)):
        return None
    if parent == stored.parent:
        return editor.accept(stored.node, parent)[0].summary
    return editor.move(stored.node, parent, old_parent=stored.parent)[0].summary


def _renamed(doubts: "list[Doubt]", node: str, name: str) -> "list[Doubt]":
    return [
        doubt._replace(
            name=name if doubt.node == node else doubt.name,
            parent_name=name if doubt.parent == node and doubt.parent_name else doubt.parent_name,
        )
        for doubt in doubts
    ]


def _present(doubt: "Doubt", place: str) -> None:
    parent = f"under  {click.style(doubt.parent_name, bold=True)}" if doubt.parent_name else "at the top"
    click.echo(f"\n{place}  {click.style(doubt.name, bold=True)}  {parent}{_score(doubt.score)}")
    for evidence in doubt.evidence:
        click.secho(f"    {' '.join(evidence.split())}", dim=True)
    for number, choice in enumerate(doubt.runners_up, 1):
        click.echo(f"    [{number}] {choice.name}{_score(choice.score)}")
    click.echo(KEYS)


def _score(score: float | None) -> str:
    return "" if score is None else f"  ({score:.2f})"


def _key() -> str:
    """Empty at the end of input. Keys may be piped in, with or without line breaks."""
    if sys.stdin.isatty():
        return click.getchar().lower()
    while (key := sys.stdin.read(1)).isspace():
        pass
    return key.lower()


def _line(prompt: str) -> str:
    click.echo(f"{prompt}: ", nl=False)
    line = sys.stdin.readline()
    if line.isspace() and not sys.stdin.isatty():  # The line break after a piped key.
        line = sys.stdin.readline()
    return line.strip()
