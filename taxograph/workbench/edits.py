"""Hands the page's edits to the store's editor, which has all the rules."""

from collections.abc import Mapping
from typing import Any

from taxograph.api.editing import Editor, Entry
from taxograph.edit.protocol import NODE_FIELDS
from taxograph.errors import ConflictError, InputError
from taxograph.workbench.session import Session, View, revision_of
from taxograph.workbench.terms import TermView
from taxograph.workbench.texts import Texts

Request = Mapping[str, Any]


def apply(session: Session, name: str, revision: str, requests: list[Request]) -> str:
    """Makes the edits as one step, if the taxonomy is still at `revision`. Returns what was done."""
    if len(requests) == 1 and (edit := _SLOW_EDITS.get(str(requests[0].get("action")))):
        with session.own_store() as store:
            entries = edit(store.edit(name, revision=_parsed(revision)), requests[0], session.texts.get(name))
    else:
        with session.view(name) as view, session.store() as store:
            if revision != revision_of(view.reader.header):  # The store checks again, inside its write.
                raise ConflictError("The taxonomy was changed elsewhere")
            translated = [_translated(view, request) for request in requests]
            entries = store.edit(name, revision=_parsed(revision)).apply(translated, together=True)
    return summary_of([entry.summary for entry in entries])


def undo(session: Session, name: str, revision: str) -> str:
    with session.store() as store:
        entries = store.edit(name, revision=_parsed(revision)).undo()
    return summary_of([entry.summary for entry in reversed(entries)])


def summary_of(step: list[str]) -> str:
    first, *rest = step or ["Nothing needed changing"]
    return f"{first}, and {len(rest):,} more" if rest else first


def _parsed(revision: str) -> tuple[str, int]:
    """The reverse of `revision_of`."""
    id, _, number = revision.rpartition("/")
    if not number.isdecimal():
        raise InputError("The request names no revision; reload the page")
    return id, int(number)


def _translated(view: View, request: Request) -> Request:
    """The page names nodes by id, except for the new node of `add`."""
    action = request.get("action")
    if action == "add" and isinstance(view, TermView):
        view.check_new(str(request.get("node")))
    nodes = set(NODE_FIELDS) - ({"node"} if action == "add" else set())
    edit = {f: view.reference(str(v)) if f in nodes and v is not None else v for f, v in request.items()}
    # `add` gives a term that exists one more parent.
    return edit | {"action": "add"} if action == "link" else edit


def _move_document(editor: Editor, request: Request, texts: Texts | None) -> list[Entry]:
    name, batch, digest = (str(request.get(field) or "") for field in ("document", "batch", "digest"))
    text = texts and texts.get(name, digest)
    corpus = [{"id": name, "text": text}] if text else None
    return editor.move_documents([name], str(request.get("node")), batch=batch, corpus=corpus)


def _split(editor: Editor, request: Request, texts: Texts | None) -> list[Entry]:
    if texts is None:
        raise InputError("A split needs the documents; attach them first")
    if not isinstance(parts := request.get("parts"), int | None):
        raise InputError("The number of subtopics must be a whole number")
    return editor.split(str(request.get("node")), texts.corpus, parts, **texts.fields)


# These may run the encoder, so they must not hold up the page's other requests.
_SLOW_EDITS = {"move_document": _move_document, "split": _split}
