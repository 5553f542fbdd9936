"""`taxograph hypernyms`."""

import shlex
from contextlib import suppress
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.llm_options import llm_options, stop_if_dry_run
from taxograph.cli.saving import build_and_save
from taxograph.errors import NotFoundError, plural


@click.command("hypernyms")
@click.argument("terms", required=False)
@click.option("--root", help="The most general term. Without it, the result is a forest.")
@click.option(
    "--method",
    type=click.Choice(["ranker", "zafar", "strings", "triples", "unverified-triples"]),
    default="ranker",
    show_default=True,
    help="The last three are parts of Zafar et al.'s system.",
)
@click.option(
    "--corpus", metavar="DOCUMENTS", help="Text that adds evidence. Without TERMS, they are mined from it."
)
@click.option("--language", help="A code such as en or fr, or mul for several.  [default: detected]")
@click.option(
    "--known", metavar="NAME_OR_FILE", help="A partial taxonomy. Its edges are kept, and guide the others."
)
@click.option(
    "--attach-all", is_flag=True, help="Give every term a parent, however unsure, so that all reach the root."
)
@click.option(
    "--min-score", type=float, help="Leave out parents less likely than this.  [default: set from the scores]"
)
@click.option("--headings", metavar="FILE", help="Your own headings, for terms without a parent in the list.")
@click.option(
    "--invent-headings/--no-invent-headings",
    default=None,
    help="Group the terms without a parent, and name the groups.  [default: where the list needs it]",
)
@click.option(
    "--vectors", metavar="FILE|corpus", help="For Zafar's method: a word2vec file, or train on --corpus."
)
@click.option(
    "--max-terms", type=click.IntRange(1), default=2000, show_default=True, help="How many terms to mine."
)
@click.option("--column", help="The column of a table that holds the terms.")
@click.option("--text-field", help="The corpus's field or column that holds the text.  [default: text]")
@click.option("--excerpts/--no-excerpts", default=True, help="Store sentences of the corpus, masked.")
@llm_options
@click.option("--id-field", help="The corpus's field or column that names a document.  [default: id]")
@options.encoding
@options.encoder
@options.seed
@options.jobs
@options.scheduler
@options.saving
def command(terms: str | None, name: str | None, replace: bool, store: str | None, **settings: Any) -> None:
    """Induce an is-a taxonomy from a term list.

    TERMS has one term a line, or is a table; - is standard input.

    \b
      taxograph hypernyms foods.txt --root food
      taxograph hypernyms --corpus glossary.jsonl
    """
    if not (source := terms or settings["corpus"]):
        raise click.UsageError("Give TERMS, or --corpus to mine them from")

    def build() -> "tg.Taxonomy":
        if settings["known"] is not None:
            with tg.open_store(store) as opened, suppress(NotFoundError):  # Then it names a file.
                settings["known"] = opened.load(settings["known"], artifacts=False, documents=False)
        taxonomy = tg.induce_hypernyms(terms, **settings)
        stop_if_dry_run(settings["llm"])
        return taxonomy

    name, taxonomy = build_and_save(build, source=source, name=name, replace=replace, store=store)
    loose = sum(term.id not in taxonomy.parents and term.id != taxonomy.root for term in taxonomy.terms)
    size, edges = plural(len(taxonomy.terms), "term"), plural(len(taxonomy.edges), "is-a edge")
    click.echo(f"Stored {name!r}: {size}, {edges}, {loose:,} at the top.")
    click.echo(f"See it with: taxograph show {shlex.quote(name)}", err=True)
