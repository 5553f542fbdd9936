from typing import TYPE_CHECKING

import click

import taxograph as tg
from taxograph.cli import options
from taxograph.cli.scores import print_scores
from taxograph.cli.tables import print_table
from taxograph.cli.tree import print_tree

if TYPE_CHECKING:
    from pathlib import Path

    from taxograph.api.store import Store
    from taxograph.model import Taxonomy

TOPICS, TERMS, KINDS, GOLD = NAMES = ("demo-topics", "demo-terms", "demo-kinds", "demo-gold")
MINED_TERMS = 400
QUESTION = f"""MATCH (:Taxonomy {{name: '{TERMS}'}})-[:HAS_TERM]->(:Term {{name: 'regression'}})
      <-[:IS_A*]-(t:Term)<-[m:MENTIONS]-(d:Document)-[:ABOUT]->(k:Topic)
RETURN d.name AS function, t.name AS kind, k.name AS topic, m.count AS mentions
ORDER BY mentions DESC, function, kind LIMIT 8"""
NEXT = f"""Edit them in a browser with `taxograph serve{{store}}`, or try:
  taxograph show {TOPICS}{{store}}
  taxograph explain {KINDS} "Window Managers"{{store}}
  taxograph evaluate {KINDS} --gold {GOLD} --errors{{store}}
  taxograph query children --param taxonomy={KINDS} --param term=Internet{{store}}
  taxograph query term_documents --param taxonomy={TERMS} --param term=filter{{store}}
  taxograph topics YOUR_DOCUMENTS.txt{{store}}
  taxograph hypernyms YOUR_TERMS.txt --root ROOT{{store}}"""


@click.command("demo")
@click.option("-o", "--output", default="taxograph-demo", show_default=True, help="The folder for its files.")
@options.encoder
@options.store
def command(output: str, encoder: str | None, store: str | None) -> None:
    """Run both jobs on real text; store, evaluate and export."""
    import shlex
    from pathlib import Path

    from taxograph.api import demo

    folder = Path(output)
    with tg.open_store(store) as opened:
        # An earlier demo is replaced; anything else with one of these names is the user's.
        earlier = {each.name for each in opened.list() if '"demo": true' in each.params}
        for name in NAMES:
            opened.check_name(name, replace=name in earlier)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise click.ClickException(
                f"The folder {folder} cannot be made ({error.strerror}); give another -o"
            ) from error

        gold, texts = demo.pypi_topics(), demo.docstrings()
        demo.write_inputs(folder, texts, gold)
        _from_term_list(opened, gold, demo.ROOT, folder, encoder)
        _from_documents(opened, texts, folder, encoder)
    _heading(f"Stored as {', '.join(NAMES)}; the inputs, SKOS and HTML are in {folder}/")
    click.echo(NEXT.format(store=f" --store {shlex.quote(store)}" if store else ""))


def _from_term_list(store: "Store", gold: "Taxonomy", root: str, folder: "Path", encoder: str | None) -> None:
    _heading(f"1. An is-a taxonomy from the {len(gold.terms)} topic names of the Python Package Index")
    kinds = tg.induce_hypernyms(
        [term.name for term in gold.terms], root=root, attach_all=True, encoder=encoder
    )
    _keep(store, gold, GOLD, None)
    print_tree(_keep(store, kinds, KINDS, folder), lines=30)
    _heading("Scored in Cypher against the index's own tree")
    print_scores(store.evaluate(KINDS, GOLD))


def _from_documents(store: "Store", texts: dict[str, str], folder: "Path", encoder: str | None) -> None:
    _heading(f"2. A topic tree from {len(texts):,} docstrings of SciPy and scikit-learn")
    print_tree(_keep(store, tg.induce_topics(texts, depth=2, encoder=encoder), TOPICS, folder), lines=30)
    _heading("3. The terms of the same docstrings, mined and linked to them")
    terms = _keep(
        store, tg.induce_hypernyms(corpus=texts, max_terms=MINED_TERMS, encoder=encoder), TERMS, folder
    )
    for name in "regression", "filter", "distribution":
        kinds = sorted(child for child, parent in terms.pairs() if parent == name)
        click.echo(f"{name}: {', '.join(kinds)}")
    _heading("4. Which functions are about any kind of regression?")
    answer = store.result(QUESTION, {})
    click.echo(f"{QUESTION}\n")
    print_table(answer.columns, ([*row.values()] for row in answer.rows))


def _heading(text: str) -> None:
    click.secho(f"\n{text}\n", bold=True)


def _keep(store: "Store", taxonomy: "Taxonomy", name: str, folder: "Path | None") -> "Taxonomy":
    from dataclasses import replace

    marked = replace(taxonomy.provenance, params={**taxonomy.provenance.params, "demo": True})
    stored = store.save(replace(taxonomy, provenance=marked), name, replace=True, rescue=True)
    if folder:
        for extension in ("ttl", "html"):
            tg.export(stored, folder / f"{name}.{extension}", name=name, base=f"https://example.org/{name}/")
    return stored
