"""What a batch changed: the new topics, and those whose share of the documents grew or shrank."""

import math
from collections import Counter
from typing import NamedTuple

from taxograph.model import Taxonomy

MIN_Z = 2.5  # Of the two-proportion test. Among a hundred steady topics, about one passes by chance.


class TopicChange(NamedTuple):
    key: str
    labels: tuple[str, ...]  # The names on its path, top first.
    documents: int  # Of the batch, in the topic itself.
    share: float  # Of the batch.
    previous_share: float  # Of the batch before it.


class TopicUpdate(NamedTuple):
    tree: Taxonomy
    batch: str
    previous: str | None  # The batch before; None for the documents that the tree was induced from.
    documents: int
    new: list[TopicChange]  # Each list has the largest change first.
    grew: list[TopicChange]
    shrank: list[TopicChange]


def report_update(before: Taxonomy, after: Taxonomy, batch: str) -> TopicUpdate:
    previous = before.documents[-1].batch if before.documents else None
    was = Counter(document.topic for document in before.documents if document.batch == previous)
    now = Counter(document.topic for document in after.documents[len(before.documents) :])
    sizes = max(was.total(), 1), max(now.total(), 1)
    update = TopicUpdate(after, batch, previous, now.total(), [], [], [])
    changes = (
        TopicChange(key, _labels(after, key), now[key], now[key] / sizes[1], was[key] / sizes[0])
        for key, topic in after.topic.items()
        if topic.depth
    )
    for change in sorted(changes, key=lambda change: -abs(change.share - change.previous_share)):
        pooled = (was[change.key] + change.documents) / sum(sizes)
        error = math.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]))
        if change.key not in before.topic:
            update.new.append(change)
        elif abs(change.share - change.previous_share) > MIN_Z * error:
            (update.grew if change.share > change.previous_share else update.shrank).append(change)
    return update


def _labels(tree: Taxonomy, key: str) -> tuple[str, ...]:
    return tuple(tree.topic[each].name for each in tree.path(key))
