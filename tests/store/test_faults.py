"""Whatever befalls a writer, the old taxonomy or the new one is there, whole."""

import contextlib
import multiprocessing
import os
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import taxograph as tg
from taxograph import progress
from taxograph.errors import StoreError
from taxograph.store import connection, server
from tests.made_up import from_pairs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and resource limits")


def star(centre, size=1500):
    return from_pairs([(f"{centre} {n}", centre) for n in range(size)])


OLD, NEW = star("old"), star("new")


@pytest.fixture(autouse=True)
def many_small_transactions(monkeypatch):
    monkeypatch.setattr(server, "BATCH", 300)


def forked(work):
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    return process


def is_whole(store):
    return store.load("x").pairs() in (OLD.pairs(), NEW.pairs())


def no_leftovers(store):
    store.clean(0)
    return store.query("MATCH (n) RETURN count(n) AS n") == [
        {"n": sum(1 + each.terms for each in store.list())}
    ]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_writers_stopped_at_random_moments(address, how):
    def write_for_a_while():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with contextlib.suppress(KeyboardInterrupt), tg.open_store(address) as own:
            started.set()
            for _ in range(200):
                own.save(NEW, "x", replace=True)
                own.copy("x", own, new_name="y", replace=True)
                own.delete("y")
                own.save(OLD, "x", replace=True)

    with tg.open_store(address) as store:
        start = time.monotonic()
        store.save(OLD, "x")
        store.save(NEW, "x", replace=True)
        span, rng = time.monotonic() - start, random.Random(0)
        for _ in range(5):
            started = multiprocessing.Event()
            writer = forked(write_for_a_while)
            assert started.wait(60)
            time.sleep(rng.random() * min(2 * span, 1))
            os.kill(writer.pid, how)
            writer.join(5)
            writer.kill()  # As the command line does, should a library swallow the interrupt.
            writer.join()
            assert is_whole(store)
            assert "y" not in store or store.load("y").pairs() == NEW.pairs()
        assert no_leftovers(store)


def test_of_writers_racing_for_a_name_one_wins(address):
    ready = threading.Barrier(3)

    def race(centre):
        with tg.open_store(address) as own:
            ready.wait()
            try:
                return own.save(star(centre), "x").pairs()
            except StoreError as error:
                assert "already has" in str(error)

    with ThreadPoolExecutor(3) as pool:
        (winner,) = filter(None, pool.map(race, "abc"))
    with tg.open_store(address) as store:
        assert store.load("x").pairs() == winner and no_leftovers(store)


def test_a_reader_sees_whole_taxonomies_while_two_writers_replace_them(store, address):
    def write(taxonomy):
        with tg.open_store(address) as own:
            for _ in range(3):
                own.save(taxonomy, "x", replace=True)

    store.save(OLD, "x")
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write, taxonomy) for taxonomy in (OLD, NEW)]
        while not all(writer.done() for writer in writers):
            assert is_whole(store)
            assert [row["children"] for row in store.query("roots", taxonomy="x")] == [1500]
    assert [writer.result() for writer in writers] == [None, None]
    assert is_whole(store) and no_leftovers(store)


def test_a_full_disk_keeps_the_old_taxonomy_and_rescues_the_new(tmp_path, monkeypatch):
    import resource

    monkeypatch.chdir(tmp_path)
    with tg.open_store("store.db") as store:
        store.save(OLD, "x")
        store.save(star("filler", 6000), "filler")

    def write():
        resource.setrlimit(resource.RLIMIT_FSIZE, (Path("store.db").stat().st_size,) * 2)
        with (
            pytest.raises(StoreError, match=r"free space.*kept in .*x-rescued"),
            tg.open_store("store.db") as own,
        ):
            own.save(star("new", 3000), "x", replace=True, rescue=True)

    writer = forked(write)
    writer.join()
    assert writer.exitcode == 0
    with tg.open_store("store.db") as store:
        assert store.load("x") == OLD
    (rescued,) = tmp_path.glob("x-rescued-*.json")
    assert tg.read_taxonomy(rescued) == star("new", 3000)


class Midway:
    """Acts once, when the second batch has been written."""

    def __init__(self, action):
        self.actions = [None, action]

    @contextlib.contextmanager
    def stage(self, name, total):
        yield lambda done: self.actions and (action := self.actions.pop(0)) and action()

    def note(self, message):
        pass


def test_a_server_that_stops_midway(neo4j, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(connection, "RETRY_SECONDS", 0)
    with tg.open_store(neo4j.uri) as store:
        store.save(OLD, "x")
        try:
            with progress.listening(Midway(neo4j.kill)), pytest.raises(StoreError, match="kept in"):
                store.save(NEW, "x", replace=True, rescue=True)
        finally:
            neo4j.start()
    with tg.open_store(neo4j.uri) as store:
        assert store.load("x") == OLD
        assert store.clean() == 0  # So recent a graph may be a running writer's.
        assert store.clean(0) == 1 and no_leftovers(store)
    assert tg.read_taxonomy(next(tmp_path.glob("*.json"))) == NEW


def test_a_writer_whose_staged_graph_is_cleaned_away_starts_again(neo4j):
    with tg.open_store(neo4j.uri) as store, progress.listening(Midway(lambda: store.clean(0))):
        store.save(NEW, "x")
        assert store.load("x") == NEW and no_leftovers(store)


@pytest.mark.parametrize("next_step", ["load", "query", "delete"])
def test_a_large_change_that_was_committed_is_finished_by_the_next_command(neo4j, monkeypatch, next_step):
    def stop_once_committed(engine, header):
        with progress.listening(Midway(sys.exit)):
            finish(engine, header)

    finish = server.ServerEngine.finish
    with tg.open_store(neo4j.uri) as store:
        store.save(OLD, "x")
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(server.ServerEngine, "finish", stop_once_committed)
            store.save(NEW, "x", replace=True)
        assert store.clean(0) == 0 and store.list()[0].pending
        if next_step == "load":
            assert store.load("x") == NEW
        elif next_step == "query":
            assert store.query("MATCH (:Term)-[:IS_A]->(p) RETURN p.name AS p, count(*) AS n") == [
                {"p": "new", "n": 1500}
            ]
        else:
            store.delete("x")
        assert no_leftovers(store)
