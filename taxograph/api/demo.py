"""Real, openly licensed material for `taxograph demo`, all of it from installed dependencies."""

import ast
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from taxograph.model import Edge, Provenance, Taxonomy, Term
from taxograph.model.graph import split_cycles
from taxograph.write.atomic import write_text

PACKAGES = ("scipy", "sklearn")
ROOT = "Topic"
MIN_WORDS = 15
_SKIPPED = {"tests", "test", "_lib", "externals", "_external", "utils", "scripts"}
_SECTION = re.compile(r"\n[A-Z][\w ]+\n-{3,}")
_MARKUP = re.compile(r"^\s*(\.\. |>>> |Read more in).*$|:\w+:`[^`]*`|``?[^`]*``?", re.MULTILINE)


def docstrings() -> dict[str, str]:
    """What the public classes and functions of SciPy and scikit-learn say that they do, by their names."""
    texts = (
        (name, " ".join(_MARKUP.sub(" ", _SECTION.split(doc)[0]).split()))
        for name, doc in _public_docstrings()
    )
    names = {text: name for name, text in texts if text.count(" ") >= MIN_WORDS}
    # Each becomes a file, and some file systems ignore letter case.
    return dict({name.lower(): (name, text) for text, name in names.items()}.values())


def _public_docstrings() -> Iterator[tuple[str, str]]:
    for package in PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            if _SKIPPED.isdisjoint(parts):
                for node in ast.parse(path.read_bytes()).body:
                    if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
                        yield f"{package}.{parts[0]}.{node.name}", ast.get_docstring(node) or ""


def pypi_topics() -> Taxonomy:
    """The `Topic ::` tree of the Python Package Index, which no inducer looks up or was trained on."""
    from trove_classifiers import sorted_classifiers

    paths = [each.split(" :: ") for each in sorted_classifiers if each.startswith(f"{ROOT} ::")]
    ids = {name: n for n, name in enumerate(dict.fromkeys(name for path in paths for name in path))}
    pairs = dict.fromkeys((ids[path[n]], ids[path[n - 1]]) for path in paths for n in range(1, len(path)))
    return Taxonomy(
        terms=tuple(Term(n, name) for name, n in ids.items()),
        edges=tuple(split_cycles([Edge(*pair) for pair in pairs])[0]),
        root=ids[ROOT],
        provenance=Provenance(role="gold"),
    )


def write_inputs(folder: Path, texts: dict[str, str], gold: Taxonomy) -> None:
    """So that the same runs can be made by hand."""
    write_text(folder / "docstrings.txt", (f"{text}\n" for text in texts.values()))
    (folder / "docstrings").mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / "docstrings" / f"{name}.txt").write_text(text, "utf-8")
    write_text(folder / "pypi-topics.txt", (f"{term.name}\n" for term in gold.terms))
    write_text(folder / "pypi-gold.tsv", (f"{child}\t{parent}\n" for child, parent in gold.pairs()))
