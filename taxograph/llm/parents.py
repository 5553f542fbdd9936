"""A parent scorer that mixes a language model's choices with the built-in ranker's probabilities."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from taxograph import progress
from taxograph.errors import SettingsError
from taxograph.induce.hypernyms.protocol import ParentScorer, ScoredParent, ScoringRequest
from taxograph.induce.hypernyms.selection import MIN_RUNNER_UP, choose
from taxograph.llm.messages import Answer
from taxograph.llm.model import LanguageModel, language_model
from taxograph.llm.parent_prompts import SCREENING_TEST, ParentPrompts, answer_map
from taxograph.model import fold

SOURCE = "llm"
MAX_WEIGHT = 0.8  # The rest is the ranker's, so an edge on which the two disagree scores lower.
SURE_SHARE, MIN_SURE_SCORE = 0.25, 0.3  # We are sure of the ranker's best quarter, down to this score.
# Agreement with the sure edges: below the first a model is refused, and from the second it has full weight.
# They are low because in a product catalogue the ranker itself is wrong about half of those.
MIN_AGREEMENT, FULL_AGREEMENT = 0.2, 0.4
TEST_EXPONENT = 3  # Each mistake in the easy screening test stands for several on a real list.
PRIOR_EDGES = 8  # A short list has too few sure edges to condemn a model that passed the screening test.
HIDDEN_EDGES = 12  # Settled edges that are asked again, as a test.
SHORTLIST = 12
ROUNDS = 4  # Each with half the context of the one before.
KEPT_PARENTS = 5

Choices = dict[int, int | None]  # None: the model says that the list holds no parent.


def parent_scorer(scorer: ParentScorer | None, llm: str | LanguageModel | None) -> ParentScorer | None:
    """The one that a caller's options ask for; None is the built-in ranker."""
    if scorer is not None and llm is not None:
        raise SettingsError("Both scorer and llm would choose the parents; give one of them")
    return scorer if llm is None else LanguageModelScorer(language_model(llm))


@dataclass(frozen=True)
class LanguageModelScorer:
    model: LanguageModel

    def score(self, request: ScoringRequest, /) -> Mapping[int, Sequence[ScoredParent]]:
        shortlists, best = {}, {}
        for child, ranked in request.ranked.items():
            shortlists[child] = [each.parent for each in ranked[:SHORTLIST]]
            # A model that puts everything under the root would agree with those edges too.
            if ranked and ranked[0].score >= MIN_SURE_SCORE and ranked[0].parent != request.root:
                best[child] = ranked[0].score
        surest = sorted(best, key=best.__getitem__, reverse=True)[: int(SURE_SHARE * len(shortlists))]
        sure = {child: shortlists[child][0] for child in surest}
        settled = dict(request.known)
        asked = [child for child in request.children if child not in settled]
        hidden = _hidden_edges(request, len(asked))
        prompts = ParentPrompts(request, shortlists, {c: p for c, p in settled.items() if c not in hidden})
        choices, failures, test_score = self._ask(prompts, [*asked, *hidden])
        if not choices:
            self.model.report(0, "parent", Counter(failures[child] for child in asked))
            return request.ranked
        invalid = sum(
            cause in ("not in the list", "left out") for c, cause in failures.items() if c not in choices
        )
        weight = MAX_WEIGHT * test_score**TEST_EXPONENT * len(choices) / (len(choices) + invalid)
        weight *= self._trust(request, choices, sure | hidden)
        for child in _closing_cycles(choices, request):
            del choices[child]
            failures[child] = "closed a cycle"
        fallbacks = Counter(failures[child] for child in asked if child not in choices)
        self.model.report(sum(choices.get(child) is not None for child in asked), "parent", fallbacks)
        return {
            child: self._mixed(request, child, choices[child], weight)
            if child in choices and child not in settled
            else request.ranked[child][:KEPT_PARENTS]
            for child in request.children
        }

    def _ask(self, prompts: ParentPrompts, terms: list[int]) -> tuple[Choices, dict[int, str], float]:
        """What was too long for the model is asked again in smaller parts."""
        choices: Choices = {}
        failures: dict[int, str] = {}
        context, test_score, reader = self.model.context_tokens, 1.0, _AnswerReader(prompts)
        for number in range(ROUNDS):
            if not (chunks := list(prompts.chunks(terms, context))):
                break
            requests = [prompts.prompt(chunk, context) for chunk in chunks]
            answers, score = self.model.ask(requests, None if number else SCREENING_TEST)
            test_score, terms = min(test_score, score), []
            for chunk, sent, answer in zip(chunks, requests, answers, strict=True):
                reader.read(chunk, answer, choices, failures)
                if answer.failure in ("too long", "cut off"):
                    terms += chunk
                    needed = sent.prompt_tokens if answer.failure == "too long" else 3 * sent.answer_tokens
                    context = min(context, (needed + sent.answer_tokens) // 2)
        return choices, failures, test_score

    def _trust(self, request: ScoringRequest, choices: Choices, sure: Mapping[int, int]) -> float:
        """From 0 to 1, by the worse of two checks. The second also works on a list with no sure edge."""
        parent = {**dict(request.known), **choices}

        def agrees(child: int) -> bool:  # So does a choice just below the sure parent.
            above = parent[child]
            return sure[child] in (above, parent.get(above) if above is not None else None)

        def is_plausible(child: int) -> bool:
            return any(p.parent == choices[child] and p.score >= MIN_RUNNER_UP for p in request.ranked[child])

        placed = [child for child in request.children if choices.get(child) not in (None, request.root)]
        checks = {
            "it agrees with {} of the {} edges that we are sure of": [
                agrees(c) for c in sure if c in choices
            ],
            "the ranker finds {} of its {} parents plausible": list(map(is_plausible, placed)),
        }
        worst = FULL_AGREEMENT
        for words, results in checks.items():
            finding = words.format(f"{sum(results):,}", f"{len(results):,}")
            worst = min(worst, (sum(results) + PRIOR_EDGES * FULL_AGREEMENT) / (len(results) + PRIOR_EDGES))
            if worst < MIN_AGREEMENT:
                self.model.refuse(finding)
            if results:
                progress.note(f"{self.model.name}: {finding}")
        return (worst - MIN_AGREEMENT) / (FULL_AGREEMENT - MIN_AGREEMENT)

    def _mixed(
        self, request: ScoringRequest, child: int, choice: int | None, weight: float
    ) -> list[ScoredParent]:
        ranked = request.ranked[child]
        others = (each._replace(score=(1 - weight) * each.score) for each in ranked if each.parent != choice)
        parents = list(islice(others, KEPT_PARENTS))
        if choice is None:
            return parents
        own = next((each for each in ranked if each.parent == choice), ScoredParent(choice, 0.0))
        reasons = [f"{self.model.name} chose it", *own.evidence]
        if ranked and ranked[0].parent != choice:
            reasons.append(f"the ranker prefers {request.terms[ranked[0].parent]!r}")
        score = weight + (1 - weight) * own.score
        return [ScoredParent(choice, score, SOURCE, self.model.name, tuple(reasons)), *parents]


class _AnswerReader:
    """Takes only a listed term as a parent, and only for the terms that were asked about."""

    def __init__(self, prompts: ParentPrompts) -> None:
        self.prompts, self.rejected = prompts, set(prompts.request.rejected)
        eligible = list(enumerate(prompts.texts[: prompts.request.eligible]))[::-1]
        self.number = {fold(text): term for term, text in eligible} | {text: term for term, text in eligible}

    def read(self, chunk: list[int], answer: Answer, choices: Choices, failures: dict[int, str]) -> None:
        given = answer_map(answer)
        for child in chunk:
            name = given.get(fold(self.prompts.texts[child]), "")
            parent = self.number.get(text := str(name).strip(), self.number.get(fold(text)))
            if name is None:
                choices[child] = None
            elif parent is None:
                failures[child] = answer.failure or ("not in the list" if name else "left out")
            elif parent == child or (child, parent) in self.rejected:
                failures[child] = "closed a cycle" if parent == child else "rejected before"
            else:
                choices[child] = parent


def _hidden_edges(request: ScoringRequest, asked: int) -> dict[int, int]:
    """Of terms with one parent, and so few that they add little to the cost."""
    parents = Counter(child for child, _ in request.known)
    edges = sorted(edge for edge in request.known if parents[edge[0]] == 1)
    return dict(random.Random(0).sample(edges, min(len(edges), HIDDEN_EDGES, asked // 4)))


def _closing_cycles(choices: Choices, request: ScoringRequest) -> list[int]:
    """The choice that is dropped from a cycle is the one that the ranker likes least."""
    size, settled = len(request.terms), dict(request.known)
    parents, scores = np.zeros((size, 1), int), np.zeros((size, 1))
    proposed = {c: p for c, p in choices.items() if p is not None and c not in settled}
    for child, parent in proposed.items():
        liked = sum(each.score for each in request.ranked[child] if each.parent == parent)
        parents[child], scores[child] = parent, 1 + liked
    for child, parent in settled.items():
        parents[child], scores[child] = parent, 3
    kept = choose(parents, scores, 0)
    return [child for child in proposed if kept[child] < 0]
