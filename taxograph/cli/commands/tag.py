"""`taxograph tag`"""

import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.table_options import report_table, table_options


@click.command("tag")
@click.argument("name")
@click.argument("documents")
@click.option("--save", is_flag=True, help="Store them as (Document)-[:MENTIONS {count}]->(Term).")
@table_options
@options.fields
@options.store
@options.jobs
@options.scheduler
def command(
    name: str,
    documents: str,
    save: bool,
    output: str | None,
    count_by: str | None,
    force: bool,
    store: str | None,
    jobs: int | None,
    scheduler: str | None,
    **fields: Any,
) -> None:
    """Print the terms of a taxonomy that each document mentions, as JSON Lines.

    DOCUMENTS is read as a corpus is; - is standard input.
    """
    with tg.open_store(store) as opened:
        taxonomy = opened.load(name, artifacts=False, documents=False)
        corpus = tg.read_corpus(documents, **fields)
        tagged = tg.tag(taxonomy, corpus, jobs=jobs, scheduler=scheduler)
        if output or count_by:
            counts = tg.tabulate_terms(
                taxonomy, corpus, tagged, output=output, count_by=count_by, force=force
            )
            report_table(counts, output)
        else:
            sys.stdout.writelines(_json_lines(taxonomy, tagged))


def _json_lines(taxonomy: "tg.Taxonomy", tagged: "Iterable[tg.TaggedDocument]") -> Iterator[str]:
    """Each name is encoded once, which halves the time on short documents."""
    openings = {
        term.id: f'{{"name": {json.dumps(term.name, ensure_ascii=False)}, "count": '
        for term in taxonomy.terms
    }
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for name, _, terms, counts in tagged:
        found = ", ".join([f"{openings[term]}{count}}}" for term, count in zip(terms, counts, strict=True)])
        yield f'{{"id": {encode(name)}, "terms": [{found}]}}\n'
