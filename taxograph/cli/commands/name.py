"""`taxograph name`"""

from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.llm_options import llm_options, stop_if_dry_run
from taxograph.cli.tree import print_tree


@click.command("name")
@click.argument("name")
@click.argument("documents", required=False)
@llm_options
@options.fields
@options.store
def command(
    name: str, documents: str | None, llm: "tg.LanguageModel | None", store: str | None, **fields: Any
) -> None:
    """Have a language model name and describe the topics of a stored tree.

    Your own names stay, and `edit NAME undo` takes the new ones back. Give DOCUMENTS, the tree's corpus,
    so that the model sees more than the stored excerpts.
    """
    if llm is None:
        raise click.UsageError("Give --llm MODEL")
    corpus = None if documents is None else tg.read_corpus(documents, **fields)

    def rename(tree: "tg.Taxonomy") -> "tg.Taxonomy":
        named = tg.name_topics(tree, corpus, llm=llm)
        stop_if_dry_run(llm)
        return named

    with tg.open_store(store) as opened:
        print_tree(opened.change(name, rename), lines=80)
