import json
from typing import Any

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.scores import print_scores
from taxograph.cli.tables import print_table


@click.command("evaluate")
@click.argument("name")
@click.option("--gold", metavar="NAME_OR_FILE", help="A gold taxonomy, stored or in a file.")
@click.option("--root", help="Where Fowlkes-Mallows starts.  [default: the gold's root]")
@click.option("--case-sensitive", is_flag=True, help="Compare names exactly, as the TExEval scorer does.")
@click.option("--errors", is_flag=True, help="List the wrong and the missed edges.")
@click.option(
    "--metrics",
    metavar="NAME,...",
    help="Of edges, ancestors and fowlkes_mallows. Edges are always scored.  [default: all]",
)
@click.option("--labels", metavar="CORPUS", help="Documents with their own categories, for a topic tree.")
@click.option("--label-field", default="path", show_default=True, help="The field that holds the categories.")
@options.fields
@options.as_json
@options.store
def command(
    name: str,
    gold: str | None,
    root: str | None,
    case_sensitive: bool,
    errors: bool,
    metrics: str | None,
    labels: str | None,
    as_json: bool,
    store: str | None,
    **fields: Any,
) -> None:
    """Score a taxonomy against a gold one, or against labels."""
    from dataclasses import asdict

    if (gold is None) == (labels is None):
        raise click.UsageError("Give either --gold or --labels.")
    if metrics and gold is None:
        raise click.UsageError("--metrics goes with --gold.")
    scores: Any
    with tg.open_store(store) as opened:
        if gold is None:
            scores = opened.evaluate(name, labels=labels, **fields)
        else:
            scores = opened.evaluate(
                name, gold, root=root, case_sensitive=case_sensitive, errors=errors, metrics=metrics
            )
    if as_json:
        click.echo(json.dumps(asdict(scores), indent=2, ensure_ascii=False))
    elif gold is None:
        levels = [asdict(level) for level in scores.levels]
        print_table(list(levels[0]), [list(level.values()) for level in levels])
        click.echo(
            f"\n{scores.documents:,} documents. Precision, recall and Fowlkes-Mallows count pairs of them."
        )
    else:
        print_scores(scores)
