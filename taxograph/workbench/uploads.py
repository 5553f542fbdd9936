"""Files that the user drops on the page. They are known by an id, so no request can name a path."""

import re
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import IO

from taxograph.errors import NotFoundError

MAX_UPLOAD_BYTES = 200 * 2**20


class Uploads:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="taxograph-", ignore_cleanup_errors=True)
        self._paths: dict[str, Path] = {}

    def add(self, file_name: str, content: IO[bytes]) -> str:
        """Each file has a folder to itself, and keeps the safe part of its name for messages to show."""
        id = secrets.token_hex(8)
        safe_name = re.sub(r"[^\w .-]", "_", file_name)[-60:].strip(". ") or "upload"
        path = Path(self._folder.name, id, safe_name)
        path.parent.mkdir()
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        self._paths[id] = path
        return id

    def path(self, id: str) -> Path:
        if id not in self._paths:
            raise NotFoundError("That upload is gone; choose the file again")
        return self._paths[id]

    def shortened(self, message: str) -> str:
        """With the user's own file names in place of temporary paths."""
        for path in list(self._paths.values()):
            message = message.replace(str(path), path.name)
        return message

    def close(self) -> None:
        self._folder.cleanup()
