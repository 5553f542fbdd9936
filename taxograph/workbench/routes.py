"""What the workbench answers. Every address here stands behind the token."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from flask import Blueprint, Response, abort, current_app, jsonify, request

from taxograph.errors import InputError, TaxographError
from taxograph.workbench import attaching, creating, downloads, edits
from taxograph.workbench.paging import TOP, PageRequest
from taxograph.workbench.session import Session, revision_of
from taxograph.workbench.topics import TopicView
from taxograph.workbench.uploads import MAX_UPLOAD_BYTES
from taxograph.write.explorer.template import PAGE_FILES, filled_page

T = TypeVar("T")

FOLDERS = {"explorer": PAGE_FILES, "workbench": files("taxograph.workbench") / "page"}
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
STATIC_FILES = {
    f"{folder}/{file.name}": file
    for folder, path in FOLDERS.items()
    for file in path.iterdir()
    if Path(file.name).suffix in MEDIA_TYPES
}
EDITS_READ = 250  # The end of the log: enough for the last step to be whole when siblings were accepted.
STEPS_SHOWN = 8

blueprint = Blueprint("workbench", __name__)


def _session() -> Session:
    return current_app.extensions["session"]


def _field(name: str, kind: type[T]) -> T:
    """From the request's JSON object."""
    body = request.get_json()
    if not isinstance(body, dict) or not isinstance(body.get(name), kind):
        raise InputError(f"The request's {name!r} is missing or of the wrong type; reload the page")
    return body[name]


def _count(name: str) -> int:
    return min(max(0, request.args.get(name, 0, type=int)), 2**31)


@blueprint.get("/")
def page() -> str:
    name = request.args.get("name")
    template, script = (
        (PAGE_FILES / "page.html", "live") if name else (FOLDERS["workbench"] / "home.html", "home")
    )
    styles = (
        f'<link rel="stylesheet" href="{path}">' for path in sorted(STATIC_FILES) if path.endswith(".css")
    )
    scripts = f'<script type="module" src="workbench/{script}.js"></script>'
    return filled_page(template, title=name or "taxograph", head="\n".join(styles), scripts=scripts)


@blueprint.get("/<any(explorer, workbench):folder>/<name>")
def static_file(folder: str, name: str) -> Response:
    if (file := STATIC_FILES.get(f"{folder}/{name}")) is None:
        abort(404)
    # The token is new at each start, so a cached file never outlives an upgrade.
    headers = {"Cache-Control": "private, max-age=86400"}
    return Response(file.read_bytes(), mimetype=MEDIA_TYPES[Path(name).suffix], headers=headers)


@blueprint.get("/api/taxonomies")
def taxonomies() -> dict[str, Any]:
    shown = ("name", "kind", "method", "created", "terms", "edges", "topics", "documents", "unreviewed")
    with _session().store() as store:
        rows = [{field: getattr(header, field) for field in shown} for header in store.list()]
    return {"taxonomies": rows, "uploadLimit": MAX_UPLOAD_BYTES}


@blueprint.get("/api/revision")
def revision() -> dict[str, Any]:
    with _session().store() as store:
        return {"revision": revision_of(store.reader(request.args["name"]).header)}


@blueprint.get("/api/summary")
def summary() -> dict[str, Any]:
    with _session().view(request.args["name"]) as view:
        header, log = view.reader.header, view.reader.last_edits(EDITS_READ)
        steps = groupby(log, key=lambda record: record.get("step") or record["id"])
        history = [edits.summary_of([record["summary"] for record in step]) for _, step in steps][::-1]
        return view.summary() | {
            "title": header.name,
            "method": header.method,
            "revision": revision_of(header),
            "history": history[:STEPS_SHOWN],
            "lastEdit": next(iter(history), None),
        }


@blueprint.get("/api/rows/<any(children, review, unplaced, isolated, search):name>")
def rows(name: str) -> dict[str, Any]:
    given = request.args
    wanted = PageRequest(
        name,
        _count("offset"),
        _count("limit"),
        parent=given.get("parent", TOP),
        query=given.get("query", ""),
        outside=given.getlist("outside"),
        nested="nested" in given,
    )
    with _session().view(given["name"]) as view:
        return view.rows(wanted)._asdict()


@blueprint.get("/api/node")
def node() -> Response:
    with _session().view(request.args["name"]) as view:
        return jsonify(view.node(request.args["id"], request.args.get("parent")))


@blueprint.get("/api/documents")
def documents() -> dict[str, Any]:
    with _session().view(request.args["name"]) as view:
        if not isinstance(view, TopicView):
            raise InputError("Only a topic has documents")
        return view.documents(
            request.args["id"], _count("offset"), _count("limit"), request.args.get("query", "")
        )


@blueprint.post("/api/edits")
def edit() -> dict[str, Any]:
    requests = _field("edits", list)
    if not all(isinstance(each, dict) for each in requests):
        raise InputError("Each edit must be a JSON object")
    return {"summary": edits.apply(_session(), request.args["name"], _field("revision", str), requests)}


@blueprint.post("/api/undo")
def undo() -> dict[str, Any]:
    return {"summary": edits.undo(_session(), request.args["name"], _field("revision", str))}


@blueprint.get("/api/export")
def export() -> Response:
    given = request.args
    content, warnings = downloads.exported(
        _session(), given["name"], given["format"], given.get("base") or None
    )
    headers = {"Content-Disposition": "attachment", "Taxograph-Warnings": json.dumps(warnings)}
    return Response(content, mimetype="application/octet-stream", headers=headers)


@contextmanager
def _uploaded() -> Iterator[tuple[str, Path]]:
    uploads = _session().uploads
    id = uploads.add(request.args["file"], request.stream)
    try:
        yield id, uploads.path(id)
    except TaxographError as error:
        raise InputError(uploads.shortened(str(error))) from error


@blueprint.post("/api/uploads")
def upload() -> dict[str, Any]:
    with _uploaded() as (id, path):
        return {"upload": id, **creating.preview(path)}


@blueprint.post("/api/corpus")
def corpus() -> dict[str, Any]:
    with _uploaded() as (_, path):
        return {"documents": attaching.attach(_session(), request.args["name"], path)}


@blueprint.post("/api/jobs")
def start_job() -> dict[str, Any]:
    choices = {name: _field(name, kind) for name, kind in creating.Choices.__annotations__.items()}
    return {"job": creating.start(_session(), creating.Choices(**choices))}


@blueprint.get("/api/jobs/<id>")
def job(id: str) -> dict[str, Any]:
    status, shortened = _session().jobs.status(id), _session().uploads.shortened
    return asdict(status) | {
        "error": status.error and shortened(status.error),
        "notes": list(map(shortened, status.notes)),
    }
