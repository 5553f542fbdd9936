"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]


def together(*options: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


store = click.option(
    "--store",
    metavar="FILE_OR_URI",
    help="A file, or a bolt:// or neo4j:// address.  [default: $TAXOGRAPH_STORE, else ./taxograph.db]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
encoding = click.option("--encoding", help="The input's character encoding, if it is misread.")
encoder = click.option(
    "--encoder",
    metavar="FOLDER_OR_REPO",
    help="A sentence encoder, as ONNX or safetensors, in place of the default.",
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True, help="Random seed."
)
jobs = click.option("--jobs", type=click.IntRange(1), help="Cores to use.  [default: all]")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the per-shard stages on this Dask cluster."
)
saving = together(
    click.option("--name", help="The name to store it under.  [default: the input's stem]"),
    click.option("--replace", is_flag=True, help="Replace a taxonomy of that name, keeping its edits."),
    store,
)
fields = together(
    click.option("--text-field", help="The field or column that holds the text.  [default: text]"),
    click.option("--id-field", help="The field or column that names a document.  [default: id]"),
    encoding,
)
