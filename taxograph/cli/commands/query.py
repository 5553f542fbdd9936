import json
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.tables import print_table

# These hold names, so `007` and `null` stay as typed.
NAMES = ("taxonomy", "tree", "other", "system", "gold", "term", "topic", "document", "a", "b")


@click.command("query")
@click.argument("cypher", metavar="[CYPHER_OR_NAME]", required=False)
@click.option(
    "--param",
    "pairs",
    multiple=True,
    metavar="KEY=VALUE",
    help='A parameter. Numbers, true, false, lists and "quoted text" are read as JSON; all else is text.',
)
@click.option(
    "--format", "form", type=click.Choice(["table", "json", "csv"]), default="table", show_default=True
)
@click.option("--write", is_flag=True, help="Allow a query that changes Neo4j.")
@options.store
def command(cypher: str | None, pairs: tuple[str, ...], form: str, write: bool, store: str | None) -> None:
    """Run Cypher or a named query; alone, list the named ones.

    \b
    taxograph query children --param taxonomy=food --param term=cheese
    taxograph query 'MATCH (t:Term)-[:IS_A]->(:Term {name: $p}) RETURN t.name' --param p=cheese
    taxograph query - < my.cypher
    """
    if cypher is None:
        columns = ["name", "parameters", "description"]
        rows = [[query.name, " ".join(query.parameters), query.description] for query in tg.named_queries()]
    else:
        text = (
            click.open_file("-", encoding="utf-8-sig", errors="replace").read() if cypher == "-" else cypher
        )
        params = dict(_parameter(pair, named=" " not in text.strip()) for pair in pairs)
        with tg.open_store(store) as opened:
            columns, found = opened.result(text, params, write=write)
        rows = [list(row.values()) for row in found]
    _print(columns, rows, form)


def _parameter(pair: str, *, named: bool) -> tuple[str, Any]:
    key, equals, text = pair.partition("=")
    if not equals or not key:
        raise click.BadParameter(f"{pair!r} is not KEY=VALUE", param_hint="--param")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return key, text
    # `3.10`, `null` and `NaN` are more likely names than values.
    keep = (named and key in NAMES) or value is None or (isinstance(value, float) and repr(value) != text)
    return key, text if keep else value


def _print(columns: list[str], rows: list[list[Any]], form: str) -> None:
    if form == "json":
        objects = [dict(zip(columns, row, strict=True)) for row in rows]
        click.echo(json.dumps(objects, ensure_ascii=False, default=bytes.hex))
    elif form == "csv":
        from taxograph.api.sheets import csv_lines

        click.echo("".join(csv_lines([columns, *rows])), nl=False)
    elif columns:
        print_table(columns, rows)
