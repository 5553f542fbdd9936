"""The named queries of `cypher/`: one a file, described by its first comment line."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the folder inside the package; a checkout, beside it.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"
TAXONOMY_PARAMETERS = ("taxonomy", "tree", "other", "system", "gold")
NODE_PARAMETERS = ("term", "a", "b", "topic", "document")


class Query(NamedTuple):
    name: str
    description: str
    parameters: tuple[str, ...]
    text: str
    group: str  # `library` for users; `evaluation` and `internal` for the product's own work.


@cache
def queries() -> dict[str, Query]:
    found = {}
    for path in sorted(FOLDER.rglob("*.cypher")):
        lines = path.read_text(encoding="utf-8").splitlines()
        text = "\n".join(line for line in lines if not line.lstrip().startswith("//"))
        used = dict.fromkeys(re.findall(r"\$(\w+)", text))
        parameters = tuple(sorted(used, key=lambda name: name not in TAXONOMY_PARAMETERS))
        group = "library" if path.parent == FOLDER else path.parent.name
        found[path.stem] = Query(path.stem, lines[0].removeprefix("// "), parameters, text, group)
    return found
