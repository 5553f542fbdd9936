"""What a taxonomy's provenance records of the table that it was read from."""

from collections.abc import Mapping

from taxograph.model.hierarchy import Hierarchy


def row_headings(taxonomy: Hierarchy) -> set[str]:
    """The columns that only place a row in the table, and say nothing of its term."""
    reading = taxonomy.provenance.params.get("reading")
    if not isinstance(reading, Mapping) or "headings" not in reading:
        return set()
    return {reading["headings"][reading[role]] for role in ("id", "depth") if role in reading}
