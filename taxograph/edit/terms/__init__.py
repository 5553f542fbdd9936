"""The edits of an is-a taxonomy, as a `NodeKind`."""

from collections.abc import Mapping

from taxograph.edit.protocol import NODE, PARENT, Action
from taxograph.edit.terms import actions, checks
from taxograph.edit.terms.links import link_state, parents
from taxograph.edit.terms.lookup import find, get, handle, nodes, pin, reference

__all__ = ["ACTIONS", "find", "get", "handle", "link_state", "nodes", "parents", "pin", "reference"]

ACTIONS: Mapping[str, Action] = {
    "add": Action(
        actions.add,
        {"name": str},
        {**PARENT, "score": (int, float), "source": str, "new": bool, "model": str},
        checks.add,
        NODE,
    ),
    "move": Action(actions.move, NODE, {**PARENT, "old_parent": str}, checks.move),
    "rename": Action(actions.rename, {**NODE, "name": str}, {}, checks.rename),
    "label": Action(actions.set_label, {**NODE, "name": str, "language": str}, {}, checks.set_label),
    "merge": Action(actions.merge, {**NODE, "into": str}),
    "remove": Action(actions.remove, NODE, {"subtree": bool}),
    "accept": Action(actions.accept, NODE, PARENT, checks.accept, {"sole": bool}),
    "reject": Action(actions.reject, NODE, PARENT, checks.reject),
    "reset": Action(actions.reset, NODE, {**PARENT, "linked": bool}),
    "define": Action(actions.define, {**NODE, "definition": str}),
    "names": Action(actions.set_names, {**NODE, "names": (list, tuple)}, {}, checks.set_names),
}
