"""BERTopic with its defaults, beside `taxograph topics` with ours, on 5,000 short texts.

python -m benchmarks.topic_bertopic PYTHON_WITH_BERTOPIC
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import table, timed
from benchmarks.topic_speed import SHORT, assigned, first, nmi, ours

PEER = """
import gzip, json, sys
from bertopic import BERTopic

texts = [json.loads(line)["text"] for line in gzip.open(sys.argv[1], "rt", encoding="utf-8")]
print(json.dumps([int(topic) for topic in BERTopic().fit_transform(texts)[0]]))
"""


def main(peer_python: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, store = first("clinc150", SHORT, Path(folder)), Path(folder, "store.db")
        own = ours("taxograph topics", file, store)
        leaves = [path[-1:] for path in assigned(file, store)[1]]
        run = timed([peer_python, "-c", PEER, file])
        topics = [[topic] for topic in json.loads(run.output.splitlines()[-1])]
        peer = {"run": "BERTopic", "seconds": run.seconds, "MB": run.megabytes}
        table(
            [
                row
                | nmi(paths, file, 2)
                | {"topics": len(set(map(str, paths))), "outliers": paths.count([-1])}
                for row, paths in ((own, leaves), (peer, topics))
            ]
        )


if __name__ == "__main__":
    main(sys.argv[1])
