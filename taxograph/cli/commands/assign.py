"""`taxograph assign`"""

import json
import sys
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.table_options import report_table, table_options


@click.command("assign")
@click.argument("name")
@click.argument("documents")
@table_options
@options.fields
@click.option("--encoder", metavar="FOLDER", help="Where the tree's encoder is now, if it has moved.")
@options.store
@options.jobs
@options.scheduler
def command(
    name: str,
    documents: str,
    output: str | None,
    count_by: tuple[str, ...],
    force: bool,
    store: str | None,
    **given: Any,
) -> None:
    """Print a topic path and a fit for each document, as JSON Lines.

    DOCUMENTS is read as a corpus is; - is standard input.
    """
    from taxograph.api.topics import corpus_for

    with tg.open_store(store) as opened:
        tree = opened.load(name, documents=False)
    fields = {key: given.pop(key) for key in ("text_field", "id_field", "encoding")}
    corpus = corpus_for(tree, documents, **fields)
    found = tg.assign(tree, corpus, **given)
    if output or count_by:
        counts = tg.tabulate_topics(tree, corpus, found, output=output, count_by=count_by, force=force)
        report_table(counts, output)
    else:
        encode = json.JSONEncoder().encode
        sys.stdout.writelines(encode(each._asdict()) + "\n" for each in found)
