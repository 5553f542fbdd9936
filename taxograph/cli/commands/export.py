"""`taxograph export`"""

from typing import Any

import click

import taxograph as tg
from taxograph.cli import options


@click.command("export")
@click.argument("name")
@click.option("-o", "--output", metavar="FILE", required=True, help="The file to write, or - with --format.")
@click.option("--format", metavar="EXTENSION", help="Such as ttl.  [default: the file's extension]")
@click.option("--base", metavar="IRI", help="What new IRIs start with, such as https://example.org/food/")
@click.option("--title", help="The scheme's or page's title.  [default: the imported title, else NAME]")
@click.option("--owl", is_flag=True, help="Write OWL classes in place of SKOS concepts.")
@click.option(
    "--normalize", is_flag=True, help="Use our own layout, and not that of the imported vocabulary or table."
)
@click.option("--scores/--no-scores", default=True, help="Whether SKOS holds scores, sizes and rejections.")
@click.option("--excerpts/--no-excerpts", default=True, help="Whether .json and .html hold source text.")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="Record this as the date last modified.")
@click.option("--gold", metavar="NAME_OR_FILE", help="For .html: compare with this gold taxonomy.")
@click.option("--force", is_flag=True, help="Write over the source, or a workbook with other sheets.")
@options.store
def command(name: str, output: str, gold: str | None, date: Any, store: str | None, **writing: Any) -> None:
    """Write a taxonomy to a file, in the format that its extension names.

    \b
    .ttl .rdf .jsonld .nt  SKOS
    .owl                   OWL classes
    .tsv .taxo             edge lists
    .csv .xlsx             a table, with ids, IRIs and scores
    .txt .md               an outline
    .graphml               for graph tools
    .html                  an explorer that works offline
    .json                  everything; `import` reads it back
    """
    from taxograph.api.exporting import export_stored

    with tg.open_store(store) as opened:
        export_stored(opened, name, output, gold=gold, date=date and date.date(), **writing)
    if output != "-":
        click.echo(f"Wrote {output}", err=True)
