"""Counts the terms in a batch of texts, telling apart the labels that one phrase can stand for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from taxograph.terms.homographs import Disambiguator, sole_best
from taxograph.terms.labels import Context, SearchLabel, is_meant
from taxograph.terms.matching import Matches, PhraseMatcher
from taxograph.terms.ragged import RaggedArray, pack, unpack
from taxograph.terms.singular import noun_lemmatizer
from taxograph.terms.tokens import Tokens, clean

CACHED_SPELLINGS = 200_000
NO_LABEL = 0  # The empty row of candidates.


class TermCounts(NamedTuple):
    """Text after text, each one's terms in order of first mention, and its homographs last."""

    terms: np.ndarray
    counts: np.ndarray
    sizes: np.ndarray  # How many of them each text has.


class Tagger:
    """Not safe to share between threads."""

    def __init__(
        self, labels: Sequence[SearchLabel], parents: Mapping[int, Sequence[int]], language: str
    ) -> None:
        self._labels, self._language = labels, language
        self._term_ids, self._terms = np.unique(
            np.array([each.term for each in labels], int), return_inverse=True
        )
        self._matcher = PhraseMatcher([label.text for label in labels], noun_lemmatizer(language))
        self._disambiguator = Disambiguator(labels, parents)
        # Row `n + 1` is label `n` alone. Those of several labels are added as they come up.
        self._candidates = RaggedArray([(), *zip(range(len(labels)))])
        self._rows: dict[tuple[int, ...], int] = {(): NO_LABEL}
        self._by_spelling: dict[tuple[int, str], int] = {}
        self._sole_row = np.zeros(max(self._matcher.labels, default=0) + 1, int)  # By phrase.
        self._needs_context = np.zeros(len(self._sole_row), bool)
        for phrase, numbers in self._matcher.labels.items():
            if any(labels[number].caution for number in numbers):
                self._needs_context[phrase] = True
            elif len(numbers) == 1:
                self._sole_row[phrase] = numbers[0] + 1

    def count(self, texts: Sequence[str]) -> TermCounts:
        tokens, matches = self._matcher.find(texts := list(map(clean, texts)))
        documents = np.searchsorted(tokens.starts, matches.starts, "right") - 1
        rows, in_context = self._sole_row[matches.phrases], self._needs_context[matches.phrases]
        spelled = (rows == NO_LABEL) & ~in_context
        rows[spelled] = self._rows_by_spelling(tokens, Matches(*(each[spelled] for each in matches)))
        rows[in_context] = self._rows_by_context(
            texts, tokens, documents[in_context], Matches(*(each[in_context] for each in matches))
        )
        documents, labels = self._disambiguate(tokens, documents, rows)
        pairs, firsts, counts = np.unique(
            pack(documents, self._terms[labels]), return_index=True, return_counts=True
        )
        documents, terms = unpack(pairs)
        order, sizes = np.argsort(pack(documents, firsts)), np.bincount(documents, minlength=len(texts))
        return TermCounts(self._term_ids[terms[order]], counts[order], sizes)

    def _disambiguate(
        self, tokens: Tokens, documents: np.ndarray, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The document and label of each mention. A tie between homographs is no mention."""
        labels, sizes = self._candidates.take(rows)
        documents, is_certain = np.repeat(documents, sizes), np.repeat(sizes == 1, sizes)
        if is_certain.all():
            return documents, labels
        certain, doubtful = np.flatnonzero(is_certain), np.flatnonzero(~is_certain)
        _, firsts = np.unique(pack(documents, self._terms[labels])[certain], return_index=True)
        distinct = certain[firsts]
        support = self._disambiguator.support(
            documents[doubtful], labels[doubtful], (documents[distinct], labels[distinct]), tokens
        )
        kept = np.concatenate([certain, doubtful[sole_best(support, sizes[sizes > 1])]])
        return documents[kept], labels[kept]

    def _rows_by_spelling(self, tokens: Tokens, matches: Matches) -> list[int]:
        written = list(map(tokens.words.__getitem__, tokens.ids[matches.starts].tolist()))
        for match in np.flatnonzero(matches.ends - matches.starts > 1).tolist():
            written[match] = "".join(_words(tokens, matches.starts[match], matches.ends[match]))
        if len(known := self._by_spelling) > CACHED_SPELLINGS:
            known.clear()
        keys = list(zip(matches.phrases.tolist(), written, strict=True))
        for phrase, spelling in set(keys).difference(known):
            known[phrase, spelling] = self._closest_row(self._matcher.labels[phrase], spelling)
        return list(map(known.__getitem__, keys))

    def _rows_by_context(
        self, texts: Sequence[str], tokens: Tokens, documents: np.ndarray, matches: Matches
    ) -> list[int]:
        """For the phrases of short labels, which may as well be everyday words."""
        rows, current = [], -1
        for document, start, end, phrase in np.column_stack((documents, *matches)).tolist():
            if document != current:
                current, (first, last) = document, tokens.starts[document : document + 2].tolist()
                context = Context(texts[document], _words(tokens, first, last - 1), self._language)
            possible = [
                number
                for number in self._matcher.labels[phrase]
                if not self._labels[number].caution or is_meant(self._labels[number], context, start - first)
            ]
            rows.append(self._closest_row(possible, "".join(context.tokens[start - first : end - first])))
        return rows

    def _closest_row(self, numbers: Sequence[int], written: str) -> int:
        """One label a term: those spelled most like the text, and among them the preferred ones."""
        if len(numbers) > 1:
            closeness = {number: self._closeness(self._labels[number], written) for number in numbers}
            best = max(closeness.values())
            numbers = list({self._labels[n].term: n for n in numbers if closeness[n] == best}.values())
        if len(numbers) == 1:
            return numbers[0] + 1
        if (key := tuple(numbers)) not in self._rows:
            self._rows[key] = self._candidates.append(key)
        return self._rows[key]

    def _closeness(self, label: SearchLabel, written: str) -> tuple[bool, ...]:
        own = "".join([token for chunk in label.text.split() for token in self._matcher.split(chunk)])
        return own == written, own[:1] == written[0], own.lower() == written.lower(), label.preferred


def _words(tokens: Tokens, start: int, end: int) -> list[str]:
    return list(map(tokens.words.__getitem__, tokens.ids[start:end].tolist()))
