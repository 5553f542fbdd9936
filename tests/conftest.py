import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import taxograph as tg
from scripts import neo4j_server as server_script
from taxograph.cli.main import main
from taxograph.errors import ModelError


def unavailable(reason):
    """A skip, except where the run is meant to cover everything."""
    if os.environ.get("TAXOGRAPH_TEST_STRICT"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def away_from_the_users_own_store(monkeypatch):
    for name in ("TAXOGRAPH_STORE", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def shared_data():
    """The evaluation data, which may not be redistributed and so lives beside the checkout."""
    folder = Path(os.environ.get("TAXOGRAPH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no evaluation data: set TAXOGRAPH_DATA")
    return folder


def loaded(load):
    try:
        return load()
    except ModelError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def encoder():
    from taxograph.vectors.encoder import load_encoder

    return loaded(load_encoder)


@pytest.fixture(scope="session")
def bi_encoder():
    from taxograph.induce.hypernyms.ranker.bi_encoder import load_bi_encoder

    return loaded(load_bi_encoder)


@pytest.fixture(scope="session")
def decoder():
    from taxograph.vectors.decoder import load_decoder

    return loaded(load_decoder)


@pytest.fixture(scope="session")
def neo4j_server():
    try:
        with server_script.running() as server:
            yield server
    except server_script.Unavailable as error:
        unavailable(str(error))


@pytest.fixture
def neo4j(neo4j_server, monkeypatch):
    """The test server, emptied, with its login in the environment."""
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    with neo4j_server.driver() as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
        driver.execute_query("DROP INDEX taxograph_vectors IF EXISTS")
    return neo4j_server


@pytest.fixture(params=["file", "neo4j"])
def address(request, tmp_path):
    """An empty store. Tests that use it run once on a file and once on Neo4j."""
    return request.getfixturevalue("neo4j").uri if request.param == "neo4j" else str(tmp_path / "store.db")


@pytest.fixture
def store(address):
    with tg.open_store(address) as opened:
        yield opened


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `taxograph ARGS` in an empty folder, and checks the exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*args, code=0, input=None):
        result = CliRunner().invoke(main, [str(arg) for arg in args], input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
