"""`taxograph update`"""

import json
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.llm_options import llm_options, stop_if_dry_run
from taxograph.errors import plural

MOST_CHANGES = 10  # Of the topics that grew, and of those that shrank.


@click.command("update")
@click.argument("name")
@click.argument("documents")
@click.option("--batch", metavar="NAME", help="What to call these documents.  [default: the input's stem]")
@llm_options
@options.fields
@click.option("--encoder", metavar="FOLDER", help="Where the tree's encoder is now, if it has moved.")
@options.as_json
@options.store
@options.seed
@options.jobs
@options.scheduler
def command(name: str, documents: str, as_json: bool, store: str | None, **given: Any) -> None:
    """Add documents to a topic tree, and propose topics for those that fit none.

    Every topic keeps its key, name and place. DOCUMENTS is read as a corpus is; - is standard input.
    """
    with tg.open_store(store) as opened:
        if given["llm"] and given["llm"].dry_run:
            tg.update(opened.load(name), documents, **given)
            stop_if_dry_run(given["llm"])
        update = opened.edit(name).update(documents, **given)
    if as_json:
        changes = {part: [c._asdict() for c in getattr(update, part)] for part in ("new", "grew", "shrank")}
        facts = {"batch": update.batch, "previous": update.previous, "documents": update.documents}
        click.echo(json.dumps(facts | changes, ensure_ascii=False, indent=2))
        return
    previous = repr(update.previous) if update.previous else "the first documents"
    click.echo(f"Added {plural(update.documents, 'document')} to {name!r} as the batch {update.batch!r}.")
    _print(f"Topics whose share grew since {previous}", update.grew, MOST_CHANGES)
    _print("Topics whose share shrank", update.shrank, MOST_CHANGES)
    _print("Proposed new topics", update.new, len(update.new))
    click.echo(f"To take all this back: taxograph edit {name} undo", err=True)


def _print(heading: str, changes: "list[tg.TopicChange]", limit: int) -> None:
    click.echo(f"\n{heading}:" + ("" if changes else " none"))
    for change in changes[:limit]:
        shares = f"{change.previous_share:6.1%} -> {change.share:6.1%}"
        click.echo(f"{change.documents:>8,} docs {shares}  {' > '.join(change.labels)}  [{change.key}]")
    if len(changes) > limit:
        click.echo(f"{'':>8} ... and {len(changes) - limit:,} more, which --json lists")
