"""Gives a stored topic tree its documents again, from an upload. Their digests tell which columns to read."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from taxograph.errors import InputError
from taxograph.model import Record, text_digest
from taxograph.read.corpora.corpus import read_corpus
from taxograph.workbench import creating
from taxograph.workbench.session import Session
from taxograph.workbench.texts import Texts

COMPARED = 200  # Rows; enough to tell the columns apart.


def attach(session: Session, name: str, path: Path) -> int:
    """Returns how many of the tree's documents the file holds."""
    with session.own_store() as store:
        documents = store.load(name, artifacts=False).documents
    digests, names = {each.digest for each in documents}, {each.name for each in documents}
    shown = creating.preview(path)
    headings = [cell for cell in shown["rows"][0] if cell] if shown.get("headings") else []

    def count(is_stored: Callable[[Record], bool], **fields: str | None) -> int:
        try:
            return sum(map(is_stored, islice(read_corpus(path, **fields), COMPARED)))
        except InputError:  # Such as a column with no text, or with an id twice.
            return 0

    # Trees of the first release have no digests, so there the likeliest column wins the tie.
    likeliest = shown["rows"][0][shown["column"]] if headings else None
    text = max(
        [likeliest, *headings], key=lambda h: count(lambda r: text_digest(r.text) in digests, text_field=h)
    )
    id = max([None, *headings], key=lambda h: count(lambda r: r.id in names, text_field=text, id_field=h))
    texts = Texts(path, text_field=text, id_field=id)
    if not (found := sum(texts.get(each.name, each.digest) is not None for each in documents)):
        raise InputError(
            f"{path.name} holds none of this tree's documents; choose the file that it was made from"
        )
    session.texts[name] = texts
    return found
