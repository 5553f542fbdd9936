"""A topic tree against its documents' own categories, level by level."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from taxograph.errors import InputError
from taxograph.evaluate import counts
from taxograph.model import Taxonomy
from taxograph.model.graph import adjacency
from taxograph.store import graphs
from taxograph.store.engine import Engine
from taxograph.store.queries import queries
from taxograph.store.schema import Header

Path = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class LevelScores:
    """Precision, recall and Fowlkes-Mallows count pairs of documents."""

    level: int
    topics: int
    classes: int
    precision: float | None
    recall: float | None
    fowlkes_mallows: float
    nmi: float
    purity: float


@dataclass(frozen=True, kw_only=True)
class LabelScores:
    documents: int  # Those with a label.
    levels: tuple[LevelScores, ...]


def score_labels(engine: Engine, header: Header, tree: Taxonomy, labels: Sequence[Path]) -> LabelScores:
    """`labels` has a category path for each stored document, in order; an empty one is left out."""
    labelled = [(path, number) for number, path in enumerate(labels) if path]
    if not labelled:
        raise InputError("No document has a category; name the field that holds it with --label-field")
    cells: Counter[tuple[Path, Path]] = Counter()
    ids = graphs.document_ids(engine, header)
    for first in range(0, len(labelled), engine.batch_rows):
        members = adjacency(labelled[first : first + engine.batch_rows])
        paths = list(members)
        classes = [{"number": n, "documents": [ids[d] for d in members[p]]} for n, p in enumerate(paths)]
        params = {"taxonomy": header.name, "classes": classes}
        for row in engine.run(queries()["label_counts"], params, [header]).rows:
            cells[tuple(tree.path(row["topic"])), paths[row["number"]]] += row["documents"]
    depth = max(len(path) for cell in cells for path in cell)
    return LabelScores(documents=len(labelled), levels=tuple(_level(cells, k + 1) for k in range(depth)))


def _level(cells: Counter[tuple[Path, Path]], level: int) -> LevelScores:
    """A document whose path ends higher up stays in the group where it ends."""
    cut: Counter[tuple[Hashable, Hashable]] = Counter()
    for (topics, labels), count in cells.items():
        cut[topics[:level], labels[:level]] += count
    together = counts.pairs(cut)
    return LevelScores(
        level=level,
        topics=len({topic for topic, _ in cut}),
        classes=len({label for _, label in cut}),
        precision=together.precision,
        recall=together.recall,
        fowlkes_mallows=together.fowlkes_mallows,
        nmi=counts.normalized_mutual_information(cut),
        purity=counts.purity(cut),
    )
