"""New names for the topics of a finished tree."""

from typing import Any

from taxograph.edit import log
from taxograph.edit.topics.keys import named_by_user
from taxograph.errors import InputError, SettingsError, plural
from taxograph.induce.naming.protocol import Namer, run_namer
from taxograph.induce.naming.stored import request_for, with_names
from taxograph.llm.model import LanguageModel, language_model
from taxograph.llm.names import LanguageModelNamer
from taxograph.model import Taxonomy
from taxograph.read.corpora.corpus import read_corpus


def name_topics(
    tree: Taxonomy,
    documents: Any = None,
    *,
    llm: str | LanguageModel | None = None,
    namer: Namer | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
) -> Taxonomy:
    """The tree with new names and descriptions, as one edit. Keys, IRIs and the user's own names stay.

    With `documents`, the tree's own corpus, the namer sees a sample of it and not only the stored excerpts.
    """
    if not tree.topics:
        raise InputError(
            "This is an is-a taxonomy, whose terms are your own; rename one with `taxograph edit`"
        )
    if llm is not None:
        namer = LanguageModelNamer(language_model(llm), namer)
    if namer is None:
        raise SettingsError("There is nothing to name the topics with; give --llm")
    fields = {"text_field": text_field, "id_field": id_field, "encoding": encoding}
    corpus = None if documents is None else read_corpus(documents, **fields)
    answers = run_namer(namer, request_for(tree, named_by_user(tree), corpus))
    # A name that is only the old one again, as after a failed request, keeps its source.
    names = {key: name for key, name in answers.items() if name.model or name.text != tree.topic[key].name}
    if not names:
        return tree
    return log.record_change(
        tree, with_names(tree, names), "name", f"Named {plural(len(names), 'topic')} anew"
    )
