"""`taxograph tag`"""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import IO, Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.table_options import report_table, table_options
from taxograph.errors import plural

SPOOL_BATCH = 1000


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
    with tg.open_store(store) as opened, tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        taxonomy = opened.load(name, artifacts=False, documents=False)
        corpus = tg.read_corpus(documents, **fields)
        tagged = tg.tag(taxonomy, corpus, jobs=jobs, scheduler=scheduler)
        if save:
            tagged = _copied(tagged, spool)
        if output or count_by:
            counts = tg.tabulate_terms(
                taxonomy, corpus, tagged, output=output, count_by=count_by, force=force
            )
            report_table(counts, output)
        else:
            sys.stdout.writelines(_json_lines(taxonomy, tagged))
        if save:
            spool.seek(0)
            saved = opened.save_mentions(
                name, (tg.TaggedDocument(*row) for line in spool for row in json.loads(line))
            )
            click.echo(f"Stored the mentions of {plural(saved, 'document')} in {name!r}.", err=True)


def _copied(tagged: "Iterator[tg.TaggedDocument]", spool: IO[str]) -> "Iterator[tg.TaggedDocument]":
    """Saved afterwards from the copy, so that a slow reader of the output does not keep the store locked."""
    while batch := list(islice(tagged, SPOOL_BATCH)):
        spool.write(json.dumps(batch) + "\n")
        yield from batch


def _json_lines(taxonomy: "tg.Taxonomy", tagged: "Iterable[tg.TaggedDocument]") -> Iterator[str]:
    """Each term is encoded once for each count, which is several times as fast on short documents."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    mention = cache(lambda term, count: f'{{"name": {encode(taxonomy.term[term].name)}, "count": {count}}}')
    for name, _, terms, counts in tagged:
        yield f'{{"id": {encode(name)}, "terms": [{", ".join(map(mention, terms, counts))}]}}\n'
