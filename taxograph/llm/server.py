"""Asks an OpenAI-compatible server, through the official client."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from taxograph import progress
from taxograph.errors import ModelError
from taxograph.llm.cache import AnswerCache, default_folder
from taxograph.llm.messages import Answer, Request, parse_completion

try:
    import openai
except ImportError:
    raise ModelError("--llm needs the OpenAI client; install taxograph with its [llm] extra") from None

RETRIES = 3
SPARE_TOKENS = 2000  # For a model that thinks before it answers.
# Ollama drops what does not fit its context, and says so only by the count of prompt tokens.
TRUNCATED_SHARE, MIN_CONTEXT_TOKENS = 0.5, 1000
_TOO_LONG = re.compile(r"context|too long|too large|too many tokens", re.IGNORECASE)
_OPTIONAL = ("temperature", "max_tokens", "response_format")  # Some models refuse one or another.


class ChatServer:
    def __init__(self, model: str, *, concurrency: int, timeout: float) -> None:
        self.model, self.concurrency = model, concurrency
        key, address = os.environ.get("OPENAI_API_KEY", "").strip(), os.environ.get("OPENAI_BASE_URL")
        if not (key or address):
            raise ModelError("--llm needs OPENAI_BASE_URL for a server of your own, or else OPENAI_API_KEY")
        self._client = openai.OpenAI(api_key=key or "none", timeout=timeout, max_retries=RETRIES)
        url = self._client.base_url
        self.place = f"{url.host}:{url.port}" if url.port else url.host
        self._cache = AnswerCache(default_folder())
        self._cache.create()
        self._refused_settings: set[str] = set()
        self.last_error = ""

    def refresh(self) -> None:
        """The cache is read afresh for each request."""

    def is_answered(self, request: Request) -> bool:
        return self._cache.get(self._key(request)) is not None

    def forget(self, requests: Sequence[Request]) -> None:
        for request in requests:
            self._cache.remove(self._key(request))

    def answers(self, requests: Sequence[Request]) -> list[Answer]:
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            return list(progress.track(pool.map(self._answer, requests), "asking", len(requests)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _answer(self, request: Request) -> Answer:
        if (cached := self._cache.get(self._key(request))) is not None:
            return parse_completion(cached)
        try:
            completion = self._complete(request)
        except (openai.AuthenticationError, openai.PermissionDeniedError, openai.NotFoundError) as error:
            raise ModelError(
                f"{self.place} refuses the model {self.model!r} ({self._describe(error)}); "
                "check its name, OPENAI_BASE_URL and OPENAI_API_KEY"
            ) from None  # The cause may quote the key.
        except ValueError:
            self.last_error = "its reply is not JSON, as from a sign-in page"
            return Answer(failure="no answer")
        except openai.APIError as error:
            self.last_error = reason = self._describe(error)
            is_too_long = isinstance(error, openai.APIStatusError) and _TOO_LONG.search(reason)
            return Answer(failure="too long" if is_too_long else "no answer")
        if not isinstance(completion, dict) or not completion.get("choices"):
            self.last_error = self._describe(completion)
            return Answer(failure="no answer")
        read = (completion.get("usage") or {}).get("prompt_tokens") or 0
        if MIN_CONTEXT_TOKENS <= read <= TRUNCATED_SHARE * request.prompt_tokens:
            return Answer(failure="too long")
        if (answer := parse_completion(completion)).failure != "malformed":  # Another try may do better.
            self._cache.put(self._key(request), {"choices": completion["choices"]})
        return answer

    def _complete(self, request: Request) -> Any:
        body = request.body(self.model)
        body |= {"temperature": 0, "max_tokens": 2 * request.answer_tokens + SPARE_TOKENS}
        while True:
            sent = {name: value for name, value in body.items() if name not in self._refused_settings}
            try:
                return self._client.chat.completions.with_raw_response.create(**sent).http_response.json()
            except openai.BadRequestError as error:
                if not (refused := [name for name in _OPTIONAL if name in sent and name in str(error)]):
                    raise
                self._refused_settings.update(refused)

    def _key(self, request: Request) -> str:
        return request.digest(f"{self.place} {self.model}")

    def _describe(self, error: object) -> str:
        """A server may quote the key that it turns down, whole or in part."""
        if isinstance(error, openai.AuthenticationError):
            return "the key is not accepted"
        return " ".join(str(error).replace(self._client.api_key, "***").split())[:300]
