"""`taxograph check`"""

import json
from itertools import groupby

import click

import taxograph as tg
from taxograph.cli import options

SHOWN = 20


@click.command("check")
@click.argument("name")
@click.option("--all", "whole", is_flag=True, help=f"List every finding, and not only {SHOWN} of each kind.")
@click.option("--strict", is_flag=True, help="Exit with 1 if anything is found.")
@options.as_json
@options.store
def command(name: str, whole: bool, strict: bool, as_json: bool, store: str | None) -> None:
    """List changes made in Cypher, cycles, orphans, redundant or clashing links, and flawed labels."""
    with tg.open_store(store) as opened:
        findings = opened.check(name)
    if as_json:
        click.echo(json.dumps([finding._asdict() for finding in findings], ensure_ascii=False))
    elif not findings:
        click.echo("No cycle, orphan, redundant edge, duplicate label or missing label.")
    else:
        for kind, group in groupby(findings, key=lambda finding: finding.kind):
            lines = [f"  {finding}" for finding in group]
            click.echo(
                "\n".join(
                    [f"{kind[0].upper()}{kind[1:]}s: {len(lines):,}", *(lines if whole else lines[:SHOWN])]
                )
            )
            if len(lines) > SHOWN and not whole:
                click.echo(f"  and {len(lines) - SHOWN:,} more; --all lists them")
    if strict and findings:
        raise click.ClickException(f"{name!r} is not clean; mend what is listed with `taxograph edit`")
