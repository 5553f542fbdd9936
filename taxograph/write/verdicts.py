"""The rejections that an export records."""

from taxograph.model import Edge, Taxonomy


def rejected_edges(taxonomy: Taxonomy) -> list[Edge]:
    """A move rejects the old link too, which is worth recording only if a method had proposed it."""
    patches = (
        (r.get("undo") or {}).get("candidates", {}) for r in taxonomy.edits if r.get("action") == "reject"
    )
    added = (patch["added"] for patch in patches if isinstance(patch.get("added"), list))
    outright = {tuple(key) for keys in added for key in keys}
    return sorted(
        (
            edge
            for edge in taxonomy.candidates
            if edge.status == "rejected" and (edge.source not in ("import", "edit") or edge[:2] in outright)
        ),
        key=lambda edge: edge[:2],
    )
