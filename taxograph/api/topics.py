"""Topic trees: inducing one, sending documents down it, and splitting a topic."""

import inspect
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

from taxograph import parallel
from taxograph.api.files import with_sources
from taxograph.errors import InputError, SettingsError, did_you_mean
from taxograph.induce.naming.protocol import Namer
from taxograph.induce.topics.adaptive.encoding import NO_ENCODER, EncoderSource
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.stage import encoder_of, stages_of
from taxograph.induce.topics.assign import Assignment, assignments
from taxograph.induce.topics.embeddings import GivenEmbeddings
from taxograph.induce.topics.router import Router
from taxograph.induce.topics.taxogen.settings import TaxogenOptions
from taxograph.llm.model import LanguageModel
from taxograph.llm.names import group_namer
from taxograph.model import Corpus, Taxonomy
from taxograph.read.corpora.corpus import read_corpus
from taxograph.vectors.protocol import Encoder

METHODS = ("adaptive", "taxogen")

EncoderChoice = str | os.PathLike[str] | Encoder | None


def induce_topics(
    documents: Any,
    *,
    method: str | None = None,
    levels: Sequence[int] | int | None = None,
    depth: int | None = None,
    under: Taxonomy | None = None,
    language: str | None = None,
    encoder: EncoderChoice = None,
    embeddings: Any = None,
    namer: Namer | None = None,
    llm: str | LanguageModel | None = None,
    excerpts: bool = True,
    seed: int = 0,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    **options: Unpack[TaxogenOptions],
) -> Taxonomy:
    """A topic tree from a path, or from any iterable of strings or records.

    `levels` is the total number of topics at each level; without it the data choose the widths, and
    without `depth` the number of levels too. With `under`, both count the new levels below that taxonomy.
    `encoder="none"` works from counts alone, and `embeddings` are your own vectors, a row a document.
    Without `excerpts`, no document's text is kept. `preset` and TaxoGen's other options imply its method.
    """
    _check_keywords(options)
    taxogen: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    method = method or ("taxogen" if taxogen else "adaptive")
    _check_method(
        method,
        taxogen,
        {"levels": levels, "under": under, "namer": namer, "llm": llm, "embeddings": embeddings},
    )
    namer = group_namer(namer, llm)
    common: dict[str, Any] = {"depth": depth, "language": language, "seed": seed}
    corpus = read_corpus(documents, text_field=text_field, id_field=id_field, encoding=encoding)
    if method == "taxogen":
        from taxograph.api.taxogen import finished, induce_taxogen, taxogen_settings

        chosen = taxogen_settings(**common, **taxogen, encoder=_name_or_object(encoder))
        with parallel.running(jobs, scheduler) as runner:
            tree = induce_taxogen(corpus, chosen, runner, jobs)
            tree = finished(tree, corpus, runner, jobs, excerpts=excerpts)
        return with_sources(with_fields(tree, text_field, id_field), documents)

    from taxograph.induce.topics.adaptive.build import induce_adaptive

    totals = None if levels is None else (levels,) if isinstance(levels, int) else tuple(levels)
    source = encoder_source(encoder, embeddings, corpus)
    settings = AdaptiveSettings(levels=totals, encoder=source, namer=namer, excerpts=excerpts, **common)
    with parallel.running(jobs, scheduler) as runner:
        tree = induce_adaptive(corpus, settings, runner, under, jobs)
    return with_sources(with_fields(tree, text_field, id_field), documents)


def _name_or_object(encoder: EncoderChoice) -> str | Encoder | None:
    return os.fspath(encoder) if isinstance(encoder, os.PathLike) else encoder


def encoder_source(
    encoder: EncoderChoice, embeddings: Any = None, corpus: Corpus | None = None
) -> EncoderSource:
    if embeddings is None or corpus is None:
        return EncoderSource.of(_name_or_object(encoder))
    if encoder is not None:
        raise SettingsError("Give encoder or embeddings, not both")
    return EncoderSource(model=GivenEmbeddings(corpus, embeddings))


def with_fields(tree: Taxonomy, text_field: str | None, id_field: str | None) -> Taxonomy:
    """The tree remembers them for later files."""
    given = {name: value for name, value in (("text_field", text_field), ("id_field", id_field)) if value}
    return replace(tree, provenance=replace(tree.provenance, params={**tree.provenance.params, **given}))


def corpus_for(
    tree: Taxonomy,
    documents: Any,
    *,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """`read_corpus`, but a file is read by the fields that the tree was made with, where it has them."""
    text, name = (tree.provenance.params.get(field) for field in ("text_field", "id_field"))
    tries = dict.fromkeys([(text_field or text, id_field or name), (text_field or text, id_field)])
    if isinstance(documents, str | os.PathLike) and os.path.isfile(documents):  # noqa: PTH113 (long names)
        for fields in [each for each in tries if each != (text_field, id_field)]:
            with suppress(InputError):
                return read_corpus(documents, text_field=fields[0], id_field=fields[1], encoding=encoding)
    return read_corpus(documents, text_field=text_field, id_field=id_field, encoding=encoding)


def settings_of(
    tree: Taxonomy, source: EncoderSource, namer: Namer | None, seed: int, parts: int | None = None
) -> AdaptiveSettings:
    """For more topics in a finished tree: its language and, unless another is given, its encoder."""
    if source == EncoderSource() and stages_of(tree.artifacts):
        source = EncoderSource(
            default=encoder.name if (encoder := encoder_of(tree.artifacts)) else NO_ENCODER
        )
    language = tree.provenance.language if tree.provenance.method == "adaptive" else None
    levels = (parts,) if parts else None
    return AdaptiveSettings(levels=levels, language=language, encoder=source, namer=namer, seed=seed)


def _check_keywords(given: Iterable[str]) -> None:
    known = {*inspect.signature(induce_topics).parameters, *TaxogenOptions.__annotations__} - {"options"}
    if unknown := [name for name in given if name not in known]:
        raise SettingsError(f"induce_topics has no keyword {unknown[0]!r}.{did_you_mean(unknown[0], known)}")


def _check_method(method: str, taxogen: dict[str, Any], adaptive: dict[str, Any]) -> None:
    if method not in METHODS:
        raise SettingsError(
            f"The method is adaptive or taxogen, not {method!r}.{did_you_mean(method, METHODS)}"
        )
    other = taxogen if method == "adaptive" else adaptive
    if given := [name for name, value in other.items() if value is not None]:
        raise SettingsError(
            f"The method {method} has no option {given[0]!r}; leave it out, or change the method"
        )
    if not isinstance(adaptive["under"], Taxonomy | None):
        raise SettingsError("under must be a Taxonomy; get one from store.load or read_taxonomy")


def assign(
    taxonomy: Taxonomy,
    documents: Any,
    *,
    encoder: EncoderChoice = None,
    embeddings: Any = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Iterator[Assignment]:
    """A path and a fit for each document, in order and as they are read. None depends on the others.

    `encoder` or `embeddings` is needed only if the tree was made with your own, or its model has moved.
    """
    corpus = corpus_for(taxonomy, documents, text_field=text_field, id_field=id_field, encoding=encoding)
    router = Router.of(taxonomy, jobs, encoder_source(encoder, embeddings, corpus))

    def stream() -> Iterator[Assignment]:
        with parallel.running(jobs, scheduler) as runner:
            yield from assignments(taxonomy, corpus, runner, router)

    return stream()


def split_topic(
    taxonomy: Taxonomy,
    key: str,
    corpus: Any,
    parts: int | None = None,
    *,
    encoder: EncoderChoice = None,
    embeddings: Any = None,
    namer: Namer | None = None,
    seed: int = 0,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
) -> Taxonomy:
    """The tree with named subtopics under one leaf. `corpus` is the one that the tree was induced from."""
    from taxograph.induce.topics.adaptive.splitting import split

    if parts is not None and parts < 2:
        raise SettingsError(f"parts is {parts}; a split needs at least 2")
    documents = corpus_for(taxonomy, corpus, text_field=text_field, id_field=id_field, encoding=encoding)
    settings = settings_of(taxonomy, encoder_source(encoder, embeddings, documents), namer, seed, parts)
    with parallel.running(jobs) as runner:
        return split(taxonomy, taxonomy.find_topic(key).key, documents, settings, runner, jobs)
