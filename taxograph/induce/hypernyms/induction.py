"""The default method: score parents for each term, then select a forest."""

from taxograph import progress
from taxograph.errors import plural
from taxograph.induce.hypernyms.concepts import Concepts, Proposal
from taxograph.induce.hypernyms.guidance import Guidance
from taxograph.induce.hypernyms.protocol import ParentScorer, ScoringRequest
from taxograph.induce.hypernyms.ranked import run_scorer
from taxograph.induce.hypernyms.selection import KNOWN, select_edges
from taxograph.induce.hypernyms.statements import Statements, log_odds, with_statements
from taxograph.model import Edge


def propose(
    concepts: Concepts,
    builtin: ParentScorer,
    scorer: ParentScorer | None,
    statements: Statements,
    guidance: Guidance,
    min_score: float | None,
) -> Proposal:
    size = len(concepts.phrases)
    known, rejected, definitions = guidance.numbered(concepts)
    if known:
        progress.note(f"Keeping {plural(len(known), 'known edge')}, and learning from them")
    placed = {concepts.root, *(child for child, _ in known)}
    request = ScoringRequest(
        terms=concepts.names,
        phrases=concepts.phrases,
        children=[number for number in range(size) if number not in placed],
        eligible=size,
        root=concepts.root,
        language=concepts.language,
        builtin=builtin,
        definitions=definitions,
        known=known,
        rejected=rejected,
        stated=log_odds(statements),
    )
    ranked = run_scorer(scorer, request)
    with progress.stage("choosing"):
        proposal = select_edges(ranked, min_score, rooted=concepts.root is not None, known=known)
    refused = [Edge(*pair, source=KNOWN, status="rejected") for pair in sorted({*rejected} - {*known})]
    return with_statements(Proposal(proposal.edges, proposal.candidates + refused), statements)
