"""The web server, and the checks that every request must pass."""

import logging
import secrets
import socket
from contextlib import suppress
from typing import Any

import waitress
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from taxograph.errors import ConflictError, NameTakenError, SettingsError, StoreError, TaxographError
from taxograph.workbench import routes
from taxograph.workbench.session import Session
from taxograph.workbench.uploads import MAX_UPLOAD_BYTES

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # The address holds the token.
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Server:
    """Listens from the moment it is made. Port 0 takes a free one."""

    def __init__(self, session: Session, port: int = 0) -> None:
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise SettingsError(
                f"Port {port} cannot be used; give another --port, or 0 for a free one"
            ) from error
        token, port = secrets.token_urlsafe(18), listener.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{port}/{token}/"
        # A page asks for several things at once, so a short queue is no cause for a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server: Any = waitress.create_server(
            create_app(session, token, port), sockets=[listener], max_request_body_size=MAX_UPLOAD_BYTES + 1
        )

    def run(self) -> None:
        """Until Ctrl-C, or `close` from another thread."""
        self._server.run()

    def close(self) -> None:
        """Ends `run`. Sockets are closed by the thread that watches them."""

        def close_sockets() -> None:
            for channel in list(self._server.active_channels.values()):
                channel.close()
            self._server.close()

        with suppress(OSError):
            self._server.trigger.pull_trigger(close_sockets)
        self._server.task_dispatcher.shutdown()


def create_app(session: Session, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["session"] = session
    app.register_blueprint(routes.blueprint, url_prefix=f"/{token}")
    app.before_request(lambda: _admit(token, port))
    app.after_request(_with_headers)
    app.register_error_handler(TaxographError, _refusal)
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    return app


def _admit(token: str, port: int) -> None:
    """The token keeps out other users of this computer; Host and Origin keep out other web sites."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
    host = request.headers.get("Host")
    if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "The workbench answers only its own pages, on this computer")
    given = request.path.lstrip("/").partition("/")[0]
    if not secrets.compare_digest(given.encode(), token.encode()):
        abort(403, "Open the full address that taxograph serve printed")


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(error: TaxographError) -> tuple[dict[str, Any], int]:
    status = 409 if isinstance(error, ConflictError) else 503 if isinstance(error, StoreError) else 400
    other = error.other.removeprefix("#") if isinstance(error, NameTakenError) else None
    return {"error": str(error), "other": other}, status
