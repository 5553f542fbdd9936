"""Logging in to Neo4j, what counts as a read, and what is said when the link fails."""

import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest

import taxograph as tg
from taxograph.errors import InputError, StoreError
from tests.made_up import everything


def test_login_faults_are_one_line_without_the_password(cli, neo4j, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "NEO4J_DATABASE" in cli("list", "--store", neo4j.uri, code=1).stderr
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong-s3cret")
    message = cli("list", "--store", neo4j.uri, code=1).output
    assert "NEO4J_PASSWORD" in message and "s3cret" not in message and message.count("\n") == 1


@pytest.mark.parametrize(
    "address",
    [
        "bolt://me:s3cret@127.0.0.1:{}",
        "http://127.0.0.1:{}/s3cret",
        "neo4j://127.0.0.1:{}?password=s3cret",
        "bolt://me:s3cret",
    ],
)
def test_a_password_in_the_address_is_never_shown(cli, address):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "s3cret" not in cli("list", "--store", address.format(closed.getsockname()[1]), code=1).output


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_down_is_named_before_any_work(cli, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        assert cli("import", "absent.tsv", "--store", address, code=1).stderr.startswith(
            "Error: No Neo4j answers"
        )


def test_the_routing_scheme_works_too(neo4j):
    with tg.open_store(neo4j.uri.replace("bolt", "neo4j")) as store:
        assert store.save(everything(), "x") == store.load("x")


def test_tls_to_a_server_without_it_is_named(neo4j):
    with pytest.raises(StoreError, match="does not offer TLS; use bolt://"):
        tg.open_store(neo4j.uri.replace("bolt", "bolt+s"))


@pytest.fixture
def self_signed_port(tmp_path):
    """A listener that shakes hands in TLS, and then hangs up."""
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificate")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")

    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as link, suppress(OSError):
                    context.wrap_socket(link, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


@pytest.mark.parametrize(
    ("scheme", "remedy"),
    [("neo4j+s", r"not trusted.*neo4j\+ssc://"), ("bolt", r"bolt\+s:// if .* requires TLS")],
)
def test_a_server_that_wants_other_tls_settings_is_named(self_signed_port, scheme, remedy):
    with pytest.raises(StoreError, match=remedy):
        tg.open_store(f"{scheme}://127.0.0.1:{self_signed_port}")


def test_questions_about_the_server_and_plans_are_reads(neo4j):
    with tg.open_store(neo4j.uri) as store:
        assert "neo4j" in {row["name"] for row in store.query("SHOW DATABASES")}
        assert store.query("/* which? */ CALL dbms.components() YIELD edition") == [{"edition": "community"}]
        assert store.query("// How is it done?\n/* so */ profile RETURN 1 AS n") == [{"n": 1}]
        for write in (
            "// SHOW\nCREATE USER x SET PASSWORD 'not a secret'",
            "CALL dbms.components() YIELD name CREATE (:Made)",
            "/* a */ PROFILE CREATE (:Made)",
            "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        ):
            with pytest.raises(InputError, match="would change"):
                store.query(write)


def test_compose_runs_the_tested_version_on_loopback():
    from scripts.neo4j_server import VERSION

    text = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    assert f"neo4j:{VERSION}-community" in text and "healthcheck:" in text
    assert '"127.0.0.1:7687:7687"' in text and "${NEO4J_PASSWORD:?" in text and "NEO4J_AUTH:" not in text
