"""The default method: score parents for each term, then select a forest."""

from taxograph import progress
from taxograph.induce.hypernyms.concepts import Concepts, Proposal
from taxograph.induce.hypernyms.protocol import ParentScorer, ScoringRequest
from taxograph.induce.hypernyms.ranked import run_scorer
from taxograph.induce.hypernyms.selection import select_edges
from taxograph.induce.hypernyms.statements import Statements, log_odds, with_statements


def propose(
    concepts: Concepts,
    builtin: ParentScorer,
    scorer: ParentScorer | None,
    statements: Statements,
    min_score: float | None,
) -> Proposal:
    size = len(concepts.phrases)
    request = ScoringRequest(
        terms=concepts.names,
        phrases=concepts.phrases,
        children=[number for number in range(size) if number != concepts.root],
        eligible=size,
        root=concepts.root,
        language=concepts.language,
        builtin=builtin,
        stated=log_odds(statements),
    )
    ranked = run_scorer(scorer, request)
    with progress.stage("choosing"):
        return with_statements(select_edges(ranked, min_score, rooted=concepts.root is not None), statements)
