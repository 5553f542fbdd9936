"""A thesaurus's alphabetical listing: each term, and below it lines tagged BT, NT, RT, UF, USE or SN."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from taxograph.model import Cell, Label, Note, fold
from taxograph.model.labels import prose
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.tables.lines import Lines, content_lines

MIN_TAGGED = 0.1  # The share of lines with a tag. One tag may stand before a long list.
MIN_ONE_TAG = 0.4  # If all have the same tag, which may then be the first word of some names.

_NOTES = {"SN": "scopeNote", "HN": "historyNote"}
_TEXTS = (*_NOTES, "DEF")
_TAGGED = re.compile(r"\s*(?:(BT|NT)[GPI]?(\d?)|(RT|UF|USE|SN|HN|DEF|TT))(?:\s?[:.]\s*|\s+)(?=\S)")
_OTHER_TAG = re.compile(r"\s*([A-Z]{2,4}\+?)(?::\s*|\s+)(?=\S)")
_SET_OFF = re.compile(r"\s*[A-Z]+(\d\s*|\d?(\s?[:.]|\t|\s\s)\s*)")  # More than a word and one space.
_SAME_LINE = re.compile(r"(?<=\S)[ \t]{1,80}USE:?[ \t]+(?=\S)")


@dataclass
class _Statement:
    line: int
    term: str
    tag: str = ""  # Empty for the line that starts an entry.
    text: str = ""
    level: int = 1  # The 2 of `NT2`, which is narrower than the `NT1` above it.


def is_tagged(lines: Lines) -> bool:
    tags = [found[1] or found[3] for _, line in lines if (found := _TAGGED.match(line))]
    share = MIN_TAGGED if len(set(tags)) > 1 else MIN_ONE_TAG
    # In a list of country codes, BT and SN occur once each, among other such codes.
    codes = sum(bool(_OTHER_TAG.match(line)) for _, line in lines)
    is_linked = not {"BT", "NT", "UF", "USE"}.isdisjoint(tags)
    are_enough = len(tags) > share * len(lines) and codes < len(lines) and len(tags) > codes / 3
    return is_linked and are_enough and _is_borne_out(lines)


def _is_borne_out(lines: Lines) -> bool:
    """Names start like tags too (`RT PCR`, `USE cases`), so the lines must also behave like a thesaurus's."""
    entries: dict[str, set[str]] = {}  # The tags below each untagged line.
    targets: set[str] = set()
    own: set[str] = set()
    set_off = []
    for _, line in lines:
        if found := _TAGGED.match(line):
            own.add(found[1] or found[3])
            targets.update(fold(part.strip()) for part in line[found.end() :].split(";"))
            set_off.append(bool(_SET_OFF.fullmatch(found[0])))
        else:
            own = entries.setdefault(fold(line.strip()), set())
    if all(set_off) or not targets.isdisjoint(entries):
        return True
    if any("USE" in tags and not tags.isdisjoint({"BT", "NT", "RT", "UF"}) for tags in entries.values()):
        return False  # A non-preferred term has no other links.
    uses = Counter(tag for tags in entries.values() for tag in tags)
    has_hierarchy = "BT" in uses or "NT" in uses
    return max(uses.values(), default=0) > 1 or (has_hierarchy and (len(uses) > 1 or all(entries.values())))


def read_tagged(builder: TaxonomyBuilder, text: str) -> None:
    statements = list(_statements(builder, content_lines(text)))
    entry_terms = {fold(each.term) for each in statements if each.tag == "USE"}
    entry_terms -= {fold(each.term) for each in statements if each.tag in ("BT", "NT")}
    spelling = {fold(each.term): each.term for each in statements}
    headed = {each.term for each in statements}

    def concept(text: str, line: int) -> int:
        name = builder.tidy(text, line)
        if name not in headed and (known := spelling.setdefault(fold(name), name)) != name:
            name = builder.respelled[name] = known
        return builder.add(name, name)

    last: dict[tuple[str, int], int] = {}
    for each in statements:
        if fold(each.term) in entry_terms:
            if each.tag == "USE":
                builder.describe(
                    concept(each.text, each.line), None, [Label("alt", builder.language, each.term)]
                )
            elif each.tag:
                builder.left_out["lines about non-preferred terms"] += 1
            continue
        own = concept(each.term, each.line)
        if not each.tag:
            last.clear()
        elif each.tag in ("BT", "NT"):
            near = last.get((each.tag, each.level - 1), own)
            far = last[each.tag, each.level] = concept(each.text, each.line)
            builder.link(*((near, far) if each.tag == "BT" else (far, near)))
        elif each.tag == "RT":
            builder.relate(own, concept(each.text, each.line))
        elif each.tag != "TT":  # The top term follows from the broader ones.
            _describe(builder, own, each)
    builder.params["reading"] = {"layout": "thesaurus", "description": "a thesaurus listing"}


def _describe(builder: TaxonomyBuilder, concept: int, statement: _Statement) -> None:
    tag, text = statement.tag, prose(statement.text)
    if tag == "UF":
        builder.describe(concept, None, [Label("alt", builder.language, builder.tidy(text, statement.line))])
    elif tag == "DEF":
        builder.describe(concept, None, [Label("definition", builder.language, text)])
    elif tag in _NOTES:
        builder.add_note(concept, Note(_NOTES[tag], builder.language, text))
    else:
        builder.add_cells(concept, (Cell(tag, text),))


def _statements(builder: TaxonomyBuilder, lines: Lines) -> Iterator[_Statement]:
    for statement in _joined(builder, lines):
        is_list = statement.tag in ("BT", "NT", "RT", "UF", "USE")
        for text in filter(str.strip, statement.text.split(";")) if is_list else [statement.text]:
            yield _Statement(statement.line, statement.term, statement.tag, text, statement.level)


def _joined(builder: TaxonomyBuilder, lines: Lines) -> list[_Statement]:
    """An indented line without a tag carries on the one above: a note's next words, or a list's next term."""
    found: list[_Statement] = []
    term_indent = tag_indent = 0
    for number, line in lines:
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        above = found[-1] if found else None
        if tag := _TAGGED.match(line):
            if above is None:
                raise builder.error_at(number, f"{line.strip()[:40]!r} has no term above it; add one")
            found.append(
                _Statement(number, above.term, tag[1] or tag[3], line[tag.end() :], int(tag[2] or 1))
            )
            tag_indent = indent
        elif above and indent > term_indent and (above.tag or _OTHER_TAG.match(line)):
            if (indent <= tag_indent or not above.tag) and (tag := _OTHER_TAG.match(line)):
                found.append(_Statement(number, above.term, tag[1], line[tag.end() :]))
            elif above.tag in _TEXTS:
                above.text += f" {line.strip()}"
            else:
                found.append(_Statement(number, above.term, above.tag, line, above.level))
        else:
            name, *preferred = _SAME_LINE.split(line, 1)
            found.append(_Statement(number, term := builder.tidy(name, number)))
            found += [_Statement(number, term, "USE", text) for text in preferred]
            term_indent = indent
    return found
