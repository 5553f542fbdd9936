"""`taxograph tag`"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.table_options import report_table, table_options
from taxograph.errors import plural


@click.command("tag")
@click.argument("name")
@click.argument("documents")
@click.option("--save", is_flag=True, help="Store them as (Document)-[:MENTIONS {count}]->(Term).")
@click.option(
    "--new-versions", is_flag=True, help="With --save, take the place of stored documents with the same ids."
)
@table_options
@options.fields
@options.store
@options.jobs
@options.scheduler
def command(
    name: str,
    documents: str,
    save: bool,
    new_versions: bool,
    output: str | None,
    count_by: tuple[str, ...],
    force: bool,
    store: str | None,
    jobs: int | None,
    scheduler: str | None,
    **fields: Any,
) -> None:
    """Print the terms of a taxonomy that each document mentions, as JSON Lines.

    DOCUMENTS is read as a corpus is; - is standard input.
    """
    if new_versions and not save:
        raise click.UsageError("--new-versions stores nothing by itself; give --save too")
    with tg.open_store(store) as opened, ExitStack() as stack:
        taxonomy = opened.load(name, artifacts=False, documents=False)
        corpus = tg.read_corpus(documents, **fields)
        tagged = tg.tag(taxonomy, corpus, jobs=jobs, scheduler=scheduler)
        if save:
            writer = stack.enter_context(closing(opened.mention_writer(name)))
            tagged = writer.record(tagged)
        if output or count_by:
            counts = tg.tabulate_terms(
                taxonomy, corpus, tagged, output=output, count_by=count_by, force=force
            )
            report_table(counts, output)
        else:
            sys.stdout.writelines(_json_lines(taxonomy, tagged))
        if save:
            saved = writer.save(new_versions=new_versions)
            click.echo(f"Stored the mentions of {plural(saved, 'document')} in {name!r}.", err=True)


def _json_lines(taxonomy: "tg.Taxonomy", tagged: "Iterable[tg.TaggedDocument]") -> Iterator[str]:
    """Each term is encoded once for each count, which is several times as fast on short documents."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    mention = cache(lambda term, count: f'{{"name": {encode(taxonomy.term[term].name)}, "count": {count}}}')
    for name, _, terms, counts in tagged:
        yield f'{{"id": {encode(name)}, "terms": [{", ".join(map(mention, terms, counts))}]}}\n'
