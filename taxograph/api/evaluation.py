"""Reads what a stored taxonomy is to be scored against, and has it scored."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from taxograph import progress
from taxograph.api.files import read_taxonomy
from taxograph.errors import InputError, NotFoundError, SettingsError, did_you_mean, plural, some
from taxograph.evaluate.comparison import comparing
from taxograph.evaluate.gold import METRICS, GoldScores, score_edges, score_groupings
from taxograph.evaluate.labels import LabelScores, score_labels
from taxograph.model import ROOT_KEY, Corpus, Document, Taxonomy
from taxograph.model.graph import adjacency
from taxograph.store import graphs
from taxograph.store.engine import Engine


def against_gold(
    engine: Engine,
    name: str,
    gold: Taxonomy | str | os.PathLike[str],
    *,
    root: str | None = None,
    case_sensitive: bool = False,
    errors: bool = False,
    metrics: str | Iterable[str] | None = None,
) -> GoldScores:
    wanted = _metrics(metrics)
    graphs.find(engine, name)
    source = _gold(engine, gold, root)

    def score() -> GoldScores:
        side = graphs.take_in(engine, source) if isinstance(source, str) else source
        with comparing(engine, graphs.take_in(engine, name), side, case_sensitive=case_sensitive) as both:
            if "topics" in (both.system.kind, both.gold.kind):
                return score_groupings(both)
            return score_edges(both, root=root, errors=errors, metrics=wanted)

    return graphs.retrying(score)


def _metrics(given: str | Iterable[str] | None) -> list[str]:
    names = METRICS if given is None else given.split(",") if isinstance(given, str) else given
    wanted = [name.strip().lower().replace("-", "_") for name in names]
    if unknown := [name for name in wanted if name not in METRICS]:
        raise SettingsError(f"There is no metric {some(unknown)}; give --metrics from {some(METRICS)}")
    return wanted


def _gold(engine: Engine, gold: Taxonomy | str | os.PathLike[str], root: str | None) -> Taxonomy | str:
    """A stored name wins over a file's."""
    stored = engine.headers()
    if isinstance(gold, Taxonomy) or (isinstance(gold, str) and gold in stored):
        return gold
    if gold != "-" and not Path(gold).exists():
        hint = did_you_mean(str(gold), stored) or " Give one of the two."
        raise NotFoundError(f"The gold {str(gold)!r} is neither a stored taxonomy nor a file.{hint}")
    return read_taxonomy(gold, root=root)


def against_labels(
    engine: Engine,
    name: str,
    labels: Any,
    *,
    label_field: str,
    text_field: str | None,
    id_field: str | None,
    encoding: str | None,
) -> LabelScores:
    from taxograph.read.corpora.corpus import read_corpus

    if graphs.find(engine, name).kind != "topics":
        raise InputError(f"{name!r} is an is-a taxonomy and has no documents; evaluate it with --gold")
    corpus = read_corpus(
        labels, label_field=label_field, text_field=text_field, id_field=id_field, encoding=encoding
    )

    def score() -> LabelScores:
        header = graphs.find(engine, name)
        tree = graphs.load(engine, header, artifacts=False)
        with graphs.unchanged(engine, header):
            if (paths := _stored_labels(tree, corpus)) is not None:
                return score_labels(engine, header, tree, paths)
        placed = _placed(graphs.load(engine, header, documents=False), corpus)
        with graphs.scratch(engine, placed) as copy:
            return score_labels(engine, copy, placed, [record.labels for record in corpus])

    return graphs.retrying(score)


def _stored_labels(tree: Taxonomy, corpus: Corpus) -> list[tuple[str, ...]] | None:
    """The categories of the tree's own documents, or None if this corpus holds other ones."""
    from taxograph.induce.topics.tree import excerpt

    waiting = adjacency((document.name, n) for n, document in reversed(list(enumerate(tree.documents))))
    paths: list[tuple[str, ...]] = [()] * len(tree.documents)
    found = others = 0
    for record in corpus:
        if not waiting.get(record.id):
            others += 1
            continue
        number = waiting[record.id].pop()
        # Ids may be mere line numbers, which any other file has too.
        if tree.documents[number].excerpt not in (None, excerpt(record.text)):
            return None
        paths[number] = record.labels
        found += 1
    if found and others:
        progress.note(f"Left out {plural(others, 'document')} of the corpus that the tree does not hold.")
    return paths if found else None


def _placed(tree: Taxonomy, corpus: Corpus) -> Taxonomy:
    from taxograph.api.topics import assign

    progress.note("These are not the tree's own documents, so they are assigned first.")
    documents = tuple(
        Document(each.id, each.path[-1] if each.path else ROOT_KEY, 0.0) for each in assign(tree, corpus)
    )
    return Taxonomy(topics=tree.topics, documents=documents)
