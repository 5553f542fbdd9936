"""Requests and answers as files in OpenAI's batch format. Nothing is sent."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from taxograph.errors import AnswersPending, InputError, plural
from taxograph.llm.messages import Answer, Request, as_json, parse_completion

REQUESTS = "requests.jsonl"


class BatchFolder:
    """Every other `.jsonl` or `.json` file in the folder is read as a batch's output."""

    last_error = "the batch's output holds an error for it"

    def __init__(self, model: str, folder: Path) -> None:
        self.model, self.folder, self.place = model, folder, str(folder)
        self._answers: dict[str, Answer] = {}
        self._files: list[tuple[Path, int, int]] = []
        self.refresh()

    def refresh(self) -> None:
        """Reads the files again if they have changed, as when a batch's output has arrived."""
        paths = sorted(self.folder.glob("*.json*"))
        files = [(path, (status := path.stat()).st_mtime_ns, status.st_size) for path in paths]
        if files == self._files:
            return
        self._answers = {}
        for key, completion in self._completions(paths):
            if key not in self._answers or self._answers[key].failure:
                self._answers[key] = (
                    parse_completion(completion) if completion else Answer(failure="no answer")
                )
        self._files = files

    def is_answered(self, request: Request) -> bool:
        return request.digest(self.model) in self._answers

    def forget(self, requests: Sequence[Request]) -> None:
        """The files are the user's."""

    def answers(self, requests: Sequence[Request]) -> list[Answer]:
        waiting = {each.digest(self.model): each for each in requests if not self.is_answered(each)}
        if not waiting:
            return [self._answers[request.digest(self.model)] for request in requests]
        lines = (
            {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": each.body(self.model)}
            for key, each in waiting.items()
        )
        path = self.folder / REQUESTS
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"{as_json(line)}\n" for line in lines), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {path} ({error.strerror}); give another --llm-batch") from error
        raise AnswersPending(
            f"Wrote {plural(len(waiting), 'request')} to {path}, and stored nothing. "
            "Put the batch's output beside it as a new .jsonl file, and run this again"
        )

    def _completions(self, paths: list[Path]) -> Iterator[tuple[str, Any]]:
        for path in paths:
            for number, line in enumerate(path.read_bytes().splitlines(), 1):
                try:
                    if line.strip() and "body" not in (row := json.loads(line)):
                        response = row.get("response") or {}
                        is_good = response.get("status_code", 200) == 200
                        yield str(row["custom_id"]), response.get("body") if is_good else None
                except (ValueError, KeyError, TypeError, AttributeError) as error:
                    raise InputError(
                        f"Line {number} of {path} is not a batch's output; download it again, or remove it"
                    ) from error
