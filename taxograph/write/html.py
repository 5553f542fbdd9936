"""The explorer: one HTML file that holds a taxonomy and all that it takes to browse and review it."""

import base64
import gzip
import re
from collections.abc import Mapping
from typing import Any

from taxograph.model import Taxonomy
from taxograph.model.iris import short_hash
from taxograph.write.explorer.content import content
from taxograph.write.explorer.gold import labelled_figures, marked_edges
from taxograph.write.explorer.template import PAGE_FILES, filled_page, script_json

CHUNK = 1000  # Nodes whose details are unpacked together, when one of them is first selected.
# The browser itself then refuses to load anything from outside the file.
POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:"


def explorer(
    taxonomy: Taxonomy,
    *,
    title: str,
    name: str | None = None,
    gold: Taxonomy | None = None,
    figures: Mapping[str, Any] | None = None,
) -> str:
    """`name` is the taxonomy's name in its store, and `figures` are those of `evaluate`."""
    core, details, other_names, numbers = content(taxonomy)
    # The browser keeps verdicts under this key, so they never reach the page of another taxonomy.
    identity = short_hash(script_json([name or title, core]), 16)
    core |= {"title": title, "name": name, "method": taxonomy.provenance.method}
    core |= {"identity": identity, "chunk": CHUNK, "figures": labelled_figures(figures or {})}
    if gold is not None and not taxonomy.topics:
        core["gold"] = marked_edges(taxonomy, gold, numbers)
    chunks = (details[start : start + CHUNK] for start in range(0, len(details), CHUNK))
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<style>{''.join(_texts('.css').values())}</style>",
        f'<script type="importmap">{script_json({"imports": _modules()})}</script>',
    ]
    scripts = [
        _data("core", core),
        _data("other-names", other_names, compress=len(other_names) > CHUNK),
        *(_data(f"details-{n}", chunk, compress=n > 0) for n, chunk in enumerate(chunks)),
        '<script type="module">import "offline.js";</script>',
    ]
    return filled_page(
        PAGE_FILES / "page.html", title=title, head="\n".join(head), scripts="\n".join(scripts)
    )


def _texts(suffix: str) -> dict[str, str]:
    found = {
        file.name: file.read_text("utf-8") for file in PAGE_FILES.iterdir() if file.name.endswith(suffix)
    }
    return dict(sorted(found.items()))


def _modules() -> dict[str, str]:
    """Each as a data URL. Such a URL has no folder, so imports go by the bare names of the import map."""
    bare = {name: re.sub(r'\bfrom "\./', 'from "', text) for name, text in _texts(".js").items()}
    return {name: f"data:text/javascript;base64,{_base64(text.encode())}" for name, text in bare.items()}


def _data(id: str, value: Any, *, compress: bool = False) -> str:
    """What may never be read is compressed, since a browser takes time over every byte."""
    text = script_json(value)
    if compress:
        text = _base64(gzip.compress(text.encode(), 6, mtime=0))
    return f'<script type="application/{"gzip" if compress else "json"}" id="{id}">{text}</script>'


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
