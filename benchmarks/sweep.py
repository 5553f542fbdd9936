"""Every command, the Python call behind it and the workbench, on a usual input and one ten times as large.

A command is timed as a new process, with its stages and peak memory. The Python call is timed in this
process, with the libraries loaded. The workbench is timed through HTTP, without a browser. Documents and
terms come from the end of `cs-titles`.
"""

import argparse
import json
import os
import sys
import tempfile
import time
import warnings
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import taxograph as tg
from benchmarks.measure import TAXOGRAPH, Run, table, timed
from benchmarks.store import empty_store, made_up, seconds
from benchmarks.sweep_commands import BASE, JOBS, placeholders
from benchmarks.sweep_workbench import TASKS, Client, served
from benchmarks.topic_corpora import path_of, read_rows
from taxograph.api.store import Store
from taxograph.model import Edge

FIRST_TITLE = 700_000


class CommandTimes(NamedTuple):
    run: Run
    call: float | None
    floor: str


class Times(NamedTuple):
    commands: dict[str, CommandTimes]
    workbench: dict[str, float]


def write_inputs(size: int) -> None:
    rows = read_rows(path_of("cs-titles"), 2 * size, FIRST_TITLE)
    Path("titles.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[:size]))
    Path("later.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[size : size + size // 5]))
    endings = (" ".join(row["text"].lower().split()[-1 - n % 3 :]) for n, row in enumerate(rows))
    terms = list(dict.fromkeys(endings))
    Path("terms.txt").write_text("\n".join(terms[:size]), encoding="utf-8")
    Path("new.txt").write_text("\n".join(terms[size : size + size // 50]), encoding="utf-8")
    tg.export(made_up(size), "gold.ttl", base=BASE, scores=False)


def time_commands(store: Store, kind: str, slow: bool) -> dict[str, CommandTimes]:
    """Without `slow`, the slow jobs run only as commands."""
    found, names = {}, {}
    for name, job in JOBS.items():
        if job.only not in (None, kind):
            continue
        run, call, floor = timed([*TAXOGRAPH, *job.arguments(names)]), None, ""
        if slow or not job.slow:
            with tg.open_store() as fresh:
                call = seconds(partial(job.call, fresh, **job.keywords(names)))
            floor = f"{job.floor[0]}: {seconds(job.floor[1]):.3g}" if job.floor else ""
        if job.makes:
            store.copy(job.makes, store, new_name=f"{job.makes} 2")
            names = placeholders(store)
        found[name] = CommandTimes(run, call, floor)
        stages = {stage: round(spent, 2) for stage, spent in run.stages.items()}
        print(f"{name}: {run.seconds:.2f} s, call {call and round(call, 2)} s, {stages}", file=sys.stderr)
    return found


def time_workbench(address: str, names: dict[str, str], slow: bool) -> dict[str, float]:
    start = time.perf_counter()
    with served(address) as url:
        found, client = {"start": time.perf_counter() - start}, Client(url)
        for name, task in TASKS.items():
            if slow or not task.slow:
                found[name] = seconds(partial(task.run, client, names))
                print(f"workbench, {name}: {found[name]:.2f} s", file=sys.stderr)
    return found


def sweep(kind: str, address: str, size: int, slow: bool) -> Times:
    """On an empty store."""
    print(f"{kind}, {size:,}", file=sys.stderr)
    os.environ["TAXOGRAPH_STORE"] = address
    with tempfile.TemporaryDirectory() as folder, chdir(folder), tg.open_store() as store:
        write_inputs(size)
        store.save(system := made_up(size, moved=0.3), "system")
        store.save(replace(system, edges=tuple(Edge(child, 0) for child in range(1, size))), "flat")
        commands = time_commands(store, kind, slow)
        return Times(commands, time_workbench(address, placeholders(store), slow))


def empty(address: str) -> None:
    with tg.open_store(address) as store:
        for each in store.list():
            store.delete(each.name)


def report(kind: str, small: Times, large: Times) -> None:
    table(
        [
            {
                kind: f"`{name}`",
                "usual (s)": (usual := small.commands[name]).run.seconds,
                "10 times (s)": run.seconds,
                "growth": run.seconds / usual.run.seconds,
                "peak MB": run.megabytes,
                "Python, usual (s)": usual.call,
                "Python, 10 times (s)": call or "",
                "floor or peer, 10 times (s)": floor,
            }
            for name, (run, call, floor) in large.commands.items()
        ]
    )
    rows = {name: {f"{kind}, workbench": name, "usual (s)": usual} for name, usual in small.workbench.items()}
    for name, spent in large.workbench.items():
        rows[name] |= {"10 times (s)": spent, "growth": spent / small.workbench[name]}
    table(list(rows.values()))


def start_up() -> None:
    floor, ours = (
        min(timed(command).seconds for _ in range(20))
        for command in (
            [sys.executable, "-c", "import click"],
            [Path(sys.executable).with_name("taxograph"), "--help"],
        )
    )
    table([{"taxograph --help (s)": ours, 'python -c "import click" (s)': floor, "ratio": ours / floor}])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", nargs="*", choices=["file", "neo4j"], default=["file", "neo4j"])
    parser.add_argument("--size", type=int, default=5000, help="documents and terms in the usual input")
    parser.add_argument(
        "--all",
        action="store_true",
        help="also time `demo`, and the large input's inductions through Python and the workbench",
    )
    given = parser.parse_args()
    warnings.simplefilter("ignore", tg.TaxographWarning)
    start_up()
    for kind in given.stores:
        with empty_store(kind) as address:
            small = sweep(kind, address, given.size, slow=True)
            empty(address)
            report(kind, small, sweep(kind, address, 10 * given.size, slow=given.all))
            if given.all:
                with tempfile.TemporaryDirectory() as folder:
                    table([{kind: "`demo`", "seconds": timed([*TAXOGRAPH, "demo", "-o", folder]).seconds}])


if __name__ == "__main__":
    main()
