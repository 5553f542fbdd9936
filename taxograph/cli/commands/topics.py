"""`taxograph topics`"""

from typing import TYPE_CHECKING, Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.llm_options import llm_options, stop_if_dry_run
from taxograph.cli.saving import build_and_save
from taxograph.cli.taxogen_options import taxogen_options
from taxograph.cli.tree import print_tree
from taxograph.errors import plural

if TYPE_CHECKING:
    from taxograph.model import Taxonomy


def _levels(ctx: click.Context, param: click.Parameter, value: str | None) -> list[int] | None:
    try:
        return None if value is None else [int(total) for total in value.replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter("give whole numbers with commas between them, as in 6,20") from None


@click.command("topics")
@click.argument("corpus")
@click.option("--method", type=click.Choice(["adaptive", "taxogen"]), help="[default: adaptive]")
@click.option("--levels", callback=_levels, metavar="N,N", help="The total number of topics at each level.")
@click.option("--depth", type=click.IntRange(1), help="Levels below the root.  [default: from the data]")
@click.option("--under", metavar="NAME", help="Find subtopics below this stored taxonomy.")
@click.option("--language", metavar="CODE", help="Such as en or fr.  [default: detected]")
@click.option("--excerpts/--no-excerpts", default=True, help="Store the starts of typical documents, masked.")
@llm_options
@options.fields
@options.encoder
@options.saving
@options.seed
@options.jobs
@options.scheduler
@taxogen_options
def command(
    corpus: str, under: str | None, name: str | None, replace: bool, store: str | None, **given: Any
) -> None:
    """Induce a topic tree from documents.

    CORPUS is text (a document a line), JSON Lines, CSV, a workbook, a folder of texts, or - for standard
    input. With --encoder none, no model is used.
    """
    seed_taxonomy = None
    if under is not None:
        with tg.open_store(store) as opened:
            seed_taxonomy = opened.load(under, documents=False)

    documents = tg.read_corpus(corpus, **{key: given[key] for key in ("text_field", "id_field", "encoding")})

    def build() -> "Taxonomy":
        tree = tg.induce_topics(documents, under=seed_taxonomy, **given)
        stop_if_dry_run(given["llm"])
        return tree

    name, tree = build_and_save(
        build, source=corpus, name=name, replace=replace, store=store, corpus=documents
    )
    shortened = print_tree(tree, lines=80)
    topics, size = plural(len(tree.topics) - 1, "topic"), plural(len(tree.documents), "document")
    click.echo(
        f"Stored {name!r}: {topics}, {size}."
        + (f" See all of it with: taxograph show {name}" if shortened else ""),
        err=True,
    )
