"""A sample without its boilerplate and near-duplicates, and with only a few documents of each template."""

import string
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from taxograph import progress
from taxograph.errors import plural
from taxograph.induce.topics.noise.boilerplate import Boilerplate, find_passages, has_quotes
from taxograph.induce.topics.noise.shingles import Shingles
from taxograph.induce.topics.noise.templates import find_templates, follows
from taxograph.induce.topics.sample import Sample
from taxograph.induce.topics.tree import excerpt
from taxograph.model.corpus import SHARD_SIZE

# What is common enough to matter shows in this much of the sample.
EXAMINED_DOCUMENTS, EXAMINED_CHARACTERS = 4000, 600_000
KEPT_OF_TEMPLATE = 16  # Enough to be one another's nearest neighbours, and to give their topic terms.
MIN_OTHERS = 20  # With fewer documents outside the templates, the slots are the subject.
SHOWN_CHARACTERS = 60
_IGNORED = (string.digits + string.punctuation + string.whitespace).encode()


def clean_sample(sample: Sample, known: Boilerplate | None = None) -> tuple[Sample, Boilerplate]:
    """Also returns the boilerplate that it found beyond `known`, and notes what it did."""
    with progress.stage("cleaning"):
        known = known or Boilerplate()
        examined = known.strip(_examined(sample.texts))
        found = Boilerplate(quotes=has_quotes(examined))
        shingles = Shingles.of(found.strip(examined))
        found = replace(found, trigrams=find_passages(shingles))
        stripped = _stripped(known | found, sample.texts)
        sources: dict[str, str] = {}  # Messages that differed only in their signatures are duplicates now.
        for text, source in zip(stripped, sample.texts, strict=True):
            sources.setdefault(text, source)
        texts = list(sources)
        templates = _template_rows(Shingles.of(_examined(texts)) if known or found else shingles, texts)
        templated = np.concatenate([np.zeros(0, int), *templates])
        others = _distinct(texts, np.setdiff1d(np.arange(len(texts)), templated).tolist())
    if found and (changed := sum(map(str.__ne__, sample.texts, stripped))):
        progress.note(f"Ignored signatures, disclaimers or quoted text in {plural(changed, 'document')}.")
    _report(texts, templates, len(stripped) - len(templated) - len(others))
    kept = [rows[:KEPT_OF_TEMPLATE].tolist() for rows in templates]
    texts = [texts[row] for rows in (*kept, others) for row in rows]
    return Sample(texts, sample.is_whole, [sources[text] for text in texts], tuple(map(len, kept))), found


def _stripped(boilerplate: Boilerplate, texts: list[str]) -> list[str]:
    shards = (texts[at : at + SHARD_SIZE] for at in range(0, len(texts), SHARD_SIZE))
    return [text for shard in shards for text in boilerplate.strip(shard)]


def _examined(texts: list[str]) -> list[str]:
    first = texts[:EXAMINED_DOCUMENTS]
    return first[: np.searchsorted(np.cumsum(list(map(len, first))), EXAMINED_CHARACTERS) + 1]


def _template_rows(examined: Shingles, texts: list[str]) -> list[np.ndarray]:
    if not (templates := find_templates(examined)):
        return []
    labels = np.full(len(texts), -1)
    for at in range(0, len(texts), SHARD_SIZE):
        shingles, own = Shingles.of(texts[at : at + SHARD_SIZE]), labels[at : at + SHARD_SIZE]
        for number, fixed in enumerate(templates):
            own[(own < 0) & follows(shingles, fixed)] = number
    if (labels < 0).sum() < MIN_OTHERS:
        return []
    return [np.flatnonzero(labels == number) for number in np.unique(labels[labels >= 0])]


def _distinct(texts: list[str], rows: list[int]) -> list[int]:
    """The first of the texts that differ only in case, numbers, punctuation and spaces."""
    first: dict[int, int] = {}
    for row in rows:
        first.setdefault(hash(texts[row].lower().encode(errors="replace").translate(None, _IGNORED)), row)
    return list(first.values())


def _report(texts: list[str], templates: Sequence[np.ndarray], duplicates: int) -> None:
    if templates:
        example = excerpt(texts[templates[0][0]], SHOWN_CHARACTERS)
        progress.note(
            f"{sum(map(len, templates)):,} documents follow {plural(len(templates), 'template')}, "
            f"such as {example!r}; they do not shape the other topics."
        )
    if duplicates:
        progress.note(f"Fitted {plural(duplicates, 'near-duplicate')} once.")
