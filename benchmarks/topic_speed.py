"""`taxograph topics` beside the baseline, as whole commands: on abstracts, short texts and titles."""

import argparse
import csv
import gzip
import json
import sys
import tempfile
from itertools import chain, cycle, islice
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

from benchmarks.measure import TAXOGRAPH, Run, table, timed
from benchmarks.topic_corpora import LEVELS, path_of, read_rows

ABSTRACTS, SHORT, TITLES, SHEET_ROWS = 20_471, 5000, 844_759, 1_000_000


def first(corpus: str, count: int, folder: Path) -> Path:
    file = folder / f"{corpus}-{count}.jsonl.gz"
    with gzip.open(path_of(corpus)) as source, gzip.open(file, "wb", compresslevel=1) as target:
        target.writelines(islice(source, count))
    return file


def baseline(
    corpus: str, size: int, sample: int | None, levels: tuple[int, int], folder: Path
) -> tuple[dict, Run]:
    """From a sample, the time is that of a tiny run plus the rest in proportion, so start-up counts once."""
    command = [sys.executable, "-m", "benchmarks.topic_baseline"]
    if sample is None:
        run = timed([*command, path_of(corpus), *levels])
        return {"run": "baseline", "seconds": run.seconds, "MB": run.megabytes}, run
    tiny = timed([*command, first(corpus, 10, folder), 2, 4])
    run = timed([*command, first(corpus, sample, folder), *levels])
    seconds = tiny.seconds + (run.seconds - tiny.seconds) * size / sample
    return {"run": f"baseline, extrapolated from {sample:,}", "seconds": seconds}, run


def ours(label: str, file: Path, store: Path, *options: object) -> dict:
    run = timed([*TAXOGRAPH, "topics", file, "--name", "tree", "--store", store, *options])
    print(label, {stage: round(seconds, 1) for stage, seconds in run.stages.items()}, file=sys.stderr)
    return {"run": label, "seconds": run.seconds, "MB": run.megabytes}


def assigned(file: Path, store: Path) -> tuple[dict, list[list[str]]]:
    run = timed([*TAXOGRAPH, "assign", "tree", file, "--store", store])
    paths = [json.loads(line)["path"] for line in run.output.splitlines()]
    return {"run": "taxograph assign, the same documents", "seconds": run.seconds, "MB": run.megabytes}, paths


def nmi(paths: list, file: Path, level: int) -> dict[str, float]:
    pairs = [(row["path"], path) for row, path in zip(read_rows(file), paths, strict=True) if "path" in row]
    gold, found = ([str(pair[side][:level]) for pair in pairs] for side in (0, 1))
    return {f"NMI {level}": normalized_mutual_info_score(gold, found)}


def abstracts(folder: Path, sample: int | None) -> None:
    file, levels, store = path_of("arxiv-abstracts"), LEVELS["arxiv-abstracts"], folder / "abstracts.db"
    row = ours("taxograph topics --levels 3,25", file, store, "--levels", "{},{}".format(*levels))
    again, paths = assigned(file, store)
    peer, run = baseline("arxiv-abstracts", ABSTRACTS, sample, levels, folder)
    peer |= {} if sample else nmi(json.loads(run.output), file, 2)
    table([row | {"times as fast": peer["seconds"] / row["seconds"]} | nmi(paths, file, 2), peer, again])


def short(folder: Path, sample: int | None) -> None:
    file, levels, store = first("clinc150", SHORT, folder), LEVELS["clinc150"], folder / "short.db"
    row = ours("taxograph topics --levels 10,150", file, store, "--levels", "{},{}".format(*levels))
    run = timed([sys.executable, "-m", "benchmarks.topic_baseline", file, *levels])
    peer = {"run": "baseline", "seconds": run.seconds, "MB": run.megabytes} | nmi(
        json.loads(run.output), file, 2
    )
    table(
        [row | {"times as fast": run.seconds / row["seconds"]} | nmi(assigned(file, store)[1], file, 2), peer]
    )


def sheet(folder: Path, sample: int | None) -> None:
    """A million rows out as CSV, down a tree of 50,000 titles."""
    titles, rows, store = first("cs-titles", 50_000, folder), folder / "rows.csv", folder / "sheet.db"
    ours("taxograph topics --depth 2", titles, store, "--depth", 2)
    texts = islice(cycle(row["text"] for row in read_rows(titles)), sample or SHEET_ROWS)
    with rows.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(chain([("id", "text")], enumerate(texts)))
    run = timed([*TAXOGRAPH, "assign", "tree", rows, "-o", folder / "out.csv", "--store", store])
    table([{"run": "taxograph assign -o out.csv", "seconds": run.seconds, "MB": run.megabytes}])


def titles(folder: Path, sample: int | None) -> None:
    file, store = path_of("cs-titles"), folder / "titles.db"
    row = ours("taxograph topics --depth 3", file, store, "--depth", 3)
    again, paths = assigned(file, store)
    tenth = ours(
        "the same on a tenth", first("cs-titles", TITLES // 10, folder), folder / "tenth.db", "--depth", 3
    )
    levels = tuple(len({tuple(path[:level]) for path in paths if len(path) >= level}) for level in (1, 3))
    peer, _ = baseline("cs-titles", TITLES, sample, levels, folder)
    table(
        [row | {"times as fast": peer["seconds"] / row["seconds"]} | nmi(paths, file, 1), peer, tenth, again]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {"abstracts": abstracts, "short": short, "titles": titles, "sheet": sheet}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sample", type=int, help="extrapolate the baseline from this many documents")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[given.part](Path(folder), given.sample)


if __name__ == "__main__":
    main()
