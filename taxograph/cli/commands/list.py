import json

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.tables import print_table

COLUMNS = ("name", "kind", "role", "method", "terms", "edges", "topics", "documents", "depth", "created")
INTERNAL = ("counters", "files", "pending")


@click.command("list")
@options.as_json
@options.store
def command(as_json: bool, store: str | None) -> None:
    """List the stored taxonomies."""
    with tg.open_store(store) as opened:
        stored = [{k: v for k, v in each._asdict().items() if k not in INTERNAL} for each in opened.list()]
    if as_json:
        listed = [each | {"params": json.loads(each["params"])} for each in stored]
        click.echo(json.dumps(listed, indent=2, ensure_ascii=False))
    elif stored:
        print_table(COLUMNS, ([each[column] for column in COLUMNS] for each in stored))
    else:
        click.echo("The store is empty. Try: taxograph demo", err=True)
