"""Name coverage: a name, a few random members, and how many of them a reader would expect under it."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

from taxograph.errors import InputError, plural
from taxograph.evaluate.judge.questions import COVERAGE, JOINT, Question, Sampling, numbered
from taxograph.model import Taxonomy
from taxograph.model.corpus import Record, text_digest
from taxograph.model.graph import reachable
from taxograph.model.privacy import mask_personal_details

MEMBERS = 6
MEMBER_CHARACTERS = 240
GLIMPSES = 8  # Members of the whole collection, by which a judge can tell a name that fits all of it.
GLIMPSE_CHARACTERS = 70


def term_questions(taxonomy: Taxonomy, sampling: Sampling) -> Iterator[Question]:
    """About the terms that have children, with leaves as members."""
    names = {term.id: term.name for term in taxonomy.terms if term.id not in taxonomy.children}
    context = _context(sorted(names.values()))
    for term, depth in taxonomy.term_depth.items():
        level = depth + (taxonomy.root is None)
        if term in taxonomy.children and term != taxonomy.root and level <= sampling.levels:
            leaves = sorted(names[n] for n in reachable(taxonomy.children, term) if n in names)
            name = taxonomy.term[term].name
            yield _question(name, _drawn(leaves, sampling.seed), context)


def topic_questions(taxonomy: Taxonomy, sampling: Sampling, corpus: Iterable[Record]) -> Iterator[Question]:
    """Reads the corpus: the stored excerpts are of typical documents, which would flatter any name."""
    members: dict[str, list[str]] = {t.key: [] for t in taxonomy.topics if 0 < t.depth <= sampling.levels}
    paths = {topic.key: taxonomy.path(topic.key)[: sampling.levels] for topic in taxonomy.topics}
    for document in taxonomy.documents:
        for key in paths[document.topic]:
            members[key].append(document.name)
    drawn = {key: _drawn(sorted(names), sampling.seed) for key, names in members.items() if names}
    glimpses = _drawn(sorted(document.name for document in taxonomy.documents), 0, GLIMPSES)
    texts = _texts(taxonomy, {*glimpses, *(name for names in drawn.values() for name in names)}, corpus)
    context = _context([texts[name] for name in glimpses])
    for key, names in drawn.items():
        yield _question(taxonomy.topic[key].name, [texts[name] for name in names], context)


def _texts(taxonomy: Taxonomy, names: set[str], corpus: Iterable[Record]) -> Mapping[str, str]:
    digests = {document.name: document.digest for document in taxonomy.documents if document.name in names}
    texts = {
        record.id: mask_personal_details(record.text)
        for record in corpus
        if record.id in names and digests[record.id] in (None, text_digest(record.text))
    }
    if missing := len(names) - len(texts):
        raise InputError(
            f"The corpus lacks {plural(missing, 'sampled document')} of the tree; "
            "give --corpus the file that it was made from, with the same --id-field and --text-field"
        )
    return texts


def _drawn(members: Sequence[str], seed: int, count: int = MEMBERS) -> list[str]:
    """The same members give the same draw, whatever they are called."""
    return random.Random(f"{seed} {len(members)} {members[:1]}").sample(members, min(count, len(members)))


def _question(name: str, members: Sequence[str], context: str) -> Question:
    shown = numbered(_start(text, MEMBER_CHARACTERS) for text in members)
    return Question(COVERAGE, name, shown, members=len(members), context=context)


def _context(members: Sequence[str]) -> str:
    shown = (_start(text, GLIMPSE_CHARACTERS) for text in _drawn(members, 0, GLIMPSES))
    return f" The collection holds, for example: {JOINT.join(shown)}"


def _start(text: str, length: int) -> str:
    line = " ".join(text.replace("|", "/").split())
    return line if len(line) <= length else line[:length].rstrip() + "…"
