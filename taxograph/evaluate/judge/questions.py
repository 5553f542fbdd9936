"""What a judge is asked about a taxonomy (Goldzycher 2019; term intrusion as in Zhang et al. 2018)."""

import hashlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from taxograph.errors import SettingsError, some
from taxograph.model import ROOT_KEY, Taxonomy, Topic, fold
from taxograph.model.views import top_terms

INTRUSION, COVERAGE = "intrusion", "coverage"
# Intrusion comes first, because the term lists of the topic task would give the intruders away.
WORDING = {
    INTRUSION: "Which term does not belong? Give its number.",
    "hypernym": "Is the child a kind of the parent? yes or no",
    "subtopic": "Is the child a kind or part of the parent, or does it come up at once with it? yes or no",
    "topic": "Are some child terms kinds or parts of a parent term, or would a detailed discussion of the "
    "parent very probably reach the child? yes or no",
    COVERAGE: "How many of the numbered members would you expect under the parent? "
    "Give 0 if that name would fit the whole collection.",
}
DEFAULT_TASKS = tuple(task for task in WORDING if task != COVERAGE)  # Coverage needs the corpus.
GENUINE = 5  # A topic's own terms in an intrusion question.
JOINT = " | "


class Question(NamedTuple):
    task: str
    parent: str
    child: str
    intruder: int = 0  # Its place, from 1.
    members: int = 0  # How many a coverage question shows.
    context: str = ""  # What follows the wording.

    @property
    def digest(self) -> str:
        """The same for the same question, whichever taxonomy or sheet it comes from."""
        return hashlib.sha256(fold("\n".join(map(str, self[:4]))).encode()).hexdigest()[:12]


@dataclass(frozen=True, kw_only=True)
class Sampling:
    tasks: tuple[str, ...] = DEFAULT_TASKS
    size: int = 100  # Questions for each task and taxonomy.
    terms: int = 10  # On each side of a topic question.
    parent_terms: int = 1  # How many of a topic's best terms may stand for it in a question about two terms.
    child_terms: int = 1
    levels: int = 2  # From the top, whose names the coverage task asks about.
    seed: int = 0

    def __post_init__(self) -> None:
        if unknown := [task for task in self.tasks if task not in WORDING]:
            raise SettingsError(f"There is no task {some(unknown)}; choose from {some(WORDING)}")
        for name in ("size", "terms", "parent_terms", "child_terms", "levels"):
            if not isinstance(value := getattr(self, name), int) or value < 1:
                raise SettingsError(f"{name} is {value!r}; give a whole number of 1 or more")


def sample(taxonomy: Taxonomy, sampling: Sampling, coverage: Iterable[Question] = ()) -> list[Question]:
    """A taxonomy's sample does not depend on the other taxonomies or tasks of its sheet."""
    questions = []
    for task in dict.fromkeys(sampling.tasks):
        asked = coverage if task == COVERAGE else _all(taxonomy, task, sampling)
        by_digest = {question.digest: question for question in asked}
        chance = random.Random(f"{sampling.seed} {task}")
        chosen = chance.sample(sorted(by_digest), min(sampling.size, len(by_digest)))
        questions += [by_digest[digest] for digest in chosen]
    return questions


def _all(taxonomy: Taxonomy, task: str, sampling: Sampling) -> Iterator[Question]:
    """Edges from the root are left out: anything is a subtopic of everything."""
    if task == "hypernym":
        for edge in taxonomy.edges:
            if edge.parent != taxonomy.root:
                yield Question(task, taxonomy.term[edge.parent].name, taxonomy.term[edge.child].name)
    for topic in taxonomy.topics:
        if task == INTRUSION:
            yield from _intrusion(taxonomy, topic, sampling.seed)
        elif topic.parent is not None and topic.parent != ROOT_KEY:
            if task == "topic":
                sides = (_shown(taxonomy, key, sampling.terms) for key in (topic.parent, topic.key))
                yield Question(task, JOINT.join(next(sides)), JOINT.join(next(sides)))
            else:
                parents = _shown(taxonomy, topic.parent, sampling.parent_terms)
                children = _shown(taxonomy, topic.key, sampling.child_terms)
                yield from (Question(task, *pair) for pair in product(parents, children))


def _shown(taxonomy: Taxonomy, key: str, count: int) -> list[str]:
    """A topic's name, then its best terms."""
    names: dict[str, str] = {}
    for name in (taxonomy.topic[key].name, *top_terms(taxonomy, key, count + 1)):
        names.setdefault(fold(name), name)
    return list(names.values())[:count]


def _intrusion(taxonomy: Taxonomy, topic: Topic, seed: int) -> Iterator[Question]:
    """The topic's best terms and one of a sibling's, shuffled."""
    own = top_terms(taxonomy, topic.key, GENUINE)
    if topic.parent is None or len(own) < GENUINE:
        return
    known = {fold(taxonomy.term[member.term].name) for member in taxonomy.topic_terms[topic.key]}
    nearby = (name for key in taxonomy.subtopics[topic.parent] for name in top_terms(taxonomy, key, GENUINE))
    if strangers := sorted(name for name in nearby if fold(name) not in known):
        chance = random.Random(f"{seed} {own}")
        intruder = chance.choice(strangers)
        terms = chance.sample([*own, intruder], GENUINE + 1)
        yield Question(INTRUSION, "", numbered(terms), terms.index(intruder) + 1)


def numbered(texts: Iterable[str]) -> str:
    return JOINT.join(f"{place}. {text}" for place, text in enumerate(texts, 1))
