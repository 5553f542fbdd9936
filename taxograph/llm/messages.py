"""One chat request, and what came of it."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

BYTES_PER_TOKEN = 3.3  # Tokenizers differ. For JSON this errs a little on the high side.
MAX_ANSWER_CHARACTERS = 200_000

Failure = Literal["too long", "cut off", "malformed", "no answer"]


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def count_tokens(value: Any) -> int:
    """An estimate for a JSON value."""
    return math.ceil((len(as_json(value).encode()) + 1) / BYTES_PER_TOKEN)


@dataclass(frozen=True)
class Request:
    """Users' text goes only into `data`, as JSON strings, and never into the instructions."""

    instructions: str
    data: Mapping[str, Any]
    answer_tokens: int  # Expected.

    @cached_property
    def prompt_tokens(self) -> int:
        return count_tokens(self.instructions) + count_tokens(self.data)

    def body(self, model: str) -> dict[str, Any]:
        """What every OpenAI-compatible service takes."""
        messages = [
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": as_json(self.data)},
        ]
        return {"model": model, "messages": messages, "response_format": {"type": "json_object"}}

    def digest(self, model: str) -> str:
        return hashlib.sha256(as_json(self.body(model)).encode()).hexdigest()[:32]


class Answer(NamedTuple):
    content: Mapping[str, Any] = {}
    failure: Failure | None = None


def parse_completion(completion: Any) -> Answer:
    """The JSON object in a chat completion, which may stand in a code fence or after the model's thoughts."""
    try:
        choice = completion["choices"][0]
        if choice.get("finish_reason") == "length":
            return Answer(failure="cut off")
        text = choice["message"]["content"].rpartition("</think>")[2][:MAX_ANSWER_CHARACTERS]
        return Answer(json.JSONDecoder().raw_decode(text, text.index("{"))[0])
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        return Answer(failure="malformed")
