"""Precisions with their intervals, and the agreement between judges."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from taxograph.evaluate.judge.questions import WORDING
from taxograph.evaluate.judge.verdicts import Verdict

Z = 1.959964  # For 95%.


class Precision(NamedTuple):
    taxonomy: str
    task: str
    precision: float | None  # Or the share of intruders found, or of members covered. None without verdicts.
    low: float | None
    high: float | None
    yes: float  # A question on which judges differ counts in part.
    judged: int
    unjudged: int


class Agreement(NamedTuple):
    task: str
    judges: tuple[str, str]
    questions: int
    agreement: float
    kappa: float | None  # None if both always gave one and the same answer.


class Judgement(NamedTuple):
    precisions: list[Precision]
    agreements: list[Agreement]


def wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sound near 0 and 1."""
    margin = Z * math.sqrt(count * share * (1 - share) + Z**2 / 4)
    centre = count * share + Z**2 / 2
    return max(0.0, (centre - margin) / (count + Z**2)), min(1.0, (centre + margin) / (count + Z**2))


def cohens_kappa(pairs: Sequence[tuple[int | None, int | None]]) -> float | None:
    firsts, seconds = (Counter(side) for side in zip(*pairs, strict=True))
    chance = sum(count * seconds[answer] for answer, count in firsts.items()) / len(pairs) ** 2
    return (fmean(a == b for a, b in pairs) - chance) / (1 - chance) if chance < 1 else None


def counted(verdicts: Sequence[Verdict]) -> dict[str, list[Verdict]]:
    """For each answered question, one verdict a judge. A copy counts only without an original."""
    given: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.answer is not None:
            given.setdefault(verdict.key.digest, []).append(verdict)
    return {q: list({v.judge: v for v in each if v.fresh}.values()) or each[:1] for q, each in given.items()}


def settled(verdicts: Sequence[Verdict]) -> dict[str, int]:
    """The answer to each question on which most judges agree."""
    answers = {}
    for digest, given in counted(verdicts).items():
        answer, votes = Counter(verdict.answer for verdict in given).most_common(1)[0]
        if answer is not None and 2 * votes > len(given):
            answers[digest] = answer
    return answers


def judgement(verdicts: Sequence[Verdict]) -> Judgement:
    answered = counted(verdicts)
    asked: dict[tuple[str, str], set[str]] = {}
    for verdict in verdicts:
        for taxonomy in verdict.key.taxonomies:
            asked.setdefault((taxonomy, verdict.key.task), set()).add(verdict.key.digest)
    precisions = []
    for taxonomy, task in sorted(asked, key=lambda pair: (list(WORDING).index(pair[1]), pair[0])):
        digests = asked[taxonomy, task]
        shares = [fmean(v.credit for v in answered[digest]) for digest in digests & answered.keys()]
        share = fmean(shares) if shares else None
        low, high = (None, None) if share is None else wilson(share, len(shares))
        precisions.append(
            Precision(
                taxonomy, task, share, low, high, math.fsum(shares), len(shares), len(digests) - len(shares)
            )
        )
    return Judgement(precisions, list(_agreements(answered)))


def _agreements(answered: dict[str, list[Verdict]]) -> Iterator[Agreement]:
    pairs: dict[tuple[str, str, str], list[tuple[int | None, int | None]]] = {}
    for given in answered.values():
        for one, other in combinations(sorted(given, key=lambda verdict: verdict.judge), 2):
            pairs.setdefault((one.key.task, one.judge, other.judge), []).append((one.answer, other.answer))
    for (task, first, second), answers in sorted(pairs.items()):
        same = fmean(a == b for a, b in answers)
        yield Agreement(task, (first, second), len(answers), same, cohens_kappa(answers))
