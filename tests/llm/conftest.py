"""A stand-in for an OpenAI-compatible server, whose answers and faults a test decides."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.llm.stand_in import KEY, StandIn


@pytest.fixture
def server(monkeypatch, tmp_path):
    model = StandIn()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            model.busy += 1
            model.most_busy = max(model.most_busy, model.busy)
            time.sleep(model.delay)
            status, reply = model.respond(body)
            model.busy -= 1
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.handle_error = lambda *_: None  # A client that timed out has hung up.
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{http.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("TAXOGRAPH_CACHE", str(tmp_path / "cache"))
        yield model
        http.shutdown()
