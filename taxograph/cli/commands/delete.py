import sys

import click

import taxograph as tg
from taxograph.cli import options


@click.command("delete")
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask before deleting your own data in Neo4j with it.")
@options.store
def command(name: str, yes: bool, store: str | None) -> None:
    """Delete a taxonomy, with its edits."""
    with tg.open_store(store) as opened:
        if any(attached := opened.user_data(name)):
            question = f"Deleting {name!r} also deletes {attached}"
            if not (yes or _confirmed(question)):
                raise click.ClickException(f"{question}, so nothing was deleted; give --yes if you mean to")
        opened.delete(name, yes=any(attached))
    click.echo(f"Deleted {name!r}{f', and {attached}' if any(attached) else ''}.", err=True)


def _confirmed(question: str) -> bool:
    return sys.stdin.isatty() and click.confirm(f"{question}. Go on?", err=True)
