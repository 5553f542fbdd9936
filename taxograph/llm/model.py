"""A language model, and the account of what it was asked."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NoReturn, Protocol

from taxograph import progress
from taxograph.errors import ModelError, SettingsError, plural, warn
from taxograph.llm.batch import BatchFolder
from taxograph.llm.messages import Answer, Request

MIN_TEST_SCORE = 0.75  # The test's questions are easy: a usable model gets nearly all of them right.


class Transport(Protocol):
    place: str
    last_error: str

    def refresh(self) -> None: ...

    def is_answered(self, request: Request) -> bool: ...

    def answers(self, requests: Sequence[Request]) -> list[Answer]: ...

    def forget(self, requests: Sequence[Request]) -> None: ...


class ScreeningTest(NamedTuple):
    """Requests in the form of the real ones, whose right answers are known."""

    requests: Sequence[Request]
    score: Callable[[Sequence[Answer]], float]  # The share that is right.


@dataclass
class Cost:
    """Estimated, and without the answers that were at hand."""

    requests: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0

    def __str__(self) -> str:
        tokens = f"about {self.prompt_tokens:,} tokens in and {self.answer_tokens:,} out"
        return f"{plural(self.requests, 'request')}, {tokens}"

    def add(self, requests: Sequence[Request]) -> None:
        self.requests += len(requests)
        self.prompt_tokens += sum(request.prompt_tokens for request in requests)
        self.answer_tokens += sum(request.answer_tokens for request in requests)


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """The model `name` at `OPENAI_BASE_URL`, or behind the batch files in the folder `batch`.

    With `dry_run` nothing is sent or written: calls give the built-in result, and `cost` adds up.
    """

    name: str
    batch: str | os.PathLike[str] | None = field(default=None, kw_only=True)
    dry_run: bool = field(default=False, kw_only=True)
    context_tokens: int = field(default=16_000, kw_only=True)
    concurrency: int = field(default=4, kw_only=True)
    timeout: float = field(default=300, kw_only=True)
    cost: Cost = field(default_factory=Cost, init=False)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise SettingsError("The language model has no name; give --llm the one that the server knows")
        if min(self.context_tokens, self.concurrency, self.timeout) <= 0:
            raise SettingsError("context_tokens, concurrency and timeout must be above 0")
        _ = self._transport  # A missing extra or key is reported before any long work.

    def ask(
        self, requests: Sequence[Request], test: ScreeningTest | None = None
    ) -> tuple[list[Answer], float]:
        """The answers, and the model's score in `test`. A model that fails it is asked nothing more."""
        if (transport := self._transport) is not None:
            transport.refresh()
        probes = list(test.requests if test else ())
        self._announce([*probes, *requests], transport)
        if self.dry_run or transport is None:
            return [Answer(failure="no answer")] * len(requests), 1.0
        if self.batch is not None:
            transport.answers([*probes, *requests])  # One batch, not two.
        score = self._screen(test, transport) if test else 1.0
        return transport.answers(requests), score

    def refuse(self, reason: str) -> NoReturn:
        raise ModelError(
            f"The model {self.name!r} is refused: {reason}. Use a stronger one, or leave --llm out"
        )

    def report(self, used: int, noun: str, fallbacks: Counter[str]) -> None:
        if self.dry_run or self._transport is None:
            return
        progress.note(f"{self.name} gave {plural(used, noun)}")
        if fallbacks:
            causes = ", ".join(f"{count:,} {cause}" for cause, count in fallbacks.most_common())
            causes += f" ({self._transport.last_error})" if fallbacks["no answer"] else ""
            warn(f"{plural(fallbacks.total(), noun)} fell back to the built-in result: {causes}")

    def _screen(self, test: ScreeningTest, transport: Transport) -> float:
        answers = transport.answers(test.requests)
        if any(answer.failure in ("no answer", "too long") for answer in answers):
            raise ModelError(
                f"The model {self.name!r} at {transport.place} does not answer ({transport.last_error}); "
                "check the service and try again, or leave --llm out"
            )
        if (score := test.score(answers)) < MIN_TEST_SCORE:
            transport.forget(test.requests)  # A local server may hold another model under this name tomorrow.
            broken = next((f" (its answer was {each.failure})" for each in answers if each.failure), "")
            self.refuse(f"it got {score:.0%} of an easy test right{broken}")
        return score

    def _announce(self, requests: Sequence[Request], transport: Transport | None) -> None:
        new = [request for request in requests if not (transport and transport.is_answered(request))]
        (cost := Cost()).add(new)
        self.cost.add(new)
        at_hand = (
            f"; {plural(len(requests) - len(new), 'answer')} at hand" if len(new) < len(requests) else ""
        )
        progress.note(f"{self.name}: {cost}{at_hand}")

    @cached_property
    def _transport(self) -> Transport | None:
        if self.batch is not None:
            return BatchFolder(self.name, Path(self.batch))
        try:
            from taxograph.llm.server import ChatServer

            return ChatServer(self.name, concurrency=self.concurrency, timeout=self.timeout)
        except ModelError:
            if self.dry_run:  # The cost can be told before a service is chosen.
                return None
            raise


def language_model(llm: str | LanguageModel) -> LanguageModel:
    if not isinstance(llm, str | LanguageModel):
        raise SettingsError(f"llm is a {type(llm).__name__}; give a model's name or a LanguageModel")
    return LanguageModel(llm) if isinstance(llm, str) else llm
