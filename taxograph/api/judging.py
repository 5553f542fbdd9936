"""Judging a taxonomy as the papers did: blind sheets for people, and the Davies-Bouldin index."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from taxograph import progress
from taxograph.errors import InputError, SettingsError, some, warn
from taxograph.evaluate.judge.coverage import term_questions, topic_questions
from taxograph.evaluate.judge.figures import Judgement, judgement, settled
from taxograph.evaluate.judge.questions import COVERAGE, Question, Sampling, sample
from taxograph.evaluate.judge.sheet import sheet_rows
from taxograph.evaluate.judge.verdicts import Verdict, read_verdicts
from taxograph.model import Taxonomy
from taxograph.model.corpus import Corpus
from taxograph.model.graph import reachable
from taxograph.read.corpora.corpus import read_corpus
from taxograph.read.files.source import FilePath
from taxograph.read.tables.table import read_table
from taxograph.write.sheet import write_sheet


def judge_sample(
    taxonomies: Mapping[str, Taxonomy],
    path: FilePath,
    *,
    tasks: Iterable[str] = Sampling.tasks,
    size: int = Sampling.size,
    terms: int = Sampling.terms,
    parent_terms: int = Sampling.parent_terms,
    child_terms: int = Sampling.child_terms,
    levels: int = Sampling.levels,
    corpus: FilePath | Iterable[Any] | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    force: bool = False,
    reuse: FilePath | Iterable[FilePath] = (),
    seed: int = 0,
) -> int:
    """Writes a .csv, .tsv or .xlsx sheet that mixes the named taxonomies. Returns the rows left to judge.

    Verdicts that the sheets in `reuse` give on the same questions are filled in. The task "coverage" needs
    the `corpus` of a topic tree. Only `force` writes over a sheet that holds verdicts.
    """
    if not isinstance(taxonomies, Mapping):
        raise InputError("Give the taxonomies with their names, as in {'mine': tree}")
    chosen = (tasks,) if isinstance(tasks, str) else tuple(tasks)
    sampling = Sampling(
        tasks=chosen,
        size=size,
        terms=terms,
        parent_terms=parent_terms,
        child_terms=child_terms,
        levels=levels,
        seed=seed,
    )
    if not force:
        _spare_verdicts(path)
    fields = {"text_field": text_field, "id_field": id_field, "encoding": encoding}
    documents = None if corpus is None else read_corpus(corpus, **fields)
    earlier = settled(_read([reuse] if isinstance(reuse, str | os.PathLike) else reuse))
    samples = {
        name: sample(taxonomy, sampling, _coverage(taxonomy, sampling, documents))
        for name, taxonomy in taxonomies.items()
    }
    silent = [name for name, questions in samples.items() if not questions]
    if len(silent) == len(samples):
        raise InputError(
            f"There is nothing to ask about {some(silent)} for {some(chosen)}; edges from the root are "
            "left out, so give a deeper taxonomy, or other tasks"
        )
    if silent:
        warn(f"There is nothing to ask about {some(silent)} for {some(chosen)}")
    write_sheet(path, sheet_rows(samples, earlier, seed))
    asked = {question.digest for questions in samples.values() for question in questions}
    if reused := len(asked & earlier.keys()):
        progress.note(f"{reused:,} verdicts were filled in from earlier sheets")
    return len(asked) - reused


def _coverage(taxonomy: Taxonomy, sampling: Sampling, corpus: Corpus | None) -> Iterable[Question]:
    if COVERAGE not in sampling.tasks:
        return ()
    if not taxonomy.topics:
        return term_questions(taxonomy, sampling)
    if corpus is None:
        raise SettingsError("Name coverage shows random documents, which no tree stores; give --corpus")
    return topic_questions(taxonomy, sampling, corpus)


def _spare_verdicts(path: FilePath) -> None:
    """Only a sheet that nobody has begun may be written over."""
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return
    try:
        begun = any(verdict.answer is not None for verdict in _read([path]))
    except InputError:
        begun = True
    if begun:
        raise InputError(
            f"{path} exists and is not a blank sheet; write to another file and --reuse this one, "
            "or give --force to lose what it holds"
        )


def _read(sheets: Iterable[FilePath], encoding: str | None = None) -> list[Verdict]:
    verdicts = []
    for sheet in sheets:
        records = read_table(sheet, encoding=encoding).records("key")
        verdicts += read_verdicts(os.fspath(sheet), records)
    return verdicts


def judge_score(*sheets: FilePath, encoding: str | None = None) -> Judgement:
    """Each taxonomy's precision in each task, and each two judges' agreement."""
    verdicts = _read(sheets, encoding)
    if all(verdict.answer is None for verdict in verdicts):
        raise InputError(f"No verdict is given in {some(map(str, sheets))}; fill in the column 'verdict'")
    return judgement(verdicts)


class Split(NamedTuple):
    topic: str
    children: int
    davies_bouldin: (
        float | None
    )  # In vectors that all taxonomies share. None if under two children have terms.
    as_induced: float | None  # In the vectors that made the split. Only an unedited TaxoGen tree has it.


def judge_splits(
    taxonomy: Taxonomy, *, word_vectors: FilePath | None = None, encoder: str | None = None
) -> list[Split]:
    """The Davies-Bouldin index of each topic's children, each with the terms at and below it."""
    from taxograph.vectors.geometry import davies_bouldin

    if not taxonomy.topics:
        raise InputError("Only a topic tree has splits; evaluate an is-a taxonomy against a gold one")
    vectors = _term_vectors([term.name for term in taxonomy.terms], word_vectors, encoder)
    row = {term.id: at for at, term in enumerate(taxonomy.terms) if vectors[at].any()}
    homed = {
        key: [row[m.term] for m in members if m.rank == 1 and m.term in row]
        for key, members in taxonomy.topic_terms.items()
    }
    induced, splits = _as_induced(taxonomy), []
    for key, children in taxonomy.subtopics.items():
        below = (reachable(taxonomy.subtopics, child) for child in children)
        groups = [vectors[rows] for keys in below if (rows := sorted(at for k in keys for at in homed[k]))]
        index = davies_bouldin(groups) if len(groups) > 1 else None
        splits.append(Split(key, len(children), index, induced.get(key)))
    return splits


def _term_vectors(names: list[str], word_vectors: FilePath | None, encoder: str | None) -> Any:
    if word_vectors is not None:
        from taxograph.vectors.word2vec import read_word2vec

        return read_word2vec(word_vectors).for_terms(names)
    from taxograph.vectors.encoder import DEFAULT_ENCODER, load_encoder

    return load_encoder(encoder or DEFAULT_ENCODER).encode(names)


def _as_induced(taxonomy: Taxonomy) -> dict[str, float]:
    from taxograph.induce.topics.taxogen.routing import ARTIFACT, load_router

    if ARTIFACT not in taxonomy.artifacts or taxonomy.edits:
        return {}
    indices = load_router(taxonomy.artifacts).davies_bouldin
    return {key: float(indices[taxonomy.topic[key].cells[0]]) for key in taxonomy.subtopics}
