"""Is-a taxonomies: from a term list, a corpus or both."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from taxograph import parallel, progress
from taxograph.api.headings import add_headings
from taxograph.errors import SettingsError
from taxograph.induce.hypernyms import induction, zafar
from taxograph.induce.hypernyms.concepts import assemble, check_language, gather
from taxograph.induce.hypernyms.corpus_vectors import corpus_vectors
from taxograph.induce.hypernyms.headings.invention import HeadingSettings
from taxograph.induce.hypernyms.mined import with_details, without_guesses
from taxograph.induce.hypernyms.protocol import ParentScorer
from taxograph.induce.hypernyms.ranker.scorer import Ranker
from taxograph.induce.hypernyms.settings import HypernymSettings
from taxograph.induce.hypernyms.statements import find_statements
from taxograph.induce.naming.protocol import Namer
from taxograph.llm.model import LanguageModel, language_model
from taxograph.llm.names import group_namer
from taxograph.llm.parents import parent_scorer
from taxograph.model import Provenance, Taxonomy, tidy
from taxograph.read.corpora.corpus import read_corpus
from taxograph.read.terms import read_terms
from taxograph.terms.extraction import extract_terms
from taxograph.terms.languages import primary
from taxograph.terms.tagging import tag_corpus
from taxograph.vectors.encoder import DEFAULT_ENCODER, load_encoder
from taxograph.vectors.protocol import Encoder
from taxograph.vectors.word2vec import read_word2vec
from taxograph.write.redaction import redacted

Source = str | os.PathLike[str] | Iterable[str]


def induce_hypernyms(
    terms: Source | None = None,
    *,
    root: str | None = None,
    method: str = "ranker",
    corpus: Source | None = None,
    language: str = "en",
    attach_all: bool = False,
    min_score: float | None = None,
    headings: Source | None = None,
    invent_headings: bool | None = None,
    vectors: str | os.PathLike[str] | None = None,
    encoder: str | Encoder | None = None,
    scorer: ParentScorer | None = None,
    namer: Namer | None = None,
    llm: str | LanguageModel | None = None,
    max_terms: int = 2000,
    excerpts: bool = True,
    column: str | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Taxonomy:
    """An is-a taxonomy over `terms`, a path or strings; without them, over terms mined from `corpus`.

    Without a `root` the result is a forest. `vectors`, for Zafar's method, is a word2vec file or "corpus".
    Terms without a parent go under your own `headings`, then under invented ones: where the list needs
    them, unless `invent_headings` says always or never.
    """
    kind = "encoder" if vectors is None else "corpus" if vectors == "corpus" else "file"
    settings = HypernymSettings(
        method=method,
        attach_all=attach_all,
        min_score=min_score,
        vectors=kind,
        max_terms=max_terms,
        seed=seed,
    )
    check_language(language := primary(language))
    root = None if root is None else tidy(root)
    _check(settings, root, listed=terms is not None, with_corpus=corpus is not None)
    llm = None if llm is None else language_model(llm)
    scorer = parent_scorer(scorer, llm)
    if scorer is not None and method != "ranker":
        raise SettingsError(f"--method {method} takes no scorer or --llm; give --method ranker")
    if method != "ranker" and (headings is not None or invent_headings or namer):
        raise SettingsError(f"--method {method} makes no headings; give --method ranker")
    given = () if headings is None else read_terms(headings, encoding=encoding)
    names = None if terms is None else read_terms(terms, column=column, encoding=encoding)
    documents = (
        None
        if corpus is None
        else read_corpus(corpus, text_field=text_field, id_field=id_field, encoding=encoding)
    )
    # Loaded now, so that a missing model is reported before a corpus is read.
    model = load_encoder(encoder or DEFAULT_ENCODER) if kind == "encoder" and method != "strings" else None
    table = read_word2vec(vectors) if vectors is not None and kind == "file" else None
    with parallel.running(jobs, scheduler) as runner:
        mined = extract_terms(documents, language, max_terms, runner) if documents and names is None else []
        with progress.stage("terms"):
            concepts = gather([term.name for term in mined] if names is None else names, root, language)
        statements = (
            find_statements(documents, concepts, mined, runner) if documents and method == "ranker" else {}
        )

    def embed() -> np.ndarray:
        if model:
            return model.encode([phrase.text for phrase in concepts.phrases], jobs=jobs)
        return table.for_terms(concepts.names) if table else corpus_vectors(documents or (), concepts, seed)

    if model and method == "ranker":
        proposal = induction.propose(concepts, Ranker(model, jobs), scorer, statements, settings.cut_off)
    else:
        proposal = zafar.propose(method, concepts, embed)
    params = asdict(settings) | {
        "root": root,
        "invent_headings": invent_headings,
        "encoder": encoder and (Path(encoder).name if isinstance(encoder, str) else type(encoder).__name__),
        "corpus": bool(documents),
        "mined": bool(mined),
    }
    digest = hashlib.sha256("\n".join(concepts.names).encode()).hexdigest()[:16]
    provenance = Provenance(method=method, params=params, corpus=digest, language=language)
    taxonomy = with_details(assemble(concepts, proposal, provenance, attach_all=attach_all), mined)
    if mined and settings.cut_off is None:
        taxonomy = without_guesses(taxonomy)
    if model and method == "ranker":
        wanted = HeadingSettings(
            invent=True if mined and invent_headings is None else invent_headings,
            given=given,
            keep_edges=bool(mined) or min_score is not None,
            attach_all=attach_all,
            seed=seed,
        )
        taxonomy = add_headings(
            taxonomy, wanted, encoder=model, is_default=not encoder, namer=group_namer(namer, llm), jobs=jobs
        )
    if documents is None:
        return taxonomy
    taxonomy = taxonomy if excerpts else redacted(taxonomy, excerpts=False)
    with parallel.running(jobs, scheduler) as runner:
        return replace(taxonomy, mentions=tuple(tag_corpus(taxonomy, documents, runner)))


def _check(settings: HypernymSettings, root: str | None, *, listed: bool, with_corpus: bool) -> None:
    if not (listed or with_corpus):
        raise SettingsError("There is nothing to work on; give a term list, or --corpus to mine terms from")
    if root == "":
        raise SettingsError("The root is blank; name it, or leave --root out to get a forest")
    if settings.attach_all and root is None:
        raise SettingsError("--attach-all needs a root to attach the terms to; give --root")
    if settings.vectors == "corpus" and not with_corpus:
        raise SettingsError("--vectors corpus needs text to train on; give --corpus")
    if listed and with_corpus and settings.method != "ranker" and settings.vectors != "corpus":
        raise SettingsError(
            f"--method {settings.method} would not read the corpus; "
            "give --method ranker, or --method zafar --vectors corpus"
        )
