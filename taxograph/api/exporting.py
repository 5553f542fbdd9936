"""Exporting a stored taxonomy."""

from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from taxograph.api.files import FilePath, export, read_taxonomy
from taxograph.errors import StoreError
from taxograph.model import KnownFile

if TYPE_CHECKING:
    from taxograph.api.store import Store

REMEMBERED_EXPORTS = 20  # Each may be tried as the origin of a file that comes back.


def export_stored(
    store: "Store", name: str, path: FilePath, *, gold: str | None = None, **options: Any
) -> None:
    """Loads only what the format holds. `gold` is a stored taxonomy's name, or a file."""
    from taxograph.write.formats import RDF_FORMATS, format_of
    from taxograph.write.known_files import known_file

    format = format_of(path, options.get("format"))
    taxonomy = store.load(
        name, artifacts=format in ("json", *RDF_FORMATS), documents=format in ("json", "html")
    )
    if gold is not None:
        standard = store.load(gold, artifacts=False) if gold in store else read_taxonomy(gold)
        options |= {"gold": standard}
        if format == "html":
            options |= {"figures": asdict(store.evaluate(name, standard))}
    export(taxonomy, path, name=name, **options)
    if format not in ("json", "html", "graphml") and not taxonomy.topics:
        _remember(
            store, name, known_file("export", path, taxonomy.edits[-1]["id"] if taxonomy.edits else None)
        )


def _remember(store: "Store", name: str, written: KnownFile) -> None:
    """So that `import --replace` can tell what was changed in the file since."""

    def with_export(files: tuple[KnownFile, ...]) -> list[KnownFile]:
        exports = [file for file in files if file.role == "export" and file.path != written.path]
        return [
            *(file for file in files if file.role != "export"),
            *[*exports, written][-REMEMBERED_EXPORTS:],
        ]

    with suppress(StoreError):  # A store that can only be read can still be exported from.
        store.change_files(name, with_export)
