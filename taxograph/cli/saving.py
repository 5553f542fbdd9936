"""What `topics`, `hypernyms` and `import` share: claim a name, do the work, store it."""

from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING

import taxograph as tg

if TYPE_CHECKING:
    from taxograph.model import Taxonomy


def default_name(source: str) -> str:
    return "stdin" if source == "-" else PurePath(source.removesuffix(".gz")).stem


def build_and_save(
    build: "Callable[[], Taxonomy]",
    *,
    source: str,
    name: str | None,
    replace: bool,
    store: str | None,
    corpus: object = None,
) -> "tuple[str, Taxonomy]":
    """The name, and the taxonomy as stored. The store and the name are checked before `build` runs."""
    from taxograph.api.files import with_sources

    name = name or default_name(source)
    with tg.open_store(store) as opened:
        opened.check_name(name, replace=replace)
        taxonomy = with_sources(build(), source)
        return name, opened.save(taxonomy, name=name, replace=replace, rescue=True, corpus=corpus)
