"""A topic tree from one month to the next, on CLINC150: fit, update, teaching and carried-over edits."""

import argparse
import random
import time
import warnings
from collections import Counter
from statistics import mean
from typing import NamedTuple

from sklearn.metrics import roc_auc_score

import taxograph as tg
from benchmarks.measure import table
from benchmarks.topic_corpora import path_of, read_rows
from taxograph.api.editing import carry_over

PURE = 0.8


class Months(NamedTuple):
    first: list[dict]  # Without the held-back intents.
    second: list[dict]
    held: list[str]


def intent(row: dict) -> str:
    return row["path"][1]


def months(first: int, second: int, offset: int) -> Months:
    """Every fifth intent, in alphabetical order from `offset`, is held back from the first month."""
    rows = read_rows(path_of("clinc150"))
    held = sorted(set(map(intent, rows)))[offset::5]
    random.Random(offset).shuffle(rows)
    return Months([r for r in rows[:first] if intent(r) not in held], rows[first : first + second], held)


def upkeep(first: int, second: int, offset: int) -> dict:
    data = months(first, second, offset)
    tree = tg.induce_topics(data.first)
    is_new = [intent(row) in data.held for row in data.second]
    before = list(tg.assign(tree, data.second))
    update = tg.update(tree, data.second)
    added = update.tree.documents[len(tree.documents) :]
    rows = list(zip(is_new, before, added, strict=True))
    return {
        "first month": len(data.first),
        "second": len(data.second),
        "AUROC": roc_auc_score(is_new, [-each.fit for each in before]),
        "old flagged": mean(not was.fits for new, was, _ in rows if not new),
        "old keep their path": mean(now.topic in tree.topic for new, _, now in rows if not new),
        "new in new topics": mean(now.topic not in tree.topic for new, _, now in rows if new),
        "topics proposed": len(update.new),
        "their purity": _purity(
            [(d.topic, intent(r)) for d, r in zip(added, data.second, strict=True)], tree
        ),
    } | _taught(tree, data)


def _purity(pairs: list[tuple[str, str]], old: tg.Taxonomy) -> float:
    counts = Counter(pair for pair in pairs if pair[0] not in old.topic)
    best = {key: count for (key, _), count in reversed(counts.most_common())}
    return sum(best.values()) / max(counts.total(), 1)


def _taught(tree: tg.Taxonomy, data: Months) -> dict[str, float]:
    """All held-back intents are added at once: with five examples each, or with their names alone."""
    by_examples = by_name = tree = tg.apply_edits(
        tree, [{"action": "add", "node": f"+{n}"} for n in data.held]
    )
    shown = {name: [row for row in data.second if intent(row) == name][:5] for name in data.held}
    for name, rows in shown.items():
        by_examples = tg.teach(by_examples, f"+{name}", [row["text"] for row in rows])
        by_name = tg.teach(by_name, f"+{name}", description=name.replace("_", " "))
    rest, figures = [row for row in data.second if row not in shown.get(intent(row), ())], {}
    for means, taught in ("5 examples", by_examples), ("description", by_name):
        found = [
            (each.labels[-1:], f"+{intent(row)}")
            for each, row in zip(tg.assign(taught, rest), rest, strict=True)
        ]
        figures[f"recall, {means}"] = mean(got == (own,) for got, own in found if own[1:] in data.held)
        figures[f"precision, {means}"] = mean(got == (own,) for got, own in found if got and got[0][0] == "+")
    return figures


def _intents(tree: tg.Taxonomy, rows: list[dict]) -> dict[str, Counter]:
    counts: dict[str, Counter] = {key: Counter() for key in tree.topic}
    for document, row in zip(tree.documents, rows, strict=True):
        for key in tree.path(document.topic):
            counts[key][intent(row)] += 1
    return counts


def replaced(seed: int, size: int) -> Counter:
    """Five renames and a merge of random leaves, carried over to a tree of other documents.

    Only a leaf of one intent has a right place: in an even mix of two, chance decides which is the larger.
    """
    draw = random.Random(seed)
    rows = draw.sample(read_rows(path_of("clinc150")), 2 * size)
    old, new = tg.induce_topics(rows[:size]), tg.induce_topics(rows[size:])
    counts = _intents(old, rows[:size])
    was = {key: name for key, each in counts.items() for name, n in each.items() if n >= PURE * each.total()}
    *renamed, merged, kept = draw.sample([key for key in was if key not in old.subtopics], 7)
    edits = [{"action": "rename", "node": key, "name": f"renamed {key}"} for key in renamed]
    old = tg.apply_edits(old, [*edits, {"action": "merge", "node": merged, "into": kept}])
    tally = Counter()
    for given, corpus in ("given", rows[size:]), ("not given", None):
        carried = carry_over(old, new, corpus)
        now = _intents(carried, rows[size:])
        for record, keys in zip(carried.edits, [*([key] for key in renamed), [kept, merged]], strict=True):
            tally[given, "edits"] += 1
            if "unfit" not in record:
                wanted = {was[key] for key in keys}
                tally[given, "applied"] += 1
                tally[given, "on another intent"] += wanted != {*dict(now[keys[0]].most_common(len(wanted)))}
    return tally


def speed() -> dict:
    data = months(12_000, 10_000, 0)
    tree, seconds = tg.induce_topics(data.first), {}
    for name, run in ("induce", tg.induce_topics), ("update", lambda rows: tg.update(tree, rows)):
        start, cpu = time.perf_counter(), time.process_time()
        run(data.second)
        seconds |= {name: time.perf_counter() - start, f"{name}, CPU": time.process_time() - cpu}
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["update", "replace", "speed"])
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--pairs", type=int, default=20)
    given = parser.parse_args()
    warnings.simplefilter("ignore", tg.TaxographWarning)
    if given.part == "update":
        table([upkeep(3750, 3000, offset=4), upkeep(17_500, 5000, offset=3)])
    elif given.part == "replace":
        seeds = range(given.first_seed, given.first_seed + given.pairs)
        tally = sum((replaced(seed, 3000) for seed in seeds), Counter())
        columns = "edits", "applied", "on another intent"
        table([{"corpus": way} | {c: tally[way, c] for c in columns} for way in ("given", "not given")])
    else:
        table([speed()])


if __name__ == "__main__":
    main()
