"""A small causal language model, for what it expects after a prompt."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from taxograph.errors import ModelError
from taxograph.vectors.hub import DECODER, ModelFiles

BATCH_TOKENS = 96  # In one call. Each is compared with all the others, if only to be masked.

Tokens = tuple[int, ...]


class Decoder:
    def __init__(self, name: str) -> None:
        import tokenizers

        from taxograph.vectors.llama import Llama

        files = ModelFiles(name)
        config = files.require("config.json").name
        weights, tokenizer = files.require("model.safetensors"), files.require("tokenizer.json")
        try:
            self.model = Llama(weights, files.settings(config))
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer)).compile()
        except Exception as error:  # The libraries' errors share no other base.
            cause = str(error).partition("\n")[0]
            raise ModelError(f"The model {name!r} cannot be read ({cause}); download it again") from error

    def tokenize(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text).ids)

    def text(self, tokens: Tokens) -> str:
        return self._tokenizer.decode(list(tokens))

    def next_tokens(self, states: np.ndarray) -> np.ndarray:
        """Log probabilities, states by tokens."""
        logits = self.model.logits(states)
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits


@cache
def load_decoder() -> Decoder:
    return Decoder(DECODER)


class PrefixCache:
    """Runs each distinct prefix once, however many sequences start with it. It takes 50 KB a token."""

    def __init__(self, decoder: Decoder, start: "PrefixCache | None" = None) -> None:
        """It knows what `start` knows, and leaves that unchanged."""
        self.decoder = decoder
        self._states: dict[Tokens, np.ndarray] = dict(start._states) if start else {}
        self._keys_and_values: dict[Tokens, np.ndarray] = dict(start._keys_and_values) if start else {}
        self._next_tokens: dict[Tokens, np.ndarray] = {}

    def states(self, sequences: Sequence[Tokens]) -> np.ndarray:
        """The top state after each."""
        new = sorted(_prefixes(sequences) - self._states.keys())
        for start in range(0, len(new), BATCH_TOKENS):
            self._run(new[start : start + BATCH_TOKENS])
        return np.array([self._states[sequence] for sequence in sequences])

    def next_tokens(self, sequences: Sequence[Tokens]) -> list[np.ndarray]:
        """The log probability of every token after each."""
        if new := [each for each in dict.fromkeys(sequences) if each not in self._next_tokens]:
            self._next_tokens.update(zip(new, self.decoder.next_tokens(self.states(new)), strict=True))
        return [self._next_tokens[sequence] for sequence in sequences]

    def _run(self, new: list[Tokens]) -> None:
        old = sorted(_prefixes(new).difference(new))
        column = {prefix: number for number, prefix in enumerate([*old, *new])}
        attends = np.eye(len(column), dtype=bool)
        for prefix in sorted(column):
            if len(prefix) > 1:
                attends[column[prefix]] |= attends[column[prefix[:-1]]]
        model = self.decoder.model
        past = np.array([self._keys_and_values[prefix] for prefix in old]).reshape(-1, *model.cache_shape)
        ids, positions = np.array([(sequence[-1], len(sequence) - 1) for sequence in new]).T
        states, cached = model(ids, positions, past, attends[len(old) :])
        self._states.update(zip(new, states, strict=True))
        self._keys_and_values.update(zip(new, cached, strict=True))


def _prefixes(sequences: Iterable[Tokens]) -> set[Tokens]:
    found: set[Tokens] = set()
    for sequence in sequences:
        while sequence and sequence not in found:
            found.add(sequence)
            sequence = sequence[:-1]
    return found
