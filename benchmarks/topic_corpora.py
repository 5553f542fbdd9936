"""The labelled corpora of the topic benchmarks."""

import gzip
import json
from itertools import islice
from pathlib import Path

from benchmarks.measure import DATA

LEVELS = {"newsgroups20": (6, 20), "arxiv-abstracts": (3, 25), "clinc150": (10, 150), "onet-tasks": (22, 95)}


def path_of(corpus: str) -> Path:
    return DATA / "corpora" / f"{corpus}.jsonl.gz"


def read_rows(path: Path, count: int | None = None, skip: int = 0) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in islice(lines, skip, count and skip + count)]
