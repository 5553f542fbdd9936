"""Ids for the rows that edits have added to an imported table."""

import re
from collections.abc import Callable, Iterator

from taxograph.model import Cell, Taxonomy, Term

_NUMBERED = re.compile(r"(\D*)(\d{1,15})", re.ASCII)


def row_ids(taxonomy: Taxonomy, stated: Callable[[Term], str | None], *, are_codes: bool) -> dict[int, str]:
    """By term id. A new row continues the numbering, past removed rows, or else goes by its name."""
    terms = sorted({term.id: term for term in (*_removed(taxonomy), *taxonomy.terms)}.items())
    ids = {id: own for id, term in terms if (own := stated(term))}
    taken = set(ids.values())
    numbers = _next_numbers(taken, are_codes)
    for id, term in terms:
        if id not in ids:
            ids[id] = next(numbers, None) or (f"{term.name} {id}" if term.name in taken else term.name)
            taken.add(ids[id])
    return ids


def _next_numbers(taken: set[str], are_codes: bool) -> Iterator[str]:
    """Such as 008 after 007, or A4 after A3. Nothing if the ids are not numbered alike."""
    parts = [found.groups() for id in taken if (found := _NUMBERED.fullmatch(id))]
    if len(parts) < len(taken) or len({prefix for prefix, _ in parts}) != 1:
        return
    number = max(int(digits) for _, digits in parts)
    if are_codes and number > 2 * len(parts):  # Sparse codes have a meaning, which the next one would claim.
        return
    width = min(len(digits) for _, digits in parts)
    while True:
        number += 1
        yield f"{parts[0][0]}{number:0{width}}"


def _removed(taxonomy: Taxonomy) -> Iterator[Term]:
    """As far as the edit log knows them."""
    for record in taxonomy.edits:
        for _, row in (record.get("undo") or {}).get("terms", {}).get("removed", ()):
            cells, codes = tuple(map(Cell._make, row.get("columns", ()))), tuple(row.get("notations", ()))
            yield Term(row["id"], row["name"], row.get("uri"), notations=codes, columns=cells)
