"""`taxograph import`"""

from typing import TYPE_CHECKING, Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.saving import build_and_save
from taxograph.errors import plural

if TYPE_CHECKING:
    from taxograph.model import Taxonomy

SHOWN_PATHS, SHOWN_LEVELS, SHOWN_NAME = 3, 6, 40


@click.command("import")
@click.argument("file")
@click.option(
    "--format",
    metavar="FORMAT",
    help="edges, levels, codes, paths, list, taxo, outline, tree, obo, obograph, json, turtle, rdfxml, "
    "jsonld, ntriples, nquads or trig.  [default: from the extension and content]",
)
@click.option("--root", metavar="TERM", help="The top term. On a cycle, its own parent is set aside.")
@click.option(
    "--role", type=click.Choice(["gold", "induced"]), help="[default: gold; our JSON keeps its own]"
)
@click.option("--language", metavar="TAG", help="The language of the names.  [default: the file's, else en]")
@click.option("--child-column", metavar="COLUMN", help="A table's column of names: a heading, or a number.")
@click.option("--parent-column", metavar="COLUMN", help="A table's column of parents' names or ids.")
@click.option("--id-column", metavar="COLUMN", help="A table's column of ids.")
@click.option("--code-column", metavar="COLUMN", help="A table's column of codes such as 01, 01.1 and 01.11.")
@click.option(
    "--depth-column", metavar="COLUMN", help="A table's column of depths, for rows in outline order."
)
@click.option("--path-column", metavar="COLUMN", help="A table's column of whole paths.")
@click.option("--level-columns", metavar="A,B,...", help="A table's columns of levels, top first.")
@click.option("--separator", metavar="TEXT", help="What stands between the names of a path, such as / or >.")
@click.option("--header/--no-header", default=None, help="Whether a table has one.  [default: from its rows]")
@click.option("--sheet", help="The sheet of a workbook.  [default: the longest]")
@click.option("--scheme", metavar="IRI_OR_TITLE", help="Import only this SKOS concept scheme.")
@click.option("--context", metavar="FILE", help="A local copy of a JSON-LD file's remote context.")
@click.option("--base", metavar="IRI", help="Resolve relative IRIs against this now, and not on export.")
@options.encoding
@options.saving
def command(file: str, name: str | None, replace: bool, store: str | None, **reading: Any) -> None:
    """Store an existing or gold taxonomy.

    FILE is SKOS, OWL, OBO, a table (CSV, TSV, Excel, Markdown), an edge list, a list of paths, an outline, a
    JSON or YAML tree, or taxograph's own JSON. It may be gzipped, or - for standard input. If a table can be
    read in several ways, nothing is stored, and the error gives the options for each.

    \b
    taxograph import thesaurus.ttl --language fr
    taxograph import products.xlsx --child-column Product --parent-column Aisle
    """
    name, taxonomy = build_and_save(
        lambda: tg.read_taxonomy(file, **reading), source=file, name=name, replace=replace, store=store
    )
    click.echo(f"Stored {name!r}: {', '.join(_counts(taxonomy))}.")
    if not (taxonomy.topics or taxonomy.is_backup):
        description = taxonomy.provenance.params.get("reading", {}).get("description")
        click.echo(f"Read as {description}. For example:" if description else "For example:")
        for path in _sample_paths(taxonomy):
            click.echo(f"  {path}")


def _counts(taxonomy: "Taxonomy") -> list[str]:
    terms = plural(len(taxonomy.terms), "term")
    if taxonomy.topics:
        return [terms, plural(len(taxonomy.topics) - 1, "topic"), plural(len(taxonomy.documents), "document")]
    return [
        terms,
        plural(len(taxonomy.edges), "edge"),
        f"{len(taxonomy.terms) - len(taxonomy.parents):,} at the top",
        f"{sum(len(parents) > 1 for parents in taxonomy.parents.values()):,} with several parents",
    ]


def _sample_paths(taxonomy: "Taxonomy") -> list[str]:
    """From the top down to the first, the middle and the last leaf."""
    inner = {edge.parent for edge in taxonomy.edges}
    leaves = [id for id in taxonomy.parents if id not in inner] or [term.id for term in taxonomy.terms]
    places = {(len(leaves) - 1) * step // (SHOWN_PATHS - 1) for step in range(SHOWN_PATHS)} if leaves else ()
    paths = []
    for place in sorted(places):
        ids = [leaves[place]]
        while ids[-1] in taxonomy.parents:
            ids.append(taxonomy.parents[ids[-1]][0])
        names = [taxonomy.term[id].name for id in reversed(ids)]
        if len(names) > SHOWN_LEVELS:
            names[2 : 3 - SHOWN_LEVELS] = ["..."]
        paths.append(" > ".join(n if len(n) <= SHOWN_NAME else f"{n[: SHOWN_NAME - 3]}..." for n in names))
    return paths
