"""OBO 1.2 and 1.4: terms, `is_a`, synonyms and definitions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from taxograph.model import Label
from taxograph.model.iris import escaped
from taxograph.model.labels import prose
from taxograph.read.builder import TaxonomyBuilder

_PURL = "http://purl.obolibrary.org/obo/"
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_UNCOMMENTED = re.compile(r"(?:[^\s\\]|\\.|\s++(?!!|\{[^{}=]*=))*+")
_ID = re.compile(r"(?:[^\s\\!{]|\\.)*+")  # Unlike a name, it ends at any `!` or `{`.
_CONDITIONAL = re.compile(r"[^!{]*\{[^}]*\bgci_(?:relation|filler)\s*=")
_ESCAPE = re.compile(r"\\(.)")
_SYNONYMS = ("synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym")


class Clause(NamedTuple):
    line: int
    tag: str
    value: str


def read_obo(builder: TaxonomyBuilder, text: str) -> None:
    terms: dict[str, list[Clause]] = {}  # Stanzas with one id describe one term.
    spaces: dict[str, str] = {}
    for kind, line, clauses in _stanzas(builder, text):
        if kind == "Term":
            if not (name := next((_id(c.value) for c in clauses if c.tag == "id"), "")):
                raise builder.error_at(line, "this [Term] has no id; give it one")
            terms.setdefault(name, []).extend(clauses)
        elif kind:
            builder.left_out[f"[{kind[:20]}] stanzas"] += 1
        else:
            pairs = (clause.value.split() for clause in clauses if clause.tag == "idspace")
            spaces = {words[0]: words[1] for words in pairs if len(words) > 1}
            builder.left_out["header lines"] = len(clauses)
    obsolete = {key for key, own in terms.items() if any(c[1:] == ("is_obsolete", "true") for c in own)}
    builder.left_out["obsolete terms"] = len(obsolete)
    terms = {key: clauses for key, clauses in terms.items() if key not in obsolete}
    for key, clauses in terms.items():
        _add(builder, key, clauses, spaces)
    for key, clauses in terms.items():
        for clause in (clause for clause in clauses if clause.tag == "is_a"):
            if _CONDITIONAL.match(clause.value):
                builder.left_out["conditional is_a lines"] += 1
                continue
            if not (parent := _id(clause.value)):
                raise builder.error_at(clause.line, "this is_a names no parent; give its id")
            if parent in obsolete:
                builder.left_out["links to obsolete terms"] += 1
                continue
            if parent not in builder.ids:  # Defined in another file; the comment has its name.
                _add(
                    builder,
                    parent,
                    [Clause(clause.line, "name", clause.value.partition("!")[2].strip())],
                    spaces,
                )
            builder.link(builder.ids[key], builder.ids[parent])
    builder.params["reading"] = {"layout": "obo", "description": "OBO"}


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered and trimmed. A line that ends in a backslash goes on in the next."""
    parts: list[str] = []
    for number, raw in enumerate([*re.split("\r\n?|\n", text), ""], 1):
        if raw.endswith("\\") and (len(raw) - len(raw.rstrip("\\"))) % 2:
            parts.append(raw[:-1])
        else:
            yield number - len(parts), ("".join(parts) + raw).strip()
            parts.clear()


def _stanzas(builder: TaxonomyBuilder, text: str) -> Iterator[tuple[str, int, list[Clause]]]:
    kind, start, clauses = "", 1, list[Clause]()
    for number, line in _lines(text):
        if line.startswith("[") and "]" in line:
            yield kind, start, clauses
            kind, start, clauses = line[1 : line.index("]")] or "?", number, []
        elif line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise builder.error_at(number, "expected 'tag: value'; fix that line")
            value = _id(value.strip()).lower() if tag.strip() == "is_obsolete" else value.strip()
            clauses.append(Clause(number, tag.strip(), value))
    yield kind, start, clauses


def _add(builder: TaxonomyBuilder, key: str, clauses: list[Clause], spaces: dict[str, str]) -> None:
    names, labels = [], []
    for line, tag, value in clauses:
        if tag == "name":
            names += [builder.tidy(_plain(value), line)] if _plain(value) else []
        elif tag == "def" or tag in _SYNONYMS:
            if not (found := _QUOTED.match(value)):
                raise builder.error_at(line, f"the text of a {tag} must stand in quotation marks")
            if not (text := prose(_unescaped(found[1]))):
                continue
            # Only an exact synonym names the same concept; the others still help a search.
            exact = found[2] == "EXACT" or tag == "exact_synonym"
            kind = "definition" if tag == "def" else "alt" if exact else "hidden"
            labels.append(Label(kind, builder.language, text if tag == "def" else builder.tidy(text, line)))
        elif tag not in ("id", "is_a", "is_obsolete"):
            builder.left_out[f"{tag[:40]} lines"] += 1
    if not names:
        names = [builder.tidy(key, clauses[0].line)]
        builder.params.setdefault("unlabelled", []).append(names[0])
    labels += [Label("alt", builder.language, name) for name in names[1:]]
    builder.add(key, names[0], _iri(key, spaces), labels)


def _iri(key: str, spaces: dict[str, str]) -> str:
    prefix, colon, local = key.partition(":")
    if not colon or local.startswith("//"):
        return escaped(key)
    return escaped(spaces.get(prefix, f"{_PURL}{prefix}_") + local)


def _id(value: str) -> str:
    found = _ID.match(value)
    return _unescaped(found[0] if found else "")


def _plain(value: str) -> str:
    """Without the `{modifiers}` and `! comment` that may follow it."""
    found = _UNCOMMENTED.match(value)
    return _unescaped(found[0] if found else "").strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: {"n": "\n", "t": "\t", "W": " "}.get(found[1], found[1]), text)
