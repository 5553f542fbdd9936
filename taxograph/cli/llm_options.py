"""`--llm` and the options that go with it."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

import taxograph as tg
from taxograph.cli.options import together

if TYPE_CHECKING:
    from taxograph.llm.model import LanguageModel

_SETTINGS = {
    "llm_batch": "batch",
    "llm_context": "context_tokens",
    "llm_concurrency": "concurrency",
    "llm_timeout": "timeout",
    "dry_run": "dry_run",
}
_OPTIONS = together(
    click.option("--llm", metavar="MODEL", help="Ask this language model, at $OPENAI_BASE_URL."),
    click.option("--llm-batch", metavar="FOLDER", help="Send nothing: use batch files in this folder."),
    click.option("--llm-context", type=click.IntRange(1000), metavar="TOKENS", help="[default: 16000]"),
    click.option("--llm-concurrency", type=click.IntRange(1), help="Requests at once.  [default: 4]"),
    click.option("--llm-timeout", type=click.FloatRange(0.1), metavar="SECONDS", help="[default: 300]"),
    click.option("--dry-run", is_flag=True, help="Print what --llm would take, and stop."),
)


def llm_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one argument, `llm`: a `LanguageModel` or None."""

    @wraps(command)
    def run(llm: str | None, **given: Any) -> None:
        settings = {field: value for option, field in _SETTINGS.items() if (value := given.pop(option))}
        if llm is None and settings:
            raise click.UsageError("--dry-run and the --llm-... options need --llm MODEL")
        command(llm=None if llm is None else tg.LanguageModel(llm, **settings), **given)

    return _OPTIONS(run)


def stop_if_dry_run(llm: "LanguageModel | None") -> None:
    """Call it between the work and the saving."""
    if llm and llm.dry_run:
        click.echo(f"Dry run: {llm.cost}. Nothing was sent or stored.")
        raise click.exceptions.Exit
