"""`taxograph judge`"""

import json
from collections.abc import Sequence
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.tables import print_table

DEFAULT_TASKS = ("intrusion", "hypernym", "subtopic", "topic")
TASKS = (*DEFAULT_TASKS, "coverage")


def _count(name: str, default: int, text: str) -> options.Decorator:
    return click.option(
        name, type=click.IntRange(1), metavar="N", default=default, show_default=True, help=text
    )


@click.group("judge")
def command() -> None:
    """Have people judge taxonomies blind, and score what they say."""


@command.command()
@click.argument("names", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="SHEET", help="A .csv, .tsv or .xlsx file.")
@click.option(
    "--task",
    "tasks",
    type=click.Choice(TASKS),
    multiple=True,
    help="Repeatable.  [default: all but coverage]",
)
@_count("--size", 100, "Questions for each task and taxonomy.")
@_count("--terms", 10, "Terms on each side of a topic question.")
@_count("--parent-terms", 1, "Best terms of a parent that hypernym and subtopic questions draw on.")
@_count("--child-terms", 1, "The same for a child.")
@click.option(
    "--reuse", multiple=True, metavar="SHEET", help="Copy its verdicts on the same questions. Repeatable."
)
@_count("--levels", 2, "Levels, from the top, whose names the coverage task asks about.")
@click.option("--corpus", metavar="FILE", help="The topic trees' documents, for the coverage task.")
@options.fields
@click.option("--force", is_flag=True, help="Write over a sheet that holds verdicts.")
@options.seed
@options.store
def sample(
    names: tuple[str, ...], output: str, tasks: tuple[str, ...], store: str | None, **more: Any
) -> None:
    """Write a sheet of questions that does not show which taxonomy each came from."""
    with tg.open_store(store) as opened:
        taxonomies = {
            name: opened.load(name, artifacts=False, documents="coverage" in tasks) for name in names
        }
    left = tg.judge_sample(taxonomies, output, tasks=tasks or DEFAULT_TASKS, **more)
    click.echo(
        f"{left:,} questions to answer in the column 'verdict'; then: taxograph judge score {output}",
        err=True,
    )


@command.command()
@click.argument("sheets", nargs=-1, required=True)
@options.as_json
@options.encoding
@click.option("--store", expose_value=False, help="Not needed: a sheet holds all that scoring takes.")
def score(sheets: tuple[str, ...], as_json: bool, encoding: str | None) -> None:
    """Precisions with 95% intervals from filled sheets, and the agreement between their judges."""
    precisions, agreements = tg.judge_score(*sheets, encoding=encoding)
    if as_json:
        click.echo(
            json.dumps({"precisions": _objects(precisions), "agreements": _objects(agreements)}, indent=2)
        )
        return
    print_table(
        precisions[0]._fields, ([*(row._asdict() | {"yes": f"{row.yes:g}"}).values()] for row in precisions)
    )
    if agreements:
        click.echo()
        print_table(
            agreements[0]._fields,
            ([*(row._asdict() | {"judges": " / ".join(row.judges)}).values()] for row in agreements),
        )


@command.command()
@click.argument("name")
@click.option("--word-vectors", metavar="FILE", help="Vectors in word2vec format, in place of the encoder's.")
@options.encoder
@options.as_json
@options.store
def splits(name: str, as_json: bool, store: str | None, **vectors: Any) -> None:
    """The Davies-Bouldin index of each split of a topic tree. Lower is better."""
    with tg.open_store(store) as opened:
        taxonomy = opened.load(name, documents=False)
    rows = tg.judge_splits(taxonomy, **vectors)
    if as_json:
        click.echo(json.dumps(_objects(rows), indent=2))
    else:
        print_table(("topic", "children", "davies_bouldin", "as_induced"), rows)


def _objects(rows: Sequence[Any]) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows]
