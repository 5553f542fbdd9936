"""The `taxograph` command: finds the subcommands, and turns errors into one line."""

import gc
import io
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from taxograph import progress
from taxograph.cli import commands
from taxograph.cli.terminal import Terminal
from taxograph.errors import AnswersPending, TaxographError, TaxographWarning, spelled_as_flags
from taxograph.version import __version__

GRACE_SECONDS = 2


class Commands(click.Group):
    """A module in `commands/` is a command; `import_.py` is `import`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(commands.__path__[0])  # noqa: PTH208 (pathlib would slow --help)
        return sorted(file.removesuffix(".py").rstrip("_") for file in files if not file.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{commands.__name__}.{'import_' if cmd_name == 'import' else cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings(), spelled_as_flags():
            warnings.simplefilter("always", TaxographWarning)
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            try:
                return super().invoke(ctx)
            except AnswersPending as waiting:
                return click.echo(f"{waiting}.", err=True)
            except TaxographError as error:
                raise click.ClickException(" ".join(str(error).splitlines())) from error
            except MemoryError as error:
                raise click.ClickException("Out of memory; free some, or try a part of the input") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="taxograph")
@click.option("--timings", is_flag=True, help="Print the seconds that each stage took, on standard error.")
@click.pass_context
def main(ctx: click.Context, timings: bool) -> None:
    """Topic trees from documents, is-a taxonomies from term lists.

    Start with: taxograph demo
    """
    ctx.with_resource(progress.listening(Terminal(bars=sys.stderr.isatty(), timings=timings)))


def run() -> None:
    """The program's entry point."""
    signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(200_000)  # Millions of rows hold no cycles, and looking for some is slow.
    sys.setswitchinterval(
        0.001
    )  # The encoder's threads wait this long for a busy one, several times a batch.
    for stream in sys.stdout, sys.stderr:
        # Windows gives a redirected stream its code page, which cannot hold every name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        main(prog_name="taxograph")
    finally:
        gc.freeze()  # Or else Python would search all that is left for cycles, twice, as it exits.


def _interrupt(*_: object) -> None:
    """Cleans up as usual, but does not wait long for a busy library: the store survives a kill."""
    import threading

    deadline = threading.Timer(GRACE_SECONDS, _stop)
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def _stop() -> None:
    import multiprocessing

    for worker in multiprocessing.active_children():
        worker.terminate()
    os._exit(1)
