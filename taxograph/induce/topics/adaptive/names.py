"""Shows the growing topics to a namer."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from taxograph.induce.naming.namer import HeadingNamer
from taxograph.induce.naming.protocol import MAX_MEMBERS, Group, Name, Namer, NamingRequest, run_namer
from taxograph.induce.topics.adaptive.activities import Activities
from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.space import Space
from taxograph.induce.topics.adaptive.term_statistics import TermStatistics
from taxograph.model.privacy import mask_personal_details

MEMBER_CHARACTERS = 600
MIN_ENCODED = 8  # A topic with fewer encoded documents than this has others encoded for it.


def name_topics(
    top: Branch,
    salient: dict[Branch, list[int]],
    statistics: TermStatistics,
    in_use: Iterable[str],
    jobs: int | None,
    namer: Namer | None = None,
) -> dict[Branch, Name]:
    """Names the new branches. Those that have a key keep their names."""
    space, activities = statistics.space, Activities(statistics)
    keys = {branch: str(number) for number, branch in enumerate(top.walk())}
    parents = {child: keys[branch] for branch in keys for child in branch.children}
    random, groups = np.random.default_rng(0), []
    for branch, key in keys.items():
        rows, vectors = _sample(branch.rows, space, random)
        texts = [space.texts[row] for row in rows]
        if namer is not None:  # It may send them elsewhere.
            texts = [mask_personal_details(text[: 2 * MEMBER_CHARACTERS]) for text in texts]
        groups.append(
            Group(
                key=key,
                parent=parents.get(branch),
                size=len(branch.rows),
                members=[text[:MEMBER_CHARACTERS] for text in texts],
                vectors=vectors,
                phrases=_phrases(branch, salient, statistics, activities),
                name=branch.name or None,
                fixed=branch.key is not None or branch is top,
            )
        )
    encode = partial(space.encoder.encode, jobs=jobs) if space.encoder else None
    request = NamingRequest(groups=groups, language=statistics.language, taken=list(in_use), encode=encode)
    answers = run_namer(HeadingNamer() if namer is None else namer, request)
    names = {branch: answers[key] for branch, key in keys.items() if key in answers}
    for branch, name in names.items():
        branch.name = name.text
    return names


def _sample(
    rows: np.ndarray, space: Space, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray | None]:
    """Random documents, and their vectors if the encoder has read enough of them."""
    encoded = rows[rows < len(space.encodings)]
    if len(rows) and len(encoded) >= min(MIN_ENCODED, len(rows)):
        chosen = random.permutation(encoded)[:MAX_MEMBERS]
        return chosen, space.encodings[chosen]
    return random.permutation(rows)[: 2 * MIN_ENCODED if space.encoder else MAX_MEMBERS], None


def _phrases(
    branch: Branch,
    salient: Mapping[Branch, Sequence[int]],
    statistics: TermStatistics,
    activities: Activities,
) -> list[str]:
    nouns = [statistics.names[term] for term in salient[branch]]
    phrases = [*nouns[:1], *([] if branch.children else activities.of(branch.rows)), *nouns[1:]]
    if not phrases and len(branch.rows):  # Some topics, such as "yes, that is true", have no noun.
        commonest = (statistics.document_frequency(branch.rows) * statistics.is_term).argmax()
        return [statistics.names[int(commonest)]]
    return phrases
