"""Edits that are carried over can give a topic the name that the new run gave another."""

from collections.abc import Iterable
from itertools import chain, count

from taxograph.edit.draft import Draft
from taxograph.edit.topics.keys import named_by_user
from taxograph.edit.topics.structure import change
from taxograph.edit.tracked import name_key
from taxograph.model import Taxonomy, Topic
from taxograph.model.graph import adjacency


def rename_namesakes(draft: Draft, run: Taxonomy, earlier: Iterable[Topic] = ()) -> None:
    """A name from `run` gives way to the user's, and to that of a topic which an edit put above or beside it.

    A topic with the key and name of an `earlier` one stays as it is: the user edited with that in view.
    """
    topics, seen = draft.topics.rows(), {(topic.key, topic.name) for topic in earlier}
    users = named_by_user(run) | {t.key for t in topics if t.key not in run.topic or t.source == "user"}
    fixed = users | {topic.key for topic in topics if (topic.key, topic.name) in seen}
    now = Taxonomy(topics=topics)

    def clash(kept: str, key: str) -> bool:
        return kept in users or (_are_kin(now, kept, key) and not _are_kin(run, kept, key))

    by_priority = sorted(topics, key=lambda topic: (topic.key not in fixed, topic.depth, -topic.size))
    for namesakes in adjacency((name_key(topic.name), topic) for topic in by_priority).values():
        kept: list[str] = []
        for topic in namesakes:
            if topic.key not in fixed and any(clash(other, topic.key) for other in kept):
                change(draft, topic.key, name=_free_name(draft, topic), source=None, model=None)
            else:
                kept.append(topic.key)


def _are_kin(tree: Taxonomy, one: str, other: str) -> bool:
    are_siblings = tree.topic[one].parent == tree.topic[other].parent
    return are_siblings or one in tree.path(other) or other in tree.path(one)


def _free_name(draft: Draft, topic: Topic) -> str:
    """Its best term that names no topic; else its own name with a number."""
    tree = draft.freeze()
    terms = (tree.term[member.term].name for member in tree.topic_terms[topic.key])
    numbered = (f"{topic.name} {number}" for number in count(2))
    return next(name for name in chain(terms, numbered) if not draft.topics.slots(name_key=name_key(name)))
