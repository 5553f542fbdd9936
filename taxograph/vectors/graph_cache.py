"""ONNX graphs that are made from a published model are kept in the hub's cache."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path


def cached_graph(key: object, build: Callable[[], bytes]) -> Path | bytes:
    """`key` is whatever the graph depends on."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    cached = Path(HF_ASSETS_CACHE, "taxograph", f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.onnx")
    if cached.is_file():
        return cached
    graph = build()
    partial = cached.with_suffix(f".{os.getpid()}")
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(graph)
        return partial.replace(cached)
    except OSError:  # A cache may be read-only.
        return graph
