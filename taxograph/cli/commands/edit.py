"""`taxograph edit`"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import taxograph as tg
from taxograph.cli import options

if TYPE_CHECKING:
    from taxograph.api.editing import Editor, Entry


class NameThenAction(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Lets `--store` and `--help` come after NAME too; click takes a group's options only before it."""
        if len(args) > 1 and not args[0].startswith("-"):
            length = 2 if args[1] == "--store" else int(args[1].startswith(("--store=", "--help", "-h")))
            args = [*args[1 : 1 + length], args[0], *args[1 + length :]]
        return super().parse_args(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "redo":  # By spelling alone, click would suggest `remove`.
            raise click.UsageError("There is no redo; to get an undone edit back, make it again", ctx)
        return super().get_command(ctx, cmd_name)


@click.group("edit", cls=NameThenAction, subcommand_metavar="ACTION [ARGS]...")
@click.argument("name")
@options.store
def command(name: str, store: str | None) -> None:
    """Correct a taxonomy. Edits can be undone, and survive a new run with --replace.

    A node is a term's name, code or IRI, or a topic's key or name.

    \b
    taxograph edit food move "blue cheese" cheese
    taxograph edit papers rename neural-networks "Deep learning"
    """


@contextmanager
def _editor(store: str | None) -> "Iterator[Editor]":
    group = click.get_current_context().parent
    assert group is not None
    with tg.open_store(store or group.params["store"]) as opened:
        yield opened.edit(group.params["name"])


_teaching_options = options.together(
    click.option(
        "--example", metavar="TEXT", multiple=True, help="A document of the topic; may be repeated."
    ),
    click.option("--examples", metavar="DOCUMENTS", help="A corpus of such documents."),
    click.option("--description", metavar="TEXT", help="What the topic's documents are about."),
    options.fields,
)


def _examples(example: tuple[str, ...], examples: str | None, **fields: Any) -> list[str]:
    return [*example, *(record.text for record in (tg.read_corpus(examples, **fields) if examples else ()))]


def _say(entries: "list[Entry]", prefix: str = "") -> None:
    for entry in entries:
        click.echo(prefix + entry.summary)


@command.command()
@click.argument("node")
@click.argument("parent", metavar="NEW_PARENT", required=False)
@click.option("--top", is_flag=True, help="Move it to the top level, in place of NEW_PARENT.")
@click.option("--from", "old_parent", metavar="PARENT", help="Leave only this parent.  [default: all]")
@options.store
def move(node: str, parent: str | None, top: bool, old_parent: str | None, store: str | None) -> None:
    """Put NODE, with all below it, under NEW_PARENT."""
    if top == (parent is not None):
        raise click.UsageError("Give either NEW_PARENT or --top")
    with _editor(store) as editor:
        _say(editor.move(node, parent, old_parent=old_parent))


@command.command()
@click.argument("node")
@click.argument("new_name")
@click.option("--language", metavar="TAG", help="Set a term's name in this language, such as fr.")
@options.store
def rename(node: str, new_name: str, language: str | None, store: str | None) -> None:
    """Give NODE another name. It keeps its IRI, and a term keeps the old name as an alternative."""
    with _editor(store) as editor:
        _say(editor.rename(node, new_name, language=language))


@command.command()
@click.argument("node")
@click.argument("definition")
@options.store
def define(node: str, definition: str, store: str | None) -> None:
    """Set a term's definition or a topic's description. "" clears it."""
    with _editor(store) as editor:
        _say(editor.define(node, definition))


@command.command()
@click.argument("term")
@click.argument("other_names", nargs=-1)
@options.store
def names(term: str, other_names: tuple[str, ...], store: str | None) -> None:
    """Set all the alternative names of TERM."""
    with _editor(store) as editor:
        _say(editor.set_names(term, other_names))


@command.command()
@click.argument("node")
@click.argument("into")
@options.store
def merge(node: str, into: str, store: str | None) -> None:
    """Fold NODE into INTO, which gains all that it had."""
    with _editor(store) as editor:
        _say(editor.merge(node, into))


@command.command()
@click.argument("topic")
@click.argument("corpus", required=False)
@click.option("--corpus", "named_corpus", metavar="CORPUS", help="The same as the argument.")
@click.option("--parts", type=click.IntRange(2), help="How many subtopics.  [default: from the data]")
@options.fields
@options.seed
@options.jobs
@options.store
def split(
    topic: str, corpus: str | None, named_corpus: str | None, store: str | None, **settings: Any
) -> None:
    """Give TOPIC subtopics, from the CORPUS of its tree."""
    if not (corpus or named_corpus):
        raise click.UsageError("Give the CORPUS that the tree came from; the store holds no full texts")
    with _editor(store) as editor:
        _say(editor.split(topic, corpus or named_corpus, **settings))


@command.command()
@click.argument("node")
@click.argument("parent", required=False)
@click.option("--new", is_flag=True, help="Make a second term of a name that another branch has.")
@_teaching_options
@options.store
def add(
    node: str, parent: str | None, new: bool, description: str | None, store: str | None, **given: Any
) -> None:
    """Add a term or topic, or give a term one more PARENT.

    A topic receives documents only if it has examples or a description.
    """
    with _editor(store) as editor:
        _say(editor.add(node, parent, examples=_examples(**given), description=description, new=new))


@command.command()
@click.argument("topic")
@_teaching_options
@options.store
def teach(topic: str, description: str | None, store: str | None, **given: Any) -> None:
    """Send documents like the examples, or like the description, to TOPIC from now on."""
    with _editor(store) as editor:
        _say(editor.teach(topic, _examples(**given), description=description))


@command.command("move-documents")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.argument("topic")
@click.option("--batch", metavar="NAME", help="The update that added them, if several use these ids.")
@click.option("--corpus", metavar="DOCUMENTS", help="Their texts, which a large tree needs.")
@options.fields
@options.store
def move_documents(
    ids: tuple[str, ...], topic: str, batch: str | None, corpus: str | None, store: str | None, **fields: Any
) -> None:
    """Put documents in TOPIC. Similar ones go there from now on."""
    texts = corpus and tg.read_corpus(corpus, **fields)
    with _editor(store) as editor:
        _say(editor.move_documents(ids, topic, batch=batch, corpus=texts))


@command.command()
@click.argument("node")
@click.option("--subtree", is_flag=True, help="Also remove what hangs only under it.")
@options.store
def remove(node: str, subtree: bool, store: str | None) -> None:
    """Remove NODE. Its children move up to its parent."""
    with _editor(store) as editor:
        _say(editor.remove(node, subtree=subtree))


@command.command()
@click.argument("node")
@click.argument("parent", required=False)
@options.store
def accept(node: str, parent: str | None, store: str | None) -> None:
    """Confirm that NODE belongs under its parent, under a runner-up, or at the top."""
    with _editor(store) as editor:
        _say(editor.accept(node, parent))


@command.command()
@click.argument("node")
@click.argument("parent", required=False)
@options.store
def reject(node: str, parent: str | None, store: str | None) -> None:
    """Take NODE from under its parent, in this run and later ones."""
    with _editor(store) as editor:
        _say(editor.reject(node, parent))


@command.command()
@click.argument("file")
@options.store
def apply(file: str, store: str | None) -> None:
    """Make the edits in FILE: a review saved by the explorer, or a JSON list."""
    with _editor(store) as editor:
        entries = editor.apply(file)
    _say(entries)
    if not entries:
        click.echo("Nothing was changed", err=True)


@command.command()
@click.argument("count", type=click.IntRange(1), default=1)
@options.store
def undo(count: int, store: str | None) -> None:
    """Take back the last edit, or the last COUNT."""
    with _editor(store) as editor:
        _say(editor.undo(count), "Undone: ")


@command.command()
@options.as_json
@options.store
def log(as_json: bool, store: str | None) -> None:
    """List the edits, oldest first."""
    with _editor(store) as editor:
        entries = editor.log()
    if as_json:
        click.echo(json.dumps([entry._asdict() for entry in entries], ensure_ascii=False, indent=2))
        return
    for entry in entries:
        unfit = f"  [not applied: {entry.unfit}]" if entry.unfit else ""
        click.echo(f"{entry.number:>{len(str(len(entries)))}}  {entry.summary}{unfit}")
    if not entries:
        click.echo("No edits yet", err=True)
