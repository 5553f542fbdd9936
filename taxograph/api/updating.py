"""A topic tree learns: from a new batch of documents, from examples, and from moved documents."""

import os
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import PurePath
from typing import Any, TypedDict

from taxograph import parallel, progress
from taxograph.api.topics import EncoderChoice, corpus_for, encoder_source, settings_of
from taxograph.edit import log, topics
from taxograph.edit.requests import apply_edits
from taxograph.errors import InputError, NameTakenError, SettingsError, did_you_mean, plural
from taxograph.induce.naming.protocol import Namer
from taxograph.induce.topics import teaching
from taxograph.induce.topics.documents import keeps_excerpts
from taxograph.induce.topics.router import Router
from taxograph.induce.topics.tree import excerpt
from taxograph.induce.topics.updating.batch import add_batch
from taxograph.induce.topics.updating.report import TopicUpdate, report_update
from taxograph.llm.model import LanguageModel
from taxograph.llm.names import group_namer
from taxograph.model import Taxonomy, tidy
from taxograph.read.corpora.corpus import read_corpus

LOGGED_EXAMPLES = 50  # As excerpts, so that another run can be taught the same.


class UpdateOptions(TypedDict, total=False):
    """The keywords of `update`."""

    batch: str | None
    encoder: EncoderChoice
    embeddings: Any
    namer: Namer | None
    llm: str | LanguageModel | None
    seed: int
    text_field: str | None
    id_field: str | None
    encoding: str | None
    jobs: int | None
    scheduler: Any


def update(
    taxonomy: Taxonomy,
    documents: Any,
    *,
    batch: str | None = None,
    encoder: EncoderChoice = None,
    embeddings: Any = None,
    namer: Namer | None = None,
    llm: str | LanguageModel | None = None,
    seed: int = 0,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
) -> TopicUpdate:
    """Adds documents as a named batch, and proposes topics for those that fit none. `undo` takes it back.

    The result holds the new `tree`, and the topics that are `new`, `grew` or `shrank`.
    """
    Router.of(taxonomy)
    batch = _batch_name(taxonomy, batch, documents)
    corpus = corpus_for(taxonomy, documents, text_field=text_field, id_field=id_field, encoding=encoding)
    settings = settings_of(
        taxonomy, encoder_source(encoder, embeddings, corpus), group_namer(namer, llm), seed
    )
    with parallel.running(jobs, scheduler) as runner:
        grown = topics.with_fresh_keys(add_batch(taxonomy, corpus, batch, settings, runner, jobs), taxonomy)
    added = plural(len(grown.documents) - len(taxonomy.documents), "document")
    proposed = plural(len(grown.topics) - len(taxonomy.topics), "topic")
    summary = f"Added {added} as {batch!r}, and proposed {proposed}"
    return report_update(taxonomy, log.record_change(taxonomy, grown, "update", summary, batch=batch), batch)


def update_stored(
    change: Callable[[Callable[[Taxonomy], Taxonomy]], Taxonomy], documents: Any, options: UpdateOptions
) -> TopicUpdate:
    """`change` may call twice, and a stream can be read only once; so the corpus is opened once."""
    if unknown := sorted(options.keys() - UpdateOptions.__annotations__.keys()):
        raise SettingsError(
            f"update has no keyword {unknown[0]!r}.{did_you_mean(unknown[0], UpdateOptions.__annotations__)}"
        )
    rest: dict[str, Any] = dict(options)
    fields = {key: rest.pop(key, None) for key in ("text_field", "id_field", "encoding")}
    batch, corpus, updates = rest.pop("batch", None), documents, []

    def edit(tree: Taxonomy) -> Taxonomy:
        nonlocal corpus
        corpus = corpus_for(tree, corpus, **fields)
        updates.append(update(tree, corpus, batch=_batch_name(tree, batch, documents), **rest))
        return updates[-1].tree

    change(edit)
    return updates[-1]


def _batch_name(taxonomy: Taxonomy, batch: str | None, documents: Any) -> str:
    """By default a file's stem, with a number if that is taken: an export may have one name every month."""
    taken = {document.batch for document in taxonomy.documents}
    if batch is None:
        is_file = isinstance(documents, str | os.PathLike) and documents != "-"
        stem = tidy(PurePath(os.fspath(documents).removesuffix(".gz")).stem) if is_file else ""
        names = (f"{stem or 'batch'}-{number}" if number > 1 or not stem else stem for number in count(1))
        return next(name for name in names if name not in taken)
    if not (batch := tidy(batch)):
        raise SettingsError("The name of the batch is empty; give --batch one, or leave it out")
    if batch in taken:
        raise NameTakenError(f"The tree has a batch called {batch!r} already; give --batch another name")
    return batch


def teach(
    taxonomy: Taxonomy,
    topic: str,
    examples: str | Iterable[str] = (),
    *,
    description: str | None = None,
    encoder: EncoderChoice = None,
) -> Taxonomy:
    """From now on, documents like these texts, or like the description, go to the topic."""
    router, node = Router.of(taxonomy, None, encoder_source(encoder)), taxonomy.find_topic(topic)
    texts = [record.text for record in read_corpus(listed)] if (listed := _listed(examples)) else []
    if not (texts or description):
        raise SettingsError("Give examples or a description to teach the topic with")
    changed = teaching.taught(taxonomy, router, node.key, texts, description)
    means = [plural(len(texts), "example")] * bool(texts) + ["its description"] * bool(description)
    fields = {"examples": _logged(taxonomy, texts)} | ({"description": description} if description else {})
    took = plural(changed.topic[node.key].size - node.size, "stored document")
    summary = f"Taught {node.name!r} with {' and '.join(means)}; it took {took} from other topics"
    return log.record_change(taxonomy, changed, "teach", summary, node=node, **fields)


def add_topic(
    taxonomy: Taxonomy, name: str, parent: str | None, examples: list[str], description: str | None
) -> Taxonomy:
    """Adds, describes and teaches a topic, as one step of the log."""
    if not taxonomy.topics:
        raise InputError("Examples and descriptions are for topics; give a term its text with `edit define`")
    tree = apply_edits(taxonomy, [{"action": "add", "node": name, "parent": parent}])
    key = tree.edits[-1]["made"][0]["key"]
    if description:
        tree = apply_edits(tree, [{"action": "define", "node": key, "definition": description}])
    return log.as_one_step(teach(tree, key, examples, description=description), len(taxonomy.edits))


def move_documents(
    taxonomy: Taxonomy,
    ids: str | Iterable[str],
    topic: str,
    *,
    batch: str | None = None,
    corpus: Any = None,
    encoder: EncoderChoice = None,
) -> Taxonomy:
    """Puts stored documents in a topic, and similar ones will follow them.

    `corpus` holds their texts, which a large tree needs: it has vectors for a sample only.
    """
    router, node = Router.of(taxonomy, None, encoder_source(encoder)), taxonomy.find_topic(topic)
    if not (rows := teaching.find_documents(taxonomy, list(map(str, _listed(ids))), batch)):
        raise InputError("No document was named; give the ids of those to move")
    texts = teaching.texts_of(taxonomy, rows, None if corpus is None else corpus_for(taxonomy, corpus))
    documents = [taxonomy.documents[row] for row in rows]
    examples = _logged(taxonomy, filter(None, (texts.get(r, taxonomy.documents[r].excerpt) for r in rows)))
    changed = teaching.moved(taxonomy, router, node.key, rows, texts)
    if similar := teaching.followers(changed, node.key):
        progress.note(f"`assign` would send {plural(similar, 'more stored document')} there; none was moved.")
    return log.record_change(
        taxonomy,
        changed,
        "teach",
        f"Moved {plural(len(rows), 'document')} to {node.name!r}",
        node=node,
        examples=examples,
        digests=[document.digest for document in documents if document.digest],
    )


def _listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _logged(taxonomy: Taxonomy, texts: Iterable[str]) -> list[str]:
    return list(map(excerpt, list(texts)[:LOGGED_EXAMPLES])) if keeps_excerpts(taxonomy) else []
