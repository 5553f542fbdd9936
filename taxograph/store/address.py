"""Which engine an address means."""

import os
from pathlib import Path

from taxograph.store.engine import Engine


def open_engine(address: str | os.PathLike[str] | None) -> Engine:
    address = os.fspath(address or os.environ.get("TAXOGRAPH_STORE") or "taxograph.db")
    if "://" in address:
        from taxograph.store.server import ServerEngine

        return ServerEngine(address)
    from taxograph.store.file import FileEngine

    return FileEngine(Path(address).expanduser())
