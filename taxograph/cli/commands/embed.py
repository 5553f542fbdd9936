"""`taxograph embed`"""

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.errors import plural


@click.command("embed")
@click.argument("name")
@options.encoder
@options.store
def command(name: str, encoder: str | None, store: str | None) -> None:
    """On Neo4j, put a taxonomy's terms into the vector index taxograph_vectors."""
    with tg.open_store(store) as opened:
        opened.save_vectors(name, {})  # A file store is refused before the encoding.
        vectors = tg.embed_terms(opened.load(name, artifacts=False, documents=False), encoder=encoder)
        opened.save_vectors(name, vectors)
    click.echo(f"Indexed {plural(len(vectors), 'term')} of {name!r} in taxograph_vectors.")
