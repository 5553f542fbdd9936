"""Topic keys, which stay taken for as long as the log mentions them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from taxograph.model import Document, Membership, Taxonomy
from taxograph.model.keys import free_key


def logged_keys(edits: Iterable[Mapping[str, Any]]) -> set[str]:
    references = (each for edit in edits for each in (*edit.values(), *edit.get("made", ())))
    return {each["key"] for each in references if isinstance(each, dict) and "key" in each}


def rekeyed(taxonomy: Taxonomy, keys: Mapping[str, str]) -> Taxonomy:
    def new(key: Any) -> Any:
        return keys.get(key, key)

    if all(old == key for old, key in keys.items()):
        return taxonomy
    return replace(
        taxonomy,
        topics=tuple(t._replace(key=new(t.key), parent=new(t.parent)) for t in taxonomy.topics),
        memberships=tuple(Membership(m.term, new(m.topic), m.score, m.rank) for m in taxonomy.memberships),
        documents=tuple(Document(d.name, new(d.topic), *d[2:]) for d in taxonomy.documents),
    )


def unused_keys(keys: Iterable[str], reserved: set[str]) -> dict[str, str]:
    """Another key for each of `keys` that is reserved."""
    wanted = list(keys)
    taken, changed = reserved | set(wanted), {}
    for key in wanted:
        if key in reserved:
            changed[key] = free_key(key, taken)
            taken.add(changed[key])
    return changed


def with_fresh_keys(grown: Taxonomy, before: Taxonomy) -> Taxonomy:
    """The topics that are new in `grown` do not take the keys of removed ones."""
    made = (key for key in grown.topic if key not in before.topic)
    return rekeyed(grown, unused_keys(made, logged_keys(before.edits) | set(before.topic)))


def named_by_user(tree: Taxonomy) -> set[str]:
    """Renamed, added or accepted by an edit, or a category that the tree was built under."""
    renamed = {
        edit["node"]["key"] for edit in tree.edits if edit["action"] == "rename" and "unfit" not in edit
    }
    return renamed | {topic.key for topic in tree.topics if topic.status == "accepted"}
