"""Completions on disk, a file each, so that a second or an interrupted run pays for none again."""

import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograph.errors import ModelError


@dataclass(frozen=True)
class AnswerCache:
    folder: Path

    def create(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise ModelError(
                f"Cannot cache answers in {self.folder} ({error.strerror}); set TAXOGRAPH_CACHE to a folder"
            ) from error

    def get(self, key: str) -> Any:
        try:
            return json.loads((self.folder / key).read_bytes())
        except (OSError, ValueError):  # Absent, or half written by a run that was killed.
            return None

    def put(self, key: str, completion: Any) -> None:
        (self.folder / key).write_text(json.dumps(completion), encoding="ascii")

    def remove(self, key: str) -> None:
        (self.folder / key).unlink(missing_ok=True)


def default_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("TAXOGRAPH_CACHE") or platformdirs.user_cache_dir("taxograph")) / "llm"
