"""`taxograph expand`."""

from dataclasses import replace
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.llm_options import llm_options, stop_if_dry_run


@click.command("expand")
@click.argument("name")
@click.argument("terms")
@click.option("--apply", is_flag=True, help="Add each new term under its best parent.")
@click.option(
    "--top", type=click.IntRange(1, 20), default=5, show_default=True, help="Parents to list for a term."
)
@click.option("--column", help="The column of a table that holds the terms.")
@llm_options
@options.encoding
@options.encoder
@options.jobs
@options.store
def command(name: str, terms: str, apply: bool, store: str | None, **settings: Any) -> None:
    """Rank parents for new terms in a stored taxonomy.

    TERMS has one term a line. Prints JSON Lines, in the same order.
    """
    import json

    with tg.open_store(store) as opened:
        # Runners-up and their evidence are most of a large taxonomy's memory, and play no part.
        taxonomy = replace(opened.load(name, artifacts=False, documents=False), candidates=())
        placements = tg.expand(taxonomy, terms, **settings)
        stop_if_dry_run(settings["llm"])
        if apply:
            opened.change(name, lambda stored: tg.add_placements(stored, placements))
    for each in placements:
        click.echo(
            json.dumps(each._asdict() | {"parents": [p._asdict() for p in each.parents]}, ensure_ascii=False)
        )
    if apply:
        added = len({each.term for each in placements if not each.known})
        click.echo(f"Terms added to {name!r}: {added:,}", err=True)
