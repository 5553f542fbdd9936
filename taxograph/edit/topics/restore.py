"""An edited leaf that a new run has mixed with other subjects is taken out of them again."""

from collections import Counter
from collections.abc import Iterable

from taxograph import progress
from taxograph.edit.draft import Draft
from taxograph.edit.topics.namesakes import rename_namesakes
from taxograph.edit.topics.parts import take_terms
from taxograph.edit.topics.routing import Routing
from taxograph.edit.topics.structure import attach, dissolve, find
from taxograph.errors import some
from taxograph.model import ROOT_KEY, Taxonomy, Topic
from taxograph.model.keys import new_key

# A new topic takes an edit as it is if it is this much the old one, and holds this much of it.
MIN_PRECISION, MIN_RECALL = 0.8, 0.7
MIN_DOCUMENTS = 3
MIN_LEFT = 0.2  # A topic that keeps less of its documents goes with the rest of them.


def with_restored(old: Taxonomy, new: Taxonomy, keys: Iterable[str], routing: Routing) -> Taxonomy:
    """`old` holds documents of `new`, in its own topics."""
    homes, restored = {d.digest: d.topic for d in old.documents if d.digest}, []
    for key in keys:
        if key not in old.subtopics and (changed := _restored(old, key, homes, new, routing)) is not new:
            new = changed
            restored.append(old.topic[key].name)
    if restored:
        progress.note(f"This run mixed the edited topics {some(restored)} with others; they were sorted out")
    return new


def _restored(old: Taxonomy, was: str, homes: dict[str, str], new: Taxonomy, routing: Routing) -> Taxonomy:
    compared = [(d.digest, d.topic) for d in new.documents if d.digest is not None and d.digest in homes]
    sizes = Counter(topic for _, topic in compared)
    common = Counter(topic for digest, topic in compared if homes[digest] == was)
    pieces = [key for key, count in common.most_common() if count >= MIN_PRECISION * sizes[key]]
    pieces = [key for key in pieces if key != ROOT_KEY]
    if common.total() < MIN_DOCUMENTS or sum(common[key] for key in pieces) >= MIN_RECALL * common.total():
        return new
    digests = {digest for digest, topic in compared if homes[digest] == was and topic not in pieces}
    if leaves := [key for key in pieces if key not in new.subtopics]:
        return routing.restore(new, leaves[0], digests)
    host = new.topic[common.most_common(1)[0][0]]
    parent = host if host.key in new.subtopics else new.topic[host.parent or ROOT_KEY]
    draft, topic = Draft(new), old.topic[was]
    key = new_key(topic.name, new.topic)
    draft.topics.add(Topic(key, topic.name, parent.key, parent.depth + 1, language=topic.language))
    take_terms(draft, host.key, key, [(old.term[m.term].name, m.score, m.rank) for m in old.topic_terms[was]])
    grown = draft.freeze()
    return new if (restored := routing.restore(grown, key, digests)) is grown else restored


def tidied(run: Taxonomy, changed: Taxonomy) -> Taxonomy:
    """`changed` without what restoring and gathering left of `run`: remnants, only children and namesakes."""
    if changed is run:
        return run
    draft = Draft(changed)
    moves = Counter((a.topic, b.topic) for a, b in zip(run.documents, changed.documents, strict=True))
    for (was, now), _ in moves.most_common():
        is_open = was != now and was not in changed.subtopics and draft.topics.slots(key=was)
        if is_open and find(draft, was).size < MIN_LEFT * run.topic[was].size and draft.topics.slots(key=now):
            attach(draft, was, now)
            dissolve(draft, was, describes=False)
    for key, children in run.subtopics.items():
        if key != ROOT_KEY and len(draft.topics.slots(parent=key)) < min(2, len(children)):
            dissolve(draft, key, describes=False)
    rename_namesakes(draft, run)
    return draft.freeze()
