"""`taxograph explain`."""

import re
from typing import TYPE_CHECKING

import click

import taxograph as tg
from taxograph.cli import options

if TYPE_CHECKING:
    from taxograph.api.explaining import Explanation, Parent

_LABELS = {"pref": "Name", "alt": "Also called", "hidden": "Hidden label", "definition": "Definition"}


@click.command("explain")
@click.argument("name")
@click.argument("term")
@options.as_json
@options.store
def command(name: str, term: str, as_json: bool, store: str | None) -> None:
    """Say why a term hangs where it does, what came second, and what else is known of it."""
    from taxograph.api.explaining import explain_stored

    with tg.open_store(store) as opened:
        found = explain_stored(opened, name, term)
    if as_json:
        import json

        nested = ("parents", "runners_up", "notes", "mappings", "columns", "labels")
        lists = {key: [each._asdict() for each in getattr(found, key)] for key in nested}
        click.echo(json.dumps(found._asdict() | lists, ensure_ascii=False))
        return
    click.echo(" > ".join([*found.path, found.term]))
    if facts := [f"{what}: {text}" for what, text in _facts(found) if text]:
        click.echo("\n" + "\n".join(facts))
    if found.deprecated:
        successors = f", and replaced by {'; '.join(found.replaced_by)}" if found.replaced_by else ""
        click.echo(f"\nIt is deprecated{successors}.")
    elif not found.parents:
        click.echo("\nIt is the root." if found.is_root else "\nIt has no parent.")
    for heading, parents in (("Parent", found.parents), ("Runners-up", found.runners_up)):
        if parents:
            click.echo(f"\n{heading}:")
        for parent in parents:
            _print(parent)


def _facts(found: "Explanation") -> list[tuple[str, str | None]]:
    labels = sorted(found.labels, key=lambda label: (label.language, label.kind != "pref"))
    return [
        ("IRI", found.iri if ":" in (found.iri or "") else None),
        ("Notation", "; ".join(found.notations)),
        ("Also called", "; ".join(found.alt_names)),
        ("Definition", found.definition),
        *((f"{_LABELS.get(kind, kind)} ({language})", text) for kind, language, text in labels),
        ("Invented by", found.invented_by),
        *((f"{_in_words(note.kind)} ({note.language})", note.text) for note in found.notes),
        ("Related", "; ".join(found.related)),
        *((_in_words(match.kind), match.uri) for match in found.mappings),
        *found.columns,
    ]


def _in_words(kind: str) -> str:
    return re.sub("(?=[A-Z])", " ", kind).capitalize()


def _print(parent: "Parent") -> None:
    facts = [] if parent.score is None else [f"score {parent.score:.2f}"]
    facts += [f"from {parent.source}", parent.status]
    if parent.support:
        facts.append(f"stated in {parent.support:,} sentence{'s' * (parent.support > 1)}")
    click.echo(f"  {parent.name} ({', '.join(facts)})")
    for reason in parent.evidence:
        click.echo(f"    - {reason}")
