"""Trains the scorer of headings for short English lists, on a judge's grades.

python -m scripts.train_term_scorer ask FOLDER     # writes sheets for a judge
python -m scripts.train_term_scorer read FOLDER    # adds the judge's answers, and writes `GRADES`
python -m scripts.train_term_scorer fit

The lists in `LISTS` were written by a language model, with one natural group a line.
"""

import gzip
import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scripts.train_namer import GOOD_NAME_WEIGHT, MAX_GRADE, Table, ensemble, joined
from taxograph.api.headings import short_list_models
from taxograph.induce.hypernyms.headings.naming import Heading
from taxograph.induce.hypernyms.headings.options import FILE, HeadingOptions, TermGroup
from taxograph.induce.hypernyms.headings.parents import ParentSearch
from taxograph.induce.hypernyms.headings.placement import TermPlacement
from taxograph.induce.hypernyms.headings.search import term_branches
from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.scorer import CoverageScorer

LISTS = Path(__file__).parent / "data" / "term_lists"
GRADES = LISTS.with_name("graded-headings-model-labelled.json.gz")
BRANCHES, PARENTS, SHEETS = 20, 9, 4  # Groups of each list; sheets in all.
FOLDS = 4

QUESTION = """\
Each collection is a list of terms, which is to be shown under headings, as in a shop's menu or on a
page of a directory. For each group of its terms, grade each proposed heading from 0 to 9: how many of nine
random members a reader would expect under it. Give 0 if it would fit most of the whole collection, or is
vague, garbled or in the wrong sense. Take off 2 or 3 if it would fit many other terms of the collection as
well, and 1 to 3 for wording that an editor would not print as a heading. For each group write one line: its
id, then number:grade for each heading that earns 2 or more, as in `menu/3 1:7 4:9`.
"""

Record = dict[str, Any]


def read_list(path: Path) -> dict[str, str]:
    """Each term's natural group, in the order of the terms."""
    lines = (line.split(": ") for line in path.read_text(encoding="utf-8").splitlines())
    return dict(sorted((term, group) for group, terms in lines for term in terms.split(", ")))


def _options(terms: list[str]) -> HeadingOptions:
    return HeadingOptions(terms, short_list_models(jobs=None), seed=0)


def _groups(natural: dict[str, str], options: HeadingOptions) -> list[TermGroup]:
    """Branches of the terms' dendrogram, and of that of their natural groups."""
    chance, placement = random.Random(0), TermPlacement(options)
    branches = [TermGroup(tuple(sorted(node.pre_order()))) for node in term_branches(placement.points)[1]]
    families = [
        Heading(Name(name.lower()), [row for row, own in enumerate(natural.values()) if own == name], [])
        for name in dict.fromkeys(natural.values())
    ]
    parents = ParentSearch(options, placement, set()).groups(families)
    return [*chance.sample(branches, min(BRANCHES, len(branches))), *parents[:PARENTS]]


def _questions(path: Path, records: dict[str, Record]) -> Iterator[str]:
    natural = read_list(path)
    options = _options(terms := list(natural))
    groups = _groups(natural, options)
    yield f"# Collection {path.stem}\n{' | '.join(terms)}\n"
    for number, (group, (names, _)) in enumerate(zip(groups, options.described(groups), strict=True)):
        names = sorted(names, key=str.lower)
        records[key := f"{path.stem}/{number}"] = group._asdict() | {"names": names}
        yield (
            f"## {key}\nMembers: {' | '.join(terms[row] for row in group.rows)}\n"
            f"Headings: {'; '.join(f'{n} {name}' for n, name in enumerate(names, 1))}\n"
        )


def ask(folder: str) -> None:
    records: dict[str, Record] = {}
    for sheet in range(SHEETS):
        lines = [
            line for path in sorted(LISTS.iterdir())[sheet::SHEETS] for line in _questions(path, records)
        ]
        Path(folder, f"sheet{sheet + 1}.md").write_text("\n".join([QUESTION, *lines]), encoding="utf-8")
    Path(folder, "groups.json").write_text(json.dumps(records), encoding="utf-8")


def read(folder: str) -> None:
    records = json.loads(Path(folder, "groups.json").read_text(encoding="utf-8"))
    for file in sorted(Path(folder).glob("answers*.txt")):
        for key, *cells in filter(None, map(str.split, file.read_text(encoding="utf-8").splitlines())):
            given = {int(number): int(grade) for number, grade in (cell.split(":") for cell in cells)}
            names = records[key].pop("names")
            records[key]["grades"] = {name: given.get(number, 0) for number, name in enumerate(names, 1)}
    graded = {key: record for key, record in records.items() if "grades" in record}
    GRADES.write_bytes(gzip.compress(json.dumps(graded).encode(), mtime=0))


def examples() -> Iterator[tuple[str, Table]]:
    """A list's name, and one group's graded headings with their features and `grade`."""
    records = json.loads(gzip.decompress(GRADES.read_bytes()))
    for path in sorted(LISTS.iterdir()):
        own = [record for key, record in records.items() if key.startswith(f"{path.stem}/")]
        groups = [TermGroup(tuple(record["rows"]), tuple(record["headings"])) for record in own]
        described = _options(list(read_list(path))).described(groups, [list(r["grades"]) for r in own])
        for record, (_, columns) in zip(own, described, strict=True):
            yield path.stem, columns | {"grade": np.array([*record["grades"].values()]) / MAX_GRADE}


def fitted(tables: Sequence[Table]) -> CoverageScorer:
    columns = joined(tables)
    grades = columns.pop("grade").astype(np.float32)[:, None]
    inputs = np.array(list(columns.values()), np.float32).T
    return ensemble(list(columns), inputs, grades, 1 + GOOD_NAME_WEIGHT * grades, len(grades) // 2)


def fit() -> None:
    """Also prints how good the chosen headings are on lists that were held out."""
    found, chosen = list(examples()), []
    for fold in range(FOLDS):
        held = {path.stem for path in sorted(LISTS.iterdir())[fold::FOLDS]}
        scorer = fitted([table for name, table in found if name not in held])
        for table in (dict(table) for name, table in found if name in held):
            grades = table.pop("grade")
            chosen.append((grades[scorer.logits(table).argmax()], grades.max()))
    print("Mean grade of the chosen heading, and of the best:", np.mean(chosen, axis=0).round(2))
    fitted([table for _, table in found]).save(FILE)


if __name__ == "__main__":
    {"ask": ask, "read": read, "fit": fit}[sys.argv[1]](*sys.argv[2:])  # type: ignore[operator]
