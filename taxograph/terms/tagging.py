"""Counts the terms of a taxonomy that each document mentions."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from taxograph import progress
from taxograph.errors import some, warn
from taxograph.model import Corpus, Shard, TaggedDocument, Taxonomy, text_digest
from taxograph.model.garbage import without_collection
from taxograph.parallel import Runner
from taxograph.terms.identification import language_shares, term_list_language
from taxograph.terms.labels import SearchLabel, is_meant, search_labels
from taxograph.terms.languages import MIXED, primary
from taxograph.terms.matching import PhraseMatcher
from taxograph.terms.singular import noun_lemmatizer
from taxograph.terms.tokens import clean

LabelMatch = tuple[int, int, list[SearchLabel]]


def tag_corpus(taxonomy: Taxonomy, corpus: Corpus, runner: Runner) -> Iterator[TaggedDocument]:
    first = next(iter(corpus.shards()), None)
    languages = list(language_shares([record.text for record in first.read()] if first else []))
    _check_language(taxonomy, languages)
    # As text, which is quick to send to a worker and lets it keep its matcher from shard to shard.
    vocabulary = json.dumps([languages[0], search_labels(taxonomy, languages), taxonomy.parents])
    for part in progress.track(runner.map(_tag_shard, corpus.shards(), vocabulary), "tagging"):
        yield from map(TaggedDocument._make, part)


def _check_language(taxonomy: Taxonomy, languages: Collection[str]) -> None:
    """A table or a term list does not say which language it is in, so its names are looked at."""
    labelled = {primary(label.language) for term in taxonomy.terms for label in term.labels}
    if labelled.isdisjoint(languages):
        own = term_list_language([term.name for term in taxonomy.terms])
        if own not in (*languages, MIXED):
            warn(
                f"The taxonomy is in the language {own!r} and the documents are in {some(languages)}, "
                "so few terms will be found; give it labels in their language"
            )


@without_collection()
def _tag_shard(shard: Shard, vocabulary: str) -> list[tuple[str, str, tuple[int, ...], tuple[int, ...]]]:
    tagger, rows = _tagger(vocabulary), []
    for record in shard.read():
        counts = tagger.count(record.text)
        rows.append((record.id, text_digest(record.text), tuple(counts), tuple(counts.values())))
    return rows


@lru_cache(maxsize=1)
def _tagger(vocabulary: str) -> "Tagger":
    language, labels, parents = json.loads(vocabulary)
    return Tagger(
        map(SearchLabel._make, labels), {int(child): above for child, above in parents.items()}, language
    )


class Tagger:
    def __init__(
        self, labels: Iterable[SearchLabel], parents: Mapping[int, Sequence[int]], language: str
    ) -> None:
        self.matcher = PhraseMatcher(((label.text, label) for label in labels), noun_lemmatizer(language))
        self.parents, self.language = parents, language
        self._lineage = cache(self._lineage_of)
        self._closest_labels: dict[tuple[int, str], list[SearchLabel]] = {}

    def count(self, text: str) -> dict[int, int]:
        """By term id, in order of first mention."""
        counts: dict[int, int] = {}
        tokens: list[str] = []
        ambiguous = []
        for start, end, labels in _longest(self.matcher.find(text := clean(text))):
            if len(labels) > 1 or labels[0].caution:
                tokens = tokens or self.matcher.tokens(text)
                labels = self._meant(labels, text, tokens, start, end)
            if len(labels) == 1:
                term = labels[0].term
                counts[term] = counts.get(term, 0) + 1
            elif labels:
                ambiguous.append(labels)
        for term in self._by_context(ambiguous, counts, tokens) if ambiguous else ():
            counts[term] = counts.get(term, 0) + 1
        return counts

    def _meant(
        self, labels: list[SearchLabel], text: str, tokens: list[str], start: int, end: int
    ) -> list[SearchLabel]:
        possible = [
            each for each in labels if not each.caution or is_meant(each, tokens, start, text, self.language)
        ]
        if len(possible) < 2:
            return possible
        written = "".join(tokens[start:end])
        if len(possible) < len(labels):
            return self._closest(possible, written)
        if (key := (id(labels), written)) not in self._closest_labels:  # The matcher keeps each list alive.
            self._closest_labels[key] = self._closest(labels, written)
        return self._closest_labels[key]

    def _closest(self, labels: list[SearchLabel], written: str) -> list[SearchLabel]:
        """One label a term: those spelled most like the text, and among them the preferred ones."""

        def closeness(label: SearchLabel) -> tuple[bool, ...]:
            own = "".join(self.matcher.tokens(label.text))
            return own == written, own[0] == written[0], own.lower() == written.lower(), label.preferred

        best = max(map(closeness, labels))
        return list({label.term: label for label in labels if closeness(label) == best}.values())

    def _by_context(
        self, ambiguous: list[list[SearchLabel]], found: Iterable[int], tokens: list[str]
    ) -> list[int]:
        """Among homographs, the one whose qualifier or relatives are mentioned most; none on a tie."""
        nearby, chosen = [self._lineage(term) for term in found], []
        for labels in ambiguous:
            support = [sum([len(each & self._lineage(label.term)) for each in nearby]) for label in labels]
            for place, label in enumerate(labels):
                if label.qualifier:
                    support[place] += not {*label.qualifier.split()}.isdisjoint(map(str.lower, tokens))
            if support.count(best := max(support)) == 1:
                chosen.append(labels[support.index(best)].term)
        return chosen

    def _lineage_of(self, term: int) -> set[int]:
        """The term, its parents and its grandparents."""
        parents = self.parents.get(term, ())
        return {term, *parents, *(above for parent in parents for above in self.parents.get(parent, ()))}


def _longest(matches: list[LabelMatch]) -> list[LabelMatch]:
    """Of matches that overlap, the longer; of equally long ones the later, which has the phrase's head."""
    free = 0
    for start, end, _ in matches:
        if start < free:
            break
        free = end
    else:
        return matches
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda match: (match[0] - match[1], -match[0])):
        if taken.isdisjoint(places := range(match[0], match[1])):
            taken.update(places)
            kept.append(match)
    return sorted(kept)
