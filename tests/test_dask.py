"""On a real cluster of worker processes, the result is that of one process."""

import json
import os
import random
import signal
import socket
import sys
import time
from contextlib import contextmanager

import pytest

import taxograph as tg
from taxograph import parallel, progress
from taxograph.model.corpus import SHARD_SIZE

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.filterwarnings("ignore::taxograph.TaxographWarning")

SUBJECTS = {
    "cheese": ["cheddar", "brie", "feta", "gouda", "ricotta"],
    "fruit": ["apple", "pear", "mango", "cherry", "plum"],
    "planet": ["mars", "venus", "saturn", "jupiter", "neptune"],
    "tool": ["hammer", "chisel", "wrench", "drill", "shovel"],
}


@pytest.fixture(scope="module")
def client():
    settings = {
        "n_workers": 3,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(**settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as own,
    ):
        yield own


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rng, path = random.Random(0), tmp_path_factory.mktemp("corpus") / "corpus.txt"
    kinds = rng.choices(list(SUBJECTS), k=5 * SHARD_SIZE + 17)
    lines = [
        "We like {}s such as {}, {} and {}.".format(kind, *rng.sample(SUBJECTS[kind], 3)) for kind in kinds
    ]
    path.write_text("\n".join(lines))
    return path


class Killer:
    """Kills a worker as soon as each stage on the cluster has its first result."""

    def __init__(self, client):
        self.client, self.killed = client, set()

    @contextmanager
    def stage(self, name, total):
        def advance(done):
            if name in ("sampling", "assigning") and name not in self.killed:
                self.killed.add(name)
                holders = [worker for worker, keys in self.client.has_what().items() if keys]
                os.kill(self.client.run(os.getpid, workers=holders[:1])[holders[0]], signal.SIGKILL)

        yield advance

    def note(self, message):
        pass


def test_work_runs_on_the_workers_in_order(client):
    with parallel.running(scheduler=client) as runner:
        assert list(runner.map(pow, range(40), 2)) == [n * n for n in range(40)]
        assert os.getpid() not in set(runner.map(lambda _: os.getpid(), range(9)))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_topics_equal_the_one_process_result_even_if_workers_are_killed(client, corpus):
    alone = tg.induce_topics(corpus, levels=[4], encoder="none", jobs=1)
    with progress.listening(killer := Killer(client)):
        assert tg.induce_topics(corpus, levels=[4], encoder="none", scheduler=client) == alone
    assert killer.killed == {"sampling", "assigning"}


def test_the_commands_take_an_address(client, corpus, cli):
    cli("topics", corpus, "--levels", "4", "--encoder", "none", "--scheduler", client.scheduler.address)
    there = cli("assign", "corpus", corpus, "--scheduler", client.scheduler.address).stdout
    assert there == cli("assign", "corpus", corpus, "--jobs", "1").stdout
    assert len({json.loads(line)["path"][0] for line in there.splitlines()}) == 4


def test_mining_equals_the_one_process_result(client, corpus, encoder):
    alone = tg.induce_hypernyms(corpus=corpus, jobs=1)
    assert tg.induce_hypernyms(corpus=corpus, scheduler=client) == alone
    assert any(edge.support for edge in alone.edges)


def test_a_scheduler_that_is_down_is_one_line(cli, corpus, monkeypatch):
    monkeypatch.setattr("taxograph.dask_runner.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "No Dask scheduler" in cli("topics", corpus, "--scheduler", address, code=1).stderr


def test_the_run_ends_when_the_last_worker_dies(monkeypatch):
    monkeypatch.setattr("taxograph.dask_runner.CHECK_SECONDS", 0.2)
    monkeypatch.setattr("taxograph.dask_runner.WORKER_SECONDS", 1)
    settings = {
        "processes": False,
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        parallel.running(scheduler=client) as runner,
    ):
        results = runner.map(pow, range(40), 2)
        assert next(results) == 0
        cluster.scale(0)
        with pytest.raises(tg.TaxographError, match="no workers"):
            for _ in results:
                time.sleep(0.1)
