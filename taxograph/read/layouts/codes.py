"""A code and a name a row, where the code says what lies above it: `01.1` is under `01`."""

import re
from collections import Counter
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from taxograph.errors import some
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts import code_schemes, depths
from taxograph.read.layouts.code_schemes import Parents
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import HEADED_CODES, MAJORITY, OFFERED, SOME, UNHEADED_CODES
from taxograph.read.tables.grid import Column, Grid, determines

MAX_SUPPORT = HEADED_CODES

_PARENTS: WeakKeyDictionary[Column, Parents] = WeakKeyDictionary()  # Kept from proposing for reading.
_BETWEEN = re.compile("[|;,]")
_TREE_NUMBER = re.compile(r"[A-Z]\d\d(\.\d{3})*")  # As in MeSH, where one concept has several.


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    given = evidence.given
    for code in [given.code] if given.code else filter(_may_hold_codes, evidence.free()):
        if not given.code and code_schemes.are_running_numbers(code.values):
            continue
        support = _support(code)
        if support > OFFERED and code.fill < 1 and depths.places_uncoded_groups(evidence, code):
            support = OFFERED
        for name in name_columns(evidence, code) if support or given.code else []:
            id = given.id or _repeated_id(evidence, code, name)
            fit = determines(code, name) * code.coverage
            yield Reading(layout="codes", support=support * fit, name=name, code=code, id=id)


def _may_hold_codes(column: Column) -> bool:
    role = about(column).role
    if role in ("depth", "parent", "parent_id") or column.uniqueness < MAJORITY:
        return False
    is_token = not any(" " in cell for cell in column.sample)
    is_token &= role in ("code", "id") or all(map(str.isupper, column.sample))
    return column.kind == "code" or is_token


def _split(cell: str) -> list[str]:
    """A cell may hold several codes."""
    if not _BETWEEN.search(cell):
        return [cell[: code_schemes.MAX_CODE]]
    return [part[: code_schemes.MAX_CODE] for part in map(str.strip, _BETWEEN.split(cell)) if part]


def _parents(column: Column) -> Parents:
    if column not in _PARENTS:
        codes = dict.fromkeys(code for cell in column.filled for code in _split(cell))
        _PARENTS[column] = code_schemes.code_parents(list(codes))
    return _PARENTS[column]


def _support(column: Column) -> float:
    parents = _parents(column)
    tops = [code for code, parent in parents.items() if parent is None]
    linked = 1 - len(tops) / max(len(parents), 1)
    if not parents or not linked:
        return 0.0
    # In a real classification, a code with neither parent nor child is a short one.
    tops = list(set(tops) - set(parents.values()))
    lengths = Counter(len(code) for code, parent in parents.items() if parent is not None)
    strays = sum(len(code) in lengths and lengths[len(code)] > 1 for code in tops)
    if is_padded := code_schemes.is_padded(parents):
        strays = sum(not re.search(r"(?i)(00|xx)(-\d)?$", code) for code in tops)
    elif not all(map(str.isalnum, parents)):
        shortest = len(re.findall(r"\w+", min(parents, key=len)))
        strays = sum(len(re.findall(r"\w+", code)) > shortest for code in tops)
    most = HEADED_CODES if about(column)[:2] == ("code", True) else UNHEADED_CODES
    support = most * min(1.0, linked / SOME) * (1 - strays / len(parents)) ** 2
    is_weak = is_padded and max(map(len, parents)) < 4  # A10 and A11 may be siblings.
    if column.is_numeric and about(column).role != "code" and len(parents) < 200:
        # A few ids or amounts start with one another by chance, but do not stand in that order.
        is_plain = all(code.isdecimal() and code[0] != "0" for code in parents)
        is_weak |= is_plain and not code_schemes.in_outline_order(parents, parents)
    return min(support, OFFERED) if is_weak else support


def _repeated_id(evidence: LayoutInput, code: Column, name: Column) -> Column | None:
    """A column of ids that shows several rows to be one concept."""
    for column in evidence.free():
        is_id = about(column).role in ("id", "uri") or (not column.heading and column.kind != "words")
        if is_id and column not in (code, name) and column.fill == 1 and determines(column, name) == 1:
            return column if column.uniqueness < 1 or _TREE_NUMBER.fullmatch(code.sample[0]) else None
    return None


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    codes, names = reading.code, reading.name
    assert codes and names
    is_mesh = all(map(_TREE_NUMBER.fullmatch, codes.sample)) and any("." in code for code in codes.sample)
    keys = reading.id or (None if is_mesh else codes)

    def coded(column: Column) -> list[str]:
        """A row without a code is a note or a subheading, whose place the codes do not give."""
        return [cell if code else "" for cell, code in zip(column.cells, codes.cells, strict=True)]

    concepts = builder.add_rows(grid.rows, coded(names), coded(keys) if keys else None)
    concept_of: dict[str, int] = {}
    for row, concept, cell in zip(grid.rows, concepts, codes.cells, strict=True):
        for code in _split(cell) if concept is not None else []:
            assert concept is not None
            if (first := concept_of.setdefault(code, concept)) != concept:
                raise builder.error_at(
                    row.number,
                    f"the code {code!r} is also that of {builder.terms[first].name!r}; give each its own",
                )
            builder.add_notation(concept, code)
    parents = _parents(codes)
    for code, parent in parents.items():
        if parent in concept_of and code in concept_of and concept_of[code] != concept_of[parent]:
            builder.link(concept_of[code], concept_of[parent])
    if any(c[0].isdigit() for c in parents) and (
        lone := sorted({c for c, p in parents.items() if p is None and c.isalpha()} - set(parents.values()))
    ):
        builder.warnings.append(f"the codes do not say what lies under {some(lone)}; add a column of parents")
    return concepts
