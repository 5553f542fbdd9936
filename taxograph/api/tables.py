"""Results as a spreadsheet: the user's own rows with topics or terms added, and counts by a column."""

import os
from collections import deque
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from taxograph.model import Corpus, TaggedDocument, Taxonomy
from taxograph.write.document_table import AnnotatedTable, Annotation
from taxograph.write.guards import refuse_overwriting_input
from taxograph.write.sheet import check_sheet_path, write_sheet

if TYPE_CHECKING:
    from taxograph.induce.topics.assign import Assignment

FilePath = str | os.PathLike[str]
TERM_SEPARATOR = "; "


def tabulate_topics(
    tree: Taxonomy,
    corpus: Corpus,
    assignments: "Iterable[Assignment]",
    *,
    output: FilePath | None = None,
    count_by: str | Sequence[str] = (),
    force: bool = False,
) -> list[list[object]]:
    """Writes the corpus's rows to `output`, with `topic_1`, `topic_2`, ..., `score` and `fits`.

    `assignments` is `assign(tree, corpus)`. Returns the counts by the columns `count_by`, header first.
    """
    depth = max(topic.depth for topic in tree.topics)
    levels = [f"topic_{level}" for level in range(1, depth + 1)]

    def annotation(found: "Assignment") -> Annotation:
        path = (*found.labels, *[""] * (depth - len(found.labels)))
        return Annotation([*path, found.scores[-1] if found.scores else None, found.fits], [path])

    added = [*levels, "score", "fits"]
    return _tabulate(tree, corpus, map(annotation, assignments), added, levels, output, count_by, force)


def tabulate_terms(
    taxonomy: Taxonomy,
    corpus: Corpus,
    tagged: Iterable[TaggedDocument],
    *,
    output: FilePath | None = None,
    count_by: str | Sequence[str] = (),
    force: bool = False,
) -> list[list[object]]:
    """As `tabulate_topics`, for `tag(taxonomy, corpus)`. The added columns are `terms` and `mentions`."""

    def annotation(found: TaggedDocument) -> Annotation:
        names = [taxonomy.term[term].name for term in found.terms]
        return Annotation([TERM_SEPARATOR.join(names), sum(found.counts)], [(name,) for name in names])

    return _tabulate(
        taxonomy, corpus, map(annotation, tagged), ["terms", "mentions"], ["term"], output, count_by, force
    )


def _tabulate(
    taxonomy: Taxonomy,
    corpus: Corpus,
    annotations: Iterable[Annotation],
    added: list[str],
    counted: list[str],
    output: FilePath | None,
    count_by: str | Sequence[str],
    force: bool,
) -> list[list[object]]:
    """Annotations are made as they are asked for, so every check here comes before the long work."""
    if output is not None:
        check_sheet_path(output, force=force)
        if not force:
            refuse_overwriting_input(taxonomy, corpus, output)
    own = corpus.rows()
    table = AnnotatedTable(own.header, added, [count_by] if isinstance(count_by, str) else count_by)
    rows = table.rows(own.rows, annotations)
    if output is None:
        deque(rows, maxlen=0)
    else:
        write_sheet(output, rows, delimiter=";" if own.delimiter == ";" else ",")
    return table.counts(counted)
