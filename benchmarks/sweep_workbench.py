"""The workbench's part of the sweep: the requests that its page makes, to a `taxograph serve` of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.sweep_commands import BASE, EXAMPLE

PAGE = 200  # Rows, as the page asks for them.
POLL_SECONDS = 0.02


@contextmanager
def served(address: str, *names: str) -> Iterator[str]:
    command = [sys.executable, "-m", "taxograph", "serve", *names, "--no-browser", "--store", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


class Client:
    def __init__(self, url: str) -> None:
        self.url, self.opener = url, build_opener(ProxyHandler({}))

    def send(self, path: str, body: object = None, **query: object) -> bytes:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        request = Request(f"{self.url}api/{path}?{urlencode(query)}", data, {"Content-Type": kind})
        try:
            with self.opener.open(request) as response:
                return response.read()
        except HTTPError as error:
            raise RuntimeError(f"{path} failed: {error.read().decode()}") from None

    def ask(self, path: str, body: object = None, **query: object) -> Any:
        return json.loads(self.send(path, body, **query))

    def rows(self, name: str, kind: str, **query: object) -> list[dict[str, Any]]:
        return self.ask(f"rows/{kind}", name=name, limit=PAGE, **query)["rows"]

    def open(self, name: str) -> None:
        self.ask("summary", name=name)
        self.rows(name, "children")
        self.rows(name, "review")

    def select(self, name: str, id: str) -> None:
        self.ask("node", name=name, id=id)
        self.rows(name, "children", parent=id)

    def change(self, name: str, path: str, **body: object) -> None:
        """With the summary that the page reads after each change."""
        self.ask(path, body | self.ask("revision", name=name), name=name)
        self.ask("summary", name=name)

    def edit(self, name: str, action: str, /, **fields: object) -> None:
        self.change(name, "edits", edits=[{"action": action, **fields}])

    def create(self, file: str, task: str) -> None:
        upload = self.ask("uploads", Path(file).read_bytes(), file=file)["upload"]
        choices = {"task": task, "name": f"uploaded {task}", "root": "", "id_field": "", "column": 0}
        job = self.ask("jobs", {"upload": upload, "headings": False, **choices})["job"]
        while not (status := self.ask(f"jobs/{job}"))["finished"]:
            time.sleep(POLL_SECONDS)
        if status["error"]:
            raise RuntimeError(f"{task} failed: {status['error']}")

    def export(self, name: str, format: str) -> None:
        self.send("export", name=name, format=format, base=BASE)


class Task(NamedTuple):
    run: Callable[[Client, dict[str, str]], object]  # Also gets what `placeholders` gives.
    slow: bool = False


def _move_document(client: Client, names: dict[str, str]) -> None:
    first = client.ask("documents", name="tree", id=names["leaf"], limit=1)["rows"][0]
    which = {"document": first["name"], "batch": first.get("batch"), "digest": first["digest"]}
    client.edit("tree", "move_document", node=names["other"], **which)


TASKS = {
    "list": Task(lambda c, _: c.ask("taxonomies")),
    "upload and import": Task(lambda c, _: c.create("gold.ttl", "import")),
    "upload and hypernyms": Task(lambda c, _: c.create("terms.txt", "hypernyms"), slow=True),
    "upload and topics": Task(lambda c, _: c.create("titles.jsonl", "topics"), slow=True),
    "terms: open": Task(lambda c, _: c.open("system")),
    "terms: first search": Task(lambda c, _: c.rows("system", "search", query="number 55")),
    "terms: search": Task(lambda c, _: c.rows("system", "search", query="number 77")),
    "terms: select": Task(lambda c, _: c.select("system", "77")),
    "terms: select the parent of all": Task(lambda c, _: c.select("flat", "0")),
    "terms: move": Task(lambda c, _: c.edit("system", "move", node="777", parent="3")),
    "terms: merge": Task(lambda c, _: c.edit("system", "merge", node="778", into="779")),
    "terms: undo": Task(lambda c, _: c.change("system", "undo")),
    "terms: export .ttl": Task(lambda c, _: c.export("system", "ttl")),
    "terms: export .xlsx": Task(lambda c, _: c.export("system", "xlsx")),
    "topics: open": Task(lambda c, _: c.open("tree")),
    "topics: attach documents": Task(
        lambda c, _: c.ask("corpus", Path("titles.jsonl").read_bytes(), name="tree", file="titles.jsonl")
    ),
    "topics: search": Task(lambda c, _: c.rows("tree", "search", query=EXAMPLE.split()[0])),
    "topics: documents": Task(lambda c, n: c.ask("documents", name="tree", id=n["top"], limit=10)),
    "topics: rename": Task(lambda c, n: c.edit("tree", "rename", node=n["leaf"], name="Renamed again")),
    "topics: merge": Task(lambda c, n: c.edit("tree", "merge", node=n["leaf"], into=n["other"])),
    "topics: undo": Task(lambda c, _: c.change("tree", "undo")),
    "topics: move a document": Task(_move_document),
    "topics: split": Task(lambda c, n: c.edit("tree", "split", node=n["other"], parts=2)),
    "topics: export documents": Task(lambda c, _: c.export("tree", "documents.csv")),
}
