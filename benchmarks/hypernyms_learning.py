"""What the ranker gains from its user.

python -m benchmarks.hypernyms_learning [known] [decisions]
"""

import random
import sys
from collections import Counter
from dataclasses import replace

import taxograph as tg
from benchmarks.hypernyms import CLEAN, OTHERS, edges, folded, induced, texeval, with_mean
from taxograph.api.reviewing import Proposals
from taxograph.edit.review import doubts
from taxograph.model import fold
from taxograph.model.graph import adjacency, reachable

KNOWN_SHARE = 0.2


def known() -> None:
    """The share of the other terms whose best parent is right, with a random fifth of the edges known."""
    rows = []
    for name in [*texeval(CLEAN), *OTHERS]:
        gold = sorted(edges(name))
        told = random.Random(0).sample(gold, round(KNOWN_SHARE * len(gold)))
        rest = {fold(child) for child, _ in gold} - {fold(child) for child, _ in told}
        row = {"gold": name}
        for column, given in (("none known", None), ("a fifth known", told)):
            found = folded(induced(name, attach_all=True, known=given).pairs()) & folded(gold)
            row[column] = len(rest & {child for child, _ in found}) / len(rest)
        rows.append(row)
    with_mean(rows)


def simulated_review(name: str, *, rerank: bool) -> Counter[str]:
    """A reviewer who knows the gold accepts, picks a listed choice, or types the parent's name."""
    taxonomy, gold, counts = induced(name), adjacency(sorted(edges(name))), Counter()
    proposals = Proposals(lambda: taxonomy) if rerank else None
    for verdicts, stored in enumerate(doubts(taxonomy)):
        shown = proposals.revised(stored, verdicts) if proposals else stored
        right = gold.get(stored.name, [])
        offered = [shown.parent_name, *(choice.name for choice in shown.runners_up)]
        parent = next((each for each in [*offered, *right] if each in right), None)
        counts["accepted" if parent == offered[0] else "picked" if parent in offered else "typed"] += 1
        # A wrong edge that is yet to be reviewed may have the parent below the term; it is lifted first.
        ids = int(stored.node[1:]), parent and taxonomy.find_term(parent).id
        if parent and ids[0] in reachable(taxonomy.parents, ids[1]):
            kept = (e for e in taxonomy.edges if e.parent != ids[0] or e.status == "accepted")
            taxonomy = replace(taxonomy, edges=tuple(kept))
        if not parent or ids[0] not in reachable(taxonomy.parents, ids[1]):
            move = {"action": "move", "node": stored.node, "parent": parent and f"#{ids[1]}"}
            taxonomy = replace(tg.apply_edits(taxonomy, [move]), edits=())
    return counts


def decisions() -> None:
    """Corrections for each 100 terms until the taxonomy is the gold, and how many of them must be typed."""
    rows = []
    for name in ("texeval2_science_eurovoc_en", "acm_ccs_methodologies", "google_products_electronics"):
        row = {"gold": name}
        for column, rerank in (("stored", False), ("re-ranked", True)):
            counts = simulated_review(name, rerank=rerank)
            row[f"corrections, {column}"] = 100 * (counts["picked"] + counts["typed"]) / counts.total()
            row[f"typed, {column}"] = 100 * counts["typed"] / counts.total()
        rows.append(row)
    with_mean(rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (known, decisions)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
