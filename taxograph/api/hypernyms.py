"""Is-a taxonomies: from a term list, a corpus or both."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from taxograph import parallel, progress
from taxograph.api.files import read_taxonomy, with_sources
from taxograph.api.headings import add_headings
from taxograph.errors import SettingsError
from taxograph.induce.hypernyms import induction, zafar
from taxograph.induce.hypernyms.concepts import Concepts, assemble, check_language, gather
from taxograph.induce.hypernyms.corpus_vectors import corpus_vectors
from taxograph.induce.hypernyms.guidance import Guidance
from taxograph.induce.hypernyms.headings.invention import HeadingSettings
from taxograph.induce.hypernyms.mined import with_details, with_mined_edges
from taxograph.induce.hypernyms.protocol import ParentScorer
from taxograph.induce.hypernyms.ranker.scorer import Ranker
from taxograph.induce.hypernyms.settings import HypernymSettings
from taxograph.induce.hypernyms.statements import Statements, find_statements
from taxograph.induce.naming.protocol import Namer
from taxograph.llm.model import LanguageModel, language_model
from taxograph.llm.names import group_namer
from taxograph.llm.parents import parent_scorer
from taxograph.model import Corpus, Provenance, Taxonomy, fold, tidy
from taxograph.read.corpora.corpus import read_corpus
from taxograph.read.terms import ListedTerm, read_term_table, read_terms
from taxograph.terms.extraction import MinedTerm, extract_terms
from taxograph.terms.identification import corpus_language, term_list_language
from taxograph.terms.languages import UNKNOWN, primary
from taxograph.terms.tagging import tag_corpus
from taxograph.vectors.encoder import TextEncoder, default_encoder, load_encoder
from taxograph.vectors.protocol import Encoder
from taxograph.vectors.table import Vectors
from taxograph.vectors.word2vec import read_word2vec
from taxograph.write.redaction import redacted

Source = str | os.PathLike[str] | Iterable[str]
Known = Taxonomy | str | os.PathLike[str] | Iterable[tuple[str, str]]
LANGUAGE_SAMPLE = 500  # Documents.


def induce_hypernyms(
    terms: Source | None = None,
    *,
    root: str | None = None,
    method: str = "ranker",
    corpus: Source | None = None,
    language: str | None = None,
    known: Known | None = None,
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
    `known` edges, as (child, parent) pairs, a file or a taxonomy, are kept and guide the others.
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
    root, llm = None if root is None else tidy(root), None if llm is None else language_model(llm)
    scorer = parent_scorer(scorer, llm)
    _check(settings, root, listed=terms is not None, with_corpus=corpus is not None)
    _check_method(
        method, scorer=scorer, known=known, headings=headings is not None or invent_headings or namer
    )
    given = () if headings is None else read_terms(headings, encoding=encoding)
    rows = None if terms is None else read_term_table(terms, column=column, encoding=encoding)
    read = partial(read_corpus, text_field=text_field, id_field=id_field, encoding=encoding)
    documents = None if corpus is None else read(corpus)
    language = _language(language, rows, documents)
    # Loaded now, so that a missing model is reported before a corpus is read.
    ranker = Ranker(encoder, language, jobs, keep_vectors=True) if method == "ranker" else None
    encodes = kind == "encoder" and method not in ("ranker", "strings")
    model = load_encoder(encoder or default_encoder(language)) if encodes else None
    table = read_word2vec(vectors) if vectors is not None and kind == "file" else None
    found = _gather(rows, _read_known(known, encoding), documents, root, language, settings, jobs, scheduler)
    concepts, guidance, mined, statements = found
    if ranker:
        proposal = induction.propose(concepts, ranker, scorer, statements, guidance, settings.cut_off)
    else:
        proposal = zafar.propose(
            method, concepts, partial(_embed, concepts, model, table, documents, seed, jobs)
        )
    params = {
        "root": root,
        "invent_headings": invent_headings,
        "corpus": bool(documents),
        "mined": bool(mined),
    }
    provenance = _provenance(settings, concepts, encoder, params)
    taxonomy = assemble(concepts, proposal, provenance, guidance.definitions, attach_all=attach_all)
    taxonomy = with_details(taxonomy, mined) if mined else taxonomy
    if ranker:
        wanted = HeadingSettings(
            invent=invent_headings,
            given=given,
            keep_edges=min_score is not None,
            root_listed=root is not None and any(fold(row.name) == fold(root) for row in rows or ()),
            attach_all=attach_all,
            seed=seed,
        )
        namer = group_namer(namer, llm)
        if mined:
            taxonomy, wanted = with_mined_edges(taxonomy, wanted, has_namer=namer is not None)
        taxonomy = add_headings(taxonomy, wanted, concepts, ranker, namer=namer)
    taxonomy = with_sources(taxonomy, terms, corpus, known, headings, vectors)
    if documents is None:
        return taxonomy
    taxonomy = taxonomy if excerpts else redacted(taxonomy, excerpts=False)
    with parallel.running(jobs, scheduler) as runner:
        return replace(taxonomy, mentions=tuple(tag_corpus(taxonomy, documents, runner)))


def _language(given: str | None, rows: list[ListedTerm] | None, documents: Corpus | None) -> str:
    if given is not None:
        check_language(primary(given))
        return primary(given)
    if rows is not None:
        found = term_list_language([row.name for row in rows])
    else:
        found = corpus_language([record.text for record in islice(documents or (), LANGUAGE_SAMPLE)])
    if found in ("en", UNKNOWN):
        return "en"
    progress.note(
        f"The terms are read as language {found!r}, where fewer parents are found; --language changes that"
    )
    return found


def _read_known(known: Known | None, encoding: str | None) -> Guidance:
    if isinstance(known, str | os.PathLike):
        known = read_taxonomy(known, encoding=encoding)
    return (
        Guidance.of(known)
        if isinstance(known, Taxonomy)
        else Guidance.of_pairs(() if known is None else known)
    )


def _gather(
    rows: list[ListedTerm] | None,
    known: Guidance,
    documents: Corpus | None,
    root: str | None,
    language: str,
    settings: HypernymSettings,
    jobs: int | None,
    scheduler: Any,
) -> tuple[Concepts, Guidance, Sequence[MinedTerm], Statements]:
    """The terms, listed or mined, with what the user and the corpus say of them."""
    ranks = settings.method == "ranker"
    with parallel.running(jobs, scheduler) as runner:
        mined = (
            extract_terms(documents, language, settings.max_terms, runner)
            if documents and rows is None
            else []
        )
        rows = rows or [ListedTerm(term.name, term.definition) for term in mined]
        guidance = Guidance.of_rows(rows, with_parents=ranks) | known
        names = [row.name for row in rows]
        with progress.stage("terms"):
            concepts = gather(names + guidance.unlisted(names), root, language)
        statements = find_statements(documents, concepts, mined, runner) if documents and ranks else {}
    return concepts, guidance, mined, statements


def _embed(
    concepts: Concepts,
    model: TextEncoder | None,
    table: Vectors | None,
    documents: Corpus | None,
    seed: int,
    jobs: int | None,
) -> np.ndarray:
    if model:
        return model.encode([phrase.text for phrase in concepts.phrases], jobs=jobs)
    return table.for_terms(concepts.names) if table else corpus_vectors(documents or (), concepts, seed)


def _provenance(
    settings: HypernymSettings, concepts: Concepts, encoder: object, params: dict[str, Any]
) -> Provenance:
    name = (
        Path(encoder).name if isinstance(encoder, str | os.PathLike) else encoder and type(encoder).__name__
    )
    digest = hashlib.sha256("\n".join(concepts.names).encode()).hexdigest()[:16]
    params = asdict(settings) | params | {"encoder": name}
    return Provenance(method=settings.method, params=params, corpus=digest, language=concepts.language)


def _check_method(method: str, *, scorer: object, known: object, headings: object) -> None:
    if method == "ranker":
        return
    if scorer is not None:
        raise SettingsError(f"--method {method} takes no scorer or --llm; give --method ranker")
    if known is not None:
        raise SettingsError(f"--method {method} takes no --known edges; give --method ranker")
    if headings:
        raise SettingsError(f"--method {method} makes no headings; give --method ranker")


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
