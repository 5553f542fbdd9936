"""`taxograph show`"""

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.tree import print_tree

MOST_LINES = 2000


@click.command("show")
@click.argument("name")
@click.argument("node", required=False)
@click.option("--depth", type=click.IntRange(1), help="Levels to show.")
@click.option("--width", type=click.IntRange(1), help="Children to show under each node.")
@click.option("--terms", type=click.IntRange(0), default=5, show_default=True, help="Terms for each topic.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=0,
    is_flag=False,
    flag_value=3,
    metavar="[N]",
    help="Typical documents for each topic.  [default: none; alone, 3]",
)
@click.option("--all", "whole", is_flag=True, help=f"Do not shorten a tree of over {MOST_LINES:,} lines.")
@options.store
def command(
    name: str,
    node: str | None,
    depth: int | None,
    width: int | None,
    terms: int,
    examples: int,
    whole: bool,
    store: str | None,
) -> None:
    """Print a taxonomy as a tree, or only the part under NODE."""
    from taxograph.model import Scope

    with tg.open_store(store) as opened:
        scope = None if node is None else Scope(frozenset([node]), subtree=True)
        taxonomy = opened.load(name, artifacts=False, documents=examples > 0, mentions=False, scope=scope)
    lines = None if whole else MOST_LINES
    partial = print_tree(taxonomy, depth, width, under=node, terms=terms, lines=lines, examples=examples)
    if partial and not (depth or width):
        click.echo("Shortened; add --all for the whole tree, or name a node to see its part.", err=True)
