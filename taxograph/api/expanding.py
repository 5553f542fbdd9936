"""Places new terms in a finished taxonomy."""

import os
from collections.abc import Iterable, Sequence

from taxograph.errors import SettingsError
from taxograph.induce.hypernyms.concepts import check_terms
from taxograph.induce.hypernyms.expansion import Placement, language_of, place_terms
from taxograph.induce.hypernyms.protocol import ParentScorer
from taxograph.induce.hypernyms.ranker.scorer import Ranker
from taxograph.llm.model import LanguageModel
from taxograph.llm.parents import parent_scorer
from taxograph.model import Taxonomy
from taxograph.read.terms import read_term_table
from taxograph.vectors.protocol import Encoder


def expand(
    taxonomy: Taxonomy,
    terms: str | os.PathLike[str] | Iterable[str],
    *,
    top: int = 5,
    encoder: str | Encoder | None = None,
    scorer: ParentScorer | None = None,
    llm: str | LanguageModel | None = None,
    column: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
) -> list[Placement]:
    """Ranked parents for each of `terms`, in order. In a topic tree the parents are topics."""
    if top < 1:
        raise SettingsError(f"--top is {top}; give 1 or more")
    scorer = parent_scorer(scorer, llm)
    rows = read_term_table(terms, column=column, encoding=encoding)
    check_terms(names := [row.name for row in rows])
    definitions = {row.name: row.definition for row in rows if row.definition}
    ranker = Ranker(encoder, language_of(taxonomy), jobs)
    return place_terms(taxonomy, names, definitions, ranker, scorer, top)


def add_placements(taxonomy: Taxonomy, placements: Sequence[Placement]) -> Taxonomy:
    """Each new term goes under its best parent, as a proposed edge and an edit that can be undone."""
    from taxograph.api.editing import apply_edits

    if taxonomy.topics:
        raise SettingsError(
            "A topic's terms come from its documents, so none can be added; leave --apply out"
        )
    best = {each.term: each.parents[0] for each in placements if each.parents and not each.known}
    edits = [
        {"action": "add", "node": term, "parent": f"#{parent.id}", "score": parent.score, "source": "expand"}
        | ({"source": parent.source, "model": parent.model} if parent.model else {})
        for term, parent in best.items()
    ]
    return apply_edits(taxonomy, edits)
