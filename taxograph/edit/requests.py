"""Checks what a user asks for, and makes those edits."""

from collections.abc import Iterable, Mapping
from typing import Any

from taxograph.edit import log
from taxograph.edit.draft import Draft
from taxograph.edit.protocol import NODE_FIELDS, Action, Arguments
from taxograph.errors import InputError, TaxographError, some
from taxograph.model import Taxonomy, tidy

Request = Mapping[str, Any]


def apply_edits(taxonomy: Taxonomy, requests: Iterable[Request], *, together: bool = False) -> Taxonomy:
    """All of them or none. With `together`, one `undo` takes them all back.

    A request whose `id` is in the log has been applied already, and is skipped.
    """
    done = {record["id"] for record in log.records(taxonomy)}
    draft, requests = Draft(taxonomy), list(requests)
    for number, request in enumerate(requests, 1):
        try:
            _check(request, log.kind(draft).ACTIONS)
            if request.get("id") not in done:
                apply_request(draft, request)
        except TaxographError as error:
            if len(requests) > 1:
                error.args = (f"Edit {number} of {len(requests)} failed, so none was made. {error}",)
            raise
    return log.as_one_step(draft.freeze(), len(taxonomy.edits)) if together else draft.freeze()


def apply_request(draft: Draft, request: Request) -> None:
    nodes, fields = log.kind(draft), _fields(request)
    if "name" in fields:
        fields["name"] = tidy(fields["name"])
        if not fields["name"]:
            raise InputError("The new name is empty; give one")
    found = {field: nodes.find(draft, v) if field in NODE_FIELDS else v for field, v in fields.items()}
    for arguments in nodes.ACTIONS[request["action"]].complete(draft, found):
        log.perform(draft, request["action"], arguments, request.get("id"))


def _fields(request: Request) -> Arguments:
    fields = {f: value for f, value in request.items() if value is not None and f not in ("action", "id")}
    if request["action"] == "add" and "node" in fields:  # It does not exist yet, so this is only a name.
        fields["name"] = fields.pop("node")
    return fields


def _check(request: Any, actions: Mapping[str, Action]) -> None:
    offered = [name for name, action in actions.items() if action.run]
    if not isinstance(request, Mapping) or str(request.get("action")) not in offered:
        raise InputError(f"{request!r:.60} is not an edit; its action must be one of {', '.join(offered)}")
    action, fields = actions[request["action"]], _fields(request)
    types = {**action.required, **action.optional}
    if not action.required.keys() <= fields.keys() <= types.keys():
        extra = f" and may have {some(action.optional)}" if action.optional else ""
        given = some(fields) or "nothing"
        raise InputError(f"{request['action']} needs {some(action.required)}{extra}, but got {given}")
    for field, value in {**fields, "id": request.get("id") or ""}.items():
        if not isinstance(value, types.get(field, str)) or value != value:
            raise InputError(f"An edit's {field!r} cannot be {value!r:.40}; names are text")
