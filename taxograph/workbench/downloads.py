"""The files that the page downloads."""

import tempfile
from pathlib import Path

from taxograph.api.exporting import export_stored
from taxograph.errors import InputError
from taxograph.model import Taxonomy
from taxograph.read.corpora.corpus import read_corpus
from taxograph.workbench.session import Session
from taxograph.workbench.texts import Texts
from taxograph.write.formats import FORMATS

DOCUMENT_FORMATS = ("documents.xlsx", "documents.csv")  # The user's own rows, with their topics.


def exported(session: Session, name: str, format: str, base: str | None) -> tuple[bytes, list[str]]:
    """The file's content, and the warnings that writing it gave."""
    if format not in (*FORMATS, *DOCUMENT_FORMATS):
        raise InputError(f"The format is one of {', '.join(FORMATS)}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"export.{format}")
        with session.jobs.turn() as warnings, session.own_store() as store:
            if format in FORMATS:
                export_stored(store, name, path, base=base)
            else:
                _write_documents(store.load(name), session.texts.get(name), path)
        return path.read_bytes(), warnings


def _write_documents(tree: Taxonomy, texts: Texts | None, path: Path) -> None:
    from taxograph.api.tables import tabulate_topics
    from taxograph.api.topics import assign

    if texts is None:
        raise InputError("That needs the documents; attach them first")
    corpus = read_corpus(texts.corpus, **texts.fields)
    tabulate_topics(tree, corpus, assign(tree, corpus), output=path)
