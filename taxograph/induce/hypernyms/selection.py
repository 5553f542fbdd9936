"""From scored parents to an acyclic taxonomy with runners-up."""

from collections.abc import Sequence

import numpy as np

from taxograph import progress
from taxograph.induce.hypernyms.concepts import Proposal
from taxograph.induce.hypernyms.ranked import RankedParents
from taxograph.model import Edge
from taxograph.model.graph import split_cycles

CUT_OFF_SHARE, MIN_CUT_OFF, MIN_FOREST_CUT_OFF = 0.4, 0.1, 0.2  # Chosen on held-out training hierarchies.
KNOWN = "known"  # The source of an edge that the user gave.
RUNNERS_UP = 3
MIN_RUNNER_UP = 0.02  # Less is not worth a reviewer's glance.


def select_edges(
    ranked: RankedParents, min_score: float | None, *, rooted: bool, known: Sequence[tuple[int, int]] = ()
) -> Proposal:
    scores = ranked.scores * ranked.asked[:, None]
    if min_score is None:
        min_score = max(cut_off(scores[ranked.asked]), 0 if rooted else MIN_FOREST_CUT_OFF)
        if len(scores) > 2:
            progress.note(f"Parents that score under {min_score:.2f} are left out; --min-score changes that")
    chosen = choose(ranked.parents, scores, min_score, known)
    is_chosen = np.arange(scores.shape[1]) == chosen[:, None]
    others = (scores >= MIN_RUNNER_UP) & ~is_chosen
    others &= others.cumsum(axis=1) <= RUNNERS_UP
    edges, candidates = _edges(ranked, is_chosen), _edges(ranked, others)
    if not known:
        return Proposal(edges, candidates)
    # `choose` follows one known parent of each term, so an edge may still close a cycle through another.
    edges, closing = split_cycles([*(Edge(*pair, source=KNOWN, status="accepted") for pair in known), *edges])
    return Proposal(edges, closing + candidates)


def cut_off(scores: np.ndarray, share: float = CUT_OFF_SHARE) -> float:
    """A share of the best expected edge F1, so a list with surer parents gets a higher bar.

    With calibrated probabilities the best share is a half (Lipton et al. 2014).
    """
    best = np.sort(scores.max(axis=1))[::-1]
    expected = 2 * np.cumsum(best) / (np.arange(1, len(best) + 1) + len(best))
    return max(MIN_CUT_OFF, share * float(expected.max(initial=0)))


def choose(
    shortlist: np.ndarray, scores: np.ndarray, min_score: float, known: Sequence[tuple[int, int]] = ()
) -> np.ndarray:
    """Each term's place in its shortlist, or -1. The surest edges go first, and none may close a cycle."""
    rows, places = np.nonzero((scores >= min_score) & (scores > 0))
    order = np.argsort(-scores[rows, places], kind="stable")
    chosen, tops = [-1] * len(shortlist), list(range(len(shortlist)))
    for child, parent in known:
        tops[child] = parent
    rows, places = rows[order], places[order]
    for child, place, top in zip(rows.data, places.data, shortlist[rows, places].data, strict=True):
        if tops[child] == child:
            while tops[top] != top:
                tops[top] = tops[tops[top]]
                top = tops[top]
            if top != child:
                chosen[child], tops[child] = place, top
    return np.array(chosen)


def _edges(ranked: RankedParents, wanted: np.ndarray) -> list[Edge]:
    rows, places = np.nonzero(wanted)
    found = (
        (child, ranked.at(child, place)) for child, place in zip(rows.tolist(), places.tolist(), strict=True)
    )
    return [
        Edge(child, p.parent, p.score, p.source, evidence=p.evidence, model=p.model) for child, p in found
    ]
