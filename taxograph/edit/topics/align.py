"""Gives a new topic tree the keys and IRIs of an old one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from taxograph import progress
from taxograph.edit import log, topics
from taxograph.edit.draft import Draft
from taxograph.edit.topics.match import MIN_DICE, TopicOverlap, match_topics, overlap
from taxograph.edit.topics.restore import tidied, with_restored
from taxograph.edit.topics.routing import Routing
from taxograph.errors import some
from taxograph.model import ROOT_KEY, Taxonomy, Topic
from taxograph.model.iris import topic_iris

MIN_GAIN = 0.15  # How much better several topics must cover an edited one than the best of them does alone.


class AlignedTree(NamedTuple):
    tree: Taxonomy
    keys: dict[str, str]  # Its keys by old key.
    joined: set[str]  # The ids of the merges that it shows already.


def align(old: Taxonomy, new: Taxonomy, edits: Sequence[log.Record], routing: Routing | None) -> AlignedTree:
    """`new`, made ready for the edits that `old` went on to get."""
    nodes = (record[field] for record in edits for field in log.NODE_FIELDS if field in record)
    lost = {node["key"]: node for node in nodes if "terms" in node and node["key"] not in old.topic}
    if routing and (documents := routing.resorted(old, new)):
        old = replace(old, documents=tuple(documents))
    if new.edits:  # Its own log names its topics by their present keys, and rows by their positions.
        return AlignedTree(new, match_topics(old, new, lost), set())
    wanted = topics.logged_keys(record for record in edits if record["action"] not in ("remove", "reject"))
    edited = sorted((t for t in old.topics if t.key in wanted and t.depth), key=lambda topic: topic.depth)
    run = new
    if routing:
        new = with_restored(old, new, [topic.key for topic in edited], routing)
    new = tidied(run, _gathered(old, new, edited))
    matched = match_topics(old, new, lost)
    if routing:
        matched = _confirmed(matched, new, edits, routing)
    joined = _joined(old, new, edits, matched)
    iris = {key: node["iri"] for key, node in lost.items()} | topic_iris(old)
    keys = {now: was for was, now in matched.items()}
    keys |= topics.unused_keys(
        (k for k in new.topic if k not in keys), {*old.topic, *topics.logged_keys(edits)}
    )
    new = topics.rekeyed(new, keys)
    pinned = (t._replace(uri=iris[t.key]) if t.key in iris and t.key in matched else t for t in new.topics)
    return AlignedTree(replace(new, topics=tuple(pinned)), {key: key for key in matched}, joined)


def _confirmed(
    matched: dict[str, str], new: Taxonomy, edits: Sequence[log.Record], routing: Routing
) -> dict[str, str]:
    """Without the edited topics whose typical documents, which the user saw, now go elsewhere."""
    nodes = (record[field] for record in edits for field in log.NODE_FIELDS if field in record)
    typical = {node["key"]: node.get("examples", ()) for node in nodes if node.get("key") in matched}
    pairs = [(key, str(text)) for key, texts in typical.items() for text in texts]
    votes: Counter[str] = Counter()
    for (key, _), home in zip(pairs, routing.homes(new, [text for _, text in pairs]) or (), strict=False):
        votes[key] += 1 if matched[key] in (ROOT_KEY, *new.path(home)) else -1
    return {was: now for was, now in matched.items() if votes[was] >= 0}


def _gathered(old: Taxonomy, new: Taxonomy, edited: Sequence[Topic]) -> Taxonomy:
    """An edited topic that the new run has broken up comes back, as the parent of its pieces."""
    counts, restored = None, []
    for topic in edited:
        counts = counts or overlap(old, new)
        pieces = _pieces(topic.key, new, counts)
        best = max(counts.dice(topic.key, key) for key in new.topic)
        # Parents differ from run to run anyway, and gathering them would add a level.
        if any(key in new.subtopics for key in pieces) and best >= MIN_DICE:
            continue
        if counts.dice(topic.key, *pieces) >= max(MIN_DICE, best + MIN_GAIN):
            draft = Draft(new)
            levels = zip(*([ROOT_KEY, *new.path(key)[:-1]] for key in pieces), strict=False)
            above = [keys[0] for keys in levels if len(set(keys)) == 1][-1]
            topics.gather(draft, topic.name, above, pieces)
            new, counts = draft.freeze(), None
            restored.append(topic.name)
    if restored:
        progress.note(f"This run broke up the edited topics {some(restored)}; they now hold their pieces")
    return new


def _pieces(was: str, new: Taxonomy, counts: TopicOverlap) -> list[str]:
    """The highest new topics of which most belongs to the old one."""
    pieces, waiting = [], list(new.subtopics.get(ROOT_KEY, ()))
    for key in waiting:
        if 2 * counts.common[was, key] > counts.after[key]:
            pieces.append(key)
        else:
            waiting += new.subtopics.get(key, ())
    return pieces


def _joined(old: Taxonomy, new: Taxonomy, edits: Sequence[log.Record], matched: dict[str, str]) -> set[str]:
    """The merges that the run has made itself. In `matched`, the topic that was to stay gets the match."""
    joined, counts = set(), None
    for record in (record for record in edits if record["action"] == "merge"):
        node, into = record["node"].get("key"), record["into"].get("key")
        if node in matched and into in matched:
            continue
        counts = counts or overlap(old, new)
        holders = {now: was for was, now in matched.items()}
        # A merge that the last run had made too has left nothing of `node` to count.
        pair = [into] if record.get("undo") == {} else [node, into]
        for now in sorted(new.topic, key=lambda key: -new.topic[key].depth):
            if all(2 * counts.common[was, now] > counts.before[was] for was in pair):
                total = sum(counts.before[was] for was in pair) + counts.after[now]
                dice = 2 * sum(counts.common[was, now] for was in pair) / total
                if dice >= max(MIN_DICE, counts.dice(holders.get(now, ROOT_KEY), now)):
                    matched.pop(holders.get(now, node), None)
                    matched[into] = now
                    joined.add(record["id"])
                break
    return joined
