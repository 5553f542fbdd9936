"""Asks a small language model what terms are, by letting it complete Hearst's pattern "X and other ..."."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from taxograph.parallel import cores
from taxograph.terms.languages import is_stop_word
from taxograph.vectors.decoder import Decoder, PrefixCache, Tokens

CONTEXT_TERMS = 40  # Shown before each prompt, to settle senses: "Jaguar" among cars is no cat.
MAX_CHARACTERS = 60  # Of a term.
# One asks for a kind ("apples, pears and other fruits"), and one for a subject ("aspects of billing").
PATTERNS = (" and other", " and other aspects of")
ENDINGS = (".", ",", " in", " such", " like", " that", " with", " for", " as", " to", " on", " from", "\n")
BEAMS = 4, 3, 1  # The phrases kept at each length in tokens.
PRIOR_WEIGHT = 0.6  # A first word that follows all the list's terms, such as "related", says little.
MIN_PRIOR = -6.0  # So that a word gains no more for being rare.
MIN_LOG_PROBABILITY = -7.0  # Of a phrase that is worth going on with.
MIN_OF_WHOLE = -8.0  # The same, with its ending.
TERMS_AT_ONCE, GROUPS_AT_ONCE = 64, 6
MAX_THREADS = 6  # Each holds about 100 MB.

Likelihoods = dict[str, np.ndarray]  # For each name, its log probability after each of `PATTERNS`.


class ListPrompts:
    """The prompts of one list."""

    def __init__(self, decoder: Decoder, terms: Sequence[str], seed: int, jobs: int | None) -> None:
        self.decoder, self._threads = decoder, min(cores(jobs), MAX_THREADS)
        shown = np.random.default_rng(seed).permutation(len(terms))[:CONTEXT_TERMS]
        self._start = decoder.tokenize(f"Items: {_listed([terms[row] for row in shown])}.\n\nWe cover")
        self._context = PrefixCache(decoder)
        self._context.states([self._start])
        self._endings = [decoder.tokenize(ending)[0] for ending in ENDINGS]
        self.states = self.states_after(terms)
        self.next_tokens = decoder.next_tokens(self.states)  # Terms by tokens.
        self.prior = np.log(np.exp(self.next_tokens).mean(axis=0) + 1e-7)

    def states_after(self, terms: Sequence[str]) -> np.ndarray:
        """The model's state when it is about to say what each term is."""
        prompts = [self._prompt([term], PATTERNS[0]) for term in terms]
        parts = [prompts[start : start + TERMS_AT_ONCE] for start in range(0, len(prompts), TERMS_AT_ONCE)]
        with ThreadPoolExecutor(self._threads) as pool:
            return np.concatenate(list(pool.map(lambda part: self._cache().states(part), parts)))

    def names(
        self, groups: Sequence[Sequence[str]], offered: Sequence[Sequence[str]], *, generate: bool = True
    ) -> list[Likelihoods]:
        """For each group of terms, the names that were `offered` and those that the model writes itself."""

        def run(start: int) -> list[Likelihoods]:
            part, known = slice(start, start + GROUPS_AT_ONCE), self._cache()
            prompts = [[self._prompt(terms, pattern) for pattern in PATTERNS] for terms in groups[part]]
            written = self._completions([p for each in prompts for p in each], known) if generate else {}
            names = [
                list(dict.fromkeys([*own, *(name for p in each for name in written.get(p, ()))]))
                for own, each in zip(offered[part], prompts, strict=True)
            ]
            return self._likelihoods(prompts, names, known)

        with ThreadPoolExecutor(self._threads) as pool:
            return [each for part in pool.map(run, range(0, len(groups), GROUPS_AT_ONCE)) for each in part]

    def _cache(self) -> PrefixCache:
        return PrefixCache(self.decoder, self._context)

    def _prompt(self, terms: Sequence[str], pattern: str) -> Tokens:
        return self._start + self.decoder.tokenize(f" {_listed(terms)}{pattern}")

    def _completions(self, prompts: list[Tokens], known: PrefixCache) -> dict[Tokens, list[str]]:
        """Beam search for short phrases."""
        found: dict[Tokens, list[str]] = {prompt: [] for prompt in prompts}
        beams: list[tuple[Tokens, Tokens, float]] = [(prompt, (), 0.0) for prompt in found]
        for width in (*BEAMS, 0):
            longer: dict[Tokens, list[tuple[float, Tokens, float]]] = {prompt: [] for prompt in found}
            rows = known.next_tokens([prompt + phrase for prompt, phrase, _ in beams])
            for (prompt, phrase, score), row in zip(beams, rows, strict=True):
                if phrase and score + self._ends(row) > MIN_OF_WHOLE:
                    found[prompt].append(self.decoder.text(phrase).strip())
                for token in np.flatnonzero(row > MIN_LOG_PROBABILITY - score).tolist() if width else ():
                    if _is_content(self.decoder, token, first=not phrase):
                        own, whole = score + float(row[token]), (*phrase, token)
                        prior = max(float(self.prior[whole[0]]), MIN_PRIOR)
                        longer[prompt].append((PRIOR_WEIGHT * prior - own, whole, own))
            beams = [(p, phrase, own) for p in found for _, phrase, own in sorted(longer[p])[:width]]
        return found

    def _likelihoods(
        self, prompts: list[list[Tokens]], names: list[list[str]], known: PrefixCache
    ) -> list[Likelihoods]:
        tokens = {name: self.decoder.tokenize(f" {name}") for each in names for name in each}
        steps = [
            prompt + tokens[name][:end]
            for own, each in zip(prompts, names, strict=True)
            for prompt in own
            for name in each
            for end in range(len(tokens[name]) + 1)
        ]
        after = dict(zip(steps, known.next_tokens(steps), strict=True))

        def likelihood(prompt: Tokens, phrase: Tokens) -> float:
            words = sum(after[prompt + phrase[:end]][token] for end, token in enumerate(phrase))
            return float(words) + self._ends(after[prompt + phrase])

        return [
            {name: np.array([likelihood(prompt, tokens[name]) for prompt in own]) for name in each}
            for own, each in zip(prompts, names, strict=True)
        ]

    def _ends(self, next_tokens: np.ndarray) -> float:
        return float(np.logaddexp.reduce(next_tokens[self._endings]))


def _listed(terms: Sequence[str]) -> str:
    return ", ".join(term[:MAX_CHARACTERS] for term in terms)


@cache
def _is_content(decoder: Decoder, token: int, *, first: bool) -> bool:
    """A word that can stand in a heading, or the rest of one."""
    text = decoder.text((token,))
    if not (text.isascii() and text.strip().isalpha()):
        return False
    return not is_stop_word(text[1:].lower(), "en") if text[0] == " " else not first
