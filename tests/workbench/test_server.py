"""Who the workbench answers, and what it refuses."""

import http.client
import json
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import psutil
import pytest

import taxograph as tg
from taxograph.workbench.server import create_app
from taxograph.workbench.session import Session
from taxograph.workbench.uploads import MAX_UPLOAD_BYTES
from taxograph.write.formats import FORMATS
from tests.edit.samples import food, links

OWN = "http://127.0.0.1:8123"


@pytest.fixture
def store(tmp_path):
    with tg.open_store(tmp_path / "taxograph.db") as opened:
        opened.save(food(), "food")
        yield opened


@pytest.fixture
def call(store, tmp_path):
    """Calls the application in this process, with no socket."""
    with Session(tmp_path / "taxograph.db") as session:
        client = create_app(session, "token", 8123).test_client()

        def call(path, **options):
            method = "POST" if {"json", "data"} & options.keys() else "GET"
            return client.open(path, base_url=OWN, method=method, **options)

        yield call


def rejection(call):
    revision = call("/token/api/summary?name=food").json["revision"]
    return {"revision": revision, "edits": [{"action": "reject", "node": str(food().find_term("brie").id)}]}


@pytest.mark.parametrize(
    ("prefix", "headers"),
    [
        ("", {}),
        ("/wrong", {}),
        ("/tökén", {}),
        ("/token", {"Host": "other.example:8123"}),
        ("/token", {"Origin": "https://other.example"}),
        ("/token", {"Origin": "http://127.0.0.1:9999"}),
        ("/token", {"Origin": "null"}),
    ],
)
def test_a_request_needs_the_token_and_our_own_host_and_origin(call, store, prefix, headers):
    for path in "/", "/api/taxonomies", "/explorer/app.js", "/api/export?name=food&format=tsv":
        assert call(prefix + path, headers=headers).status_code == 403
    assert call(f"{prefix}/api/edits?name=food", json=rejection(call), headers=headers).status_code == 403
    assert links(store.load("food")) == links(food())


def test_an_edit_is_made_once_for_a_revision(call, store):
    request = rejection(call)
    statuses = [
        call("/token/api/edits?name=food", json=request, headers={"Origin": OWN}).status_code for _ in "12"
    ]
    assert statuses == [200, 409]
    assert call("/token/api/undo?name=food", json=request).status_code == 409
    assert links(store.load("food")) == links(food()) - {"brie>cheese"}


def test_no_request_names_a_file(call, store, tmp_path):
    (private := tmp_path / "private.tsv").write_text("a\tb\n")
    choices = {"task": "import", "name": "x", "root": "", "id_field": "", "column": 0, "headings": False}
    assert call("/token/api/jobs", json={**choices, "upload": str(private)}).status_code == 400
    assert (
        call("/token/api/edits?name=food", json={**rejection(call), "edits": str(private)}).status_code == 400
    )
    assert call("/token/explorer/..%2Fcontent.py").status_code == 404

    upload = call("/token/api/uploads", query_string={"file": str(private)}, data="brie\tcheese\n").json
    job = call("/token/api/jobs", json={**choices, "upload": upload["upload"]}).json["job"]
    while not call(f"/token/api/jobs/{job}").json["finished"]:
        time.sleep(0.02)
    assert links(store.load("x")) == {"brie>cheese"}
    assert private.read_text() == "a\tb\n"


def test_bad_requests_get_a_reason(call):
    revision = rejection(call)["revision"]
    bad_edits = [
        [1],
        [{}],
        [{"action": "move", "node": "99"}],
        [{"action": "rename", "node": "1", "name": 5}],
    ]
    answers = [call("/token/api/edits?name=food", json={"revision": revision, "edits": e}) for e in bad_edits]
    answers += [call("/token/api/edits?name=food", json=[]), call("/token/api/uploads?file=a.csv", data="")]
    paths = "summary?name=drink", "summary", "rows/children?name=food&parent=x", "export?name=food&format=exe"
    for answer in (*answers, *(call(f"/token/api/{path}") for path in paths)):
        assert (answer.status_code, bool(answer.json["error"])) == (400, True), answer.request.url


def test_the_page_offers_every_export_and_each_downloads(call):
    offered = call("/token/workbench/exporting.js").text
    for format in FORMATS:
        assert f' {format}: "' in offered
        assert call(f"/token/api/export?name=food&format={format}").data
    assert "'salt'" in call("/token/api/export?name=food&format=tsv").headers["Taxograph-Warnings"]


def test_verdicts_rank_the_other_terms_parents_again(call, store, encoder):
    terms = ["animal", "dog", "cat", "poodle", "beagle", "terrier", "tabby", "horse", "pony", "spaniel"]
    induced = store.save(tg.induce_hypernyms(terms, root="animal"), "pets")
    node = f"/token/api/node?name=pets&id={induced.find_term('spaniel').id}"

    def scores():
        shown = call(node).json
        return {link["name"]: link["score"] for link in shown["parents"] + shown["runnersUp"] if link["id"]}

    before = scores()
    store.edit("pets").apply([{"action": "move", "node": n, "parent": "horse"} for n in terms[3:6]])
    stored, deadline = store.load("pets"), time.monotonic() + 120
    while scores() == before and time.monotonic() < deadline:
        time.sleep(0.05)
    assert scores()["horse"] > before.get("horse", 0)
    queue = [row["score"] for row in call("/token/api/rows/review?name=pets&limit=99").json["rows"]]
    scored = [score for score in queue if score is not None]
    assert scored == sorted(scored)
    assert store.load("pets") == stored


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_serve_prints_its_address_listens_on_loopback_and_limits_uploads(store, tmp_path):
    command = [sys.executable, "-m", "taxograph", "serve", "food", "--port", "0", "--no-browser"]
    with psutil.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = urlsplit(process.stdout.readline().strip())
            listening = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
            assert listening == [("127.0.0.1", url.port)]
            connection = http.client.HTTPConnection(url.netloc)
            connection.request("GET", f"{url.path}api/summary?{url.query}")
            assert json.load(connection.getresponse())["links"] == 7
            too_long = {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}
            connection.request("POST", f"{url.path}api/uploads?file=a.txt", headers=too_long)
            assert connection.getresponse().status == 413
        finally:
            process.send_signal(signal.SIGINT)


def test_serve_names_a_missing_taxonomy_before_it_starts(cli, store):
    assert "Did you mean 'food'" in cli("serve", "fod", "--no-browser", code=1).output
