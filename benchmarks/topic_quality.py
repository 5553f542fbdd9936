"""The default topic tree beside the baseline: NMI, and agreement between seeds."""

import argparse
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import taxograph as tg
from benchmarks import topic_baseline
from benchmarks.measure import table
from benchmarks.topic_corpora import LEVELS, path_of, read_rows

DOCUMENTS, SEEDS = 5000, (0, 1, 2)

Cut = list[tuple[str, ...]]  # Each document's path.


def at(paths: Cut, level: int) -> list[str]:
    """A document that stays at a parent counts as a group of that parent's."""
    return ["/".join(path[:level]) for path in paths]


def scores(runs: list[Cut], gold: Cut) -> dict[str, float]:
    nmi = [np.mean([normalized_mutual_info_score(at(gold, n), at(run, n)) for run in runs]) for n in (1, 2)]
    pairs = [adjusted_rand_score(at(one, 1), at(other, 1)) for one, other in combinations(runs, 2)]
    return {"NMI 1": nmi[0], "NMI 2": nmi[1], "ARI between seeds": np.mean(pairs)}


def mean(rows: list[dict]) -> dict[str, float]:
    return {
        key: float(np.mean([row[key] for row in rows]))
        for key, value in rows[0].items()
        if not isinstance(value, str)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=list(LEVELS))
    parser.add_argument("--only", choices=["taxograph", "baseline"])
    parser.add_argument("--skip", type=int, default=0, help="lines to pass over; tune with 5000")
    parser.add_argument(
        "--cache", type=Path, default=Path(tempfile.gettempdir()), help="for the baseline's vectors"
    )
    given = parser.parse_args()
    ours, theirs = [], []
    for corpus in given.corpora:
        rows = read_rows(path_of(corpus), DOCUMENTS, given.skip)
        texts, gold = [row["text"] for row in rows], [tuple(row["path"]) for row in rows]
        if given.only != "baseline":
            trees = [tg.induce_topics(texts, levels=LEVELS[corpus], seed=seed) for seed in SEEDS]
            runs = [[each.path for each in tg.assign(tree, texts)] for tree in trees]
            ours.append({"method": "taxograph", "corpus": corpus} | scores(runs, gold))
        if given.only != "taxograph":
            file = given.cache / f"taxograph-baseline-{corpus}-{given.skip}.npy"
            if not file.exists():
                np.save(file, topic_baseline.embed(texts))
            cuts = [topic_baseline.paths(np.load(file), LEVELS[corpus], seed) for seed in SEEDS]
            runs = [list(map(tuple, cut.astype(str))) for cut in cuts]
            theirs.append({"method": "baseline", "corpus": corpus} | scores(runs, gold))
    for rows in filter(None, (ours, theirs)):
        table([*rows, {"corpus": "mean"} | mean(rows)])


if __name__ == "__main__":
    main()
