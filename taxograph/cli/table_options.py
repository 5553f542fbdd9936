"""What `assign` and `tag` share: results as the user's own spreadsheet, or as counts."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from taxograph.cli.options import together
from taxograph.cli.tables import print_table

table_options = together(
    click.option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write the documents' own rows, with the results, as .csv or .xlsx.",
    ),
    click.option(
        "--count-by",
        metavar="COLUMN",
        multiple=True,
        help="Print counts by this column; repeat it for more. Dates count by month.",
    ),
    click.option("--force", is_flag=True, help="Write over the input, or a workbook that has other sheets."),
)


def report_table(counts: Sequence[Sequence[Any]], output: str | None) -> None:
    """Counts are aligned on a terminal, and CSV elsewhere."""
    from taxograph.api.sheets import csv_lines

    if output not in (None, "-"):
        click.echo(f"Wrote {output}", err=True)
    if counts and sys.stdout.isatty():
        print_table(counts[0], counts[1:])
    else:
        sys.stdout.writelines(csv_lines(counts))
