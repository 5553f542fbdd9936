"""A login to a Neo4j server, and its errors as single lines."""

import logging
import os
import re
import socket
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from taxograph.errors import InputError, StoreError
from taxograph.store.engine import Result

T = TypeVar("T")
SCHEMES = [scheme + tls for scheme in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")]
BOLT_PORT = 7687
CONNECT_SECONDS = 5
RETRY_SECONDS = 30  # The driver's default, which outlasts a cluster's election of a new leader.

_GAP = r"(?:\s++|//[^\n\r]*+|/\*.*?\*/)"
_PREAMBLE = re.compile(rf"\A(?:{_GAP}|(?:EXPLAIN|PROFILE)\b)*+", re.IGNORECASE | re.DOTALL)
# Neo4j classes the first as a read, and the second not.
_TERMINATES = re.compile(r"(?:(?:SHOW|USE|CYPHER)\b.*)?\bTERMINATE\s+TRANSACTION", re.IGNORECASE | re.DOTALL)
_DESCRIBES_SERVER = re.compile(
    r"SHOW\b.*"
    r"|CALL\s+dbms\.(?:components|info|listConfig|listCapabilities|showCurrentUser)\b"
    r"(?!.*\b(?:CALL|CREATE|MERGE|SET|DELETE|REMOVE|INSERT|FOREACH|LOAD)\b).*",
    re.IGNORECASE | re.DOTALL,
)

# The driver logs each failed try, which would otherwise reach standard error beside our one line.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Unreachable(StoreError):
    """The server did not come back in time, so asking again at once is no use."""


def login() -> tuple[str, str] | None:
    password = os.environ.get("NEO4J_PASSWORD")
    return None if password is None else (os.environ.get("NEO4J_USERNAME") or "neo4j", password)


class Connection:
    def __init__(self, address: str) -> None:
        # The address is shown only once it is known to hold no password.
        if any(mark in address for mark in "@?#"):
            raise StoreError(
                "Give the address as bolt://HOST:PORT, and the login in NEO4J_USERNAME and NEO4J_PASSWORD"
            )
        try:
            parts = urlsplit(address)
            if parts.scheme not in SCHEMES or not parts.hostname or parts.port == 0:
                raise ValueError(parts.scheme)
        except ValueError:
            raise StoreError(
                "A store is a file, or bolt://HOST:PORT or neo4j://HOST:PORT (+s for TLS)"
            ) from None
        self.address = f"{parts.scheme}://{parts.netloc}"
        self.database = os.environ.get("NEO4J_DATABASE") or None
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                self.address,
                auth=login(),
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                fetch_size=10_000,
            )
            self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # On a cluster, we read our own writes.
            try:
                self._driver.verify_connectivity()
            except BaseException as error:
                self.close()
                if isinstance(error, ServiceUnavailable | SessionExpired) and (cause := _refusal(parts)):
                    raise StoreError(f"{self.address} {cause}") from error
                raise

    def read(self, text: str, **params: Any) -> list[Any]:
        with self._session() as session:
            return session.execute_read(lambda tx: list(tx.run(text, params)))

    def write(self, text: str, **params: Any) -> list[Any]:
        return self.transaction(lambda tx: list(tx.run(text, params)))

    def transaction(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        with self._session() as session:
            return session.execute_write(work)

    def query(self, text: str, params: Mapping[str, Any], *, write: bool = False) -> Result:
        """Auto-commit, so that a user's `IN TRANSACTIONS` works and no write is ever repeated."""
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            return _result(session.run(text, dict(params)))

    def own_query(self, text: str, params: Mapping[str, Any]) -> Result:
        """A read that is repeated if the server fails over."""
        with self._session() as session:
            return session.execute_read(lambda tx: _result(tx.run(text, dict(params))))

    def only_reads(self, text: str, params: Mapping[str, Any]) -> bool:
        """A read session alone would still let commands such as CREATE USER through."""
        statement = _PREAMBLE.sub("", text)
        if _TERMINATES.match(statement):
            return False
        with self._session() as session:
            summary = session.run(f"EXPLAIN {statement}", dict(params)).consume()
        return summary.query_type == "r" or bool(_DESCRIBES_SERVER.fullmatch(statement))

    def latest_bookmarks(self) -> frozenset[str]:
        """Of the database as it is now, and on a cluster as its leader has it."""
        with self._explained(), self._driver.session(database=self.database) as session:
            session.run("RETURN 1").consume()
            return session.last_bookmarks().raw_values

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        settings: Any = {"database": self.database, "bookmark_manager": self._bookmarks}
        with self._explained(), self._driver.session(default_access_mode=mode, **settings) as session:
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"{self.address} refused the login; set NEO4J_USERNAME and NEO4J_PASSWORD"
            ) from None
        except (ServiceUnavailable, SessionExpired, OSError) as error:
            raise Unreachable(
                f"No Neo4j answers at {self.address}; start it, or check the address"
            ) from error
        except Neo4jError as error:
            cause = (error.message or str(error)).splitlines()[0].rstrip(".")
            if ".Statement." in (error.code or "") and ".ClientError." in (error.code or ""):
                raise InputError(f"Neo4j cannot run the query: {cause}") from error
            remedy = (
                "set NEO4J_DATABASE" if "DatabaseNotFound" in (error.code or "") else "see the server's log"
            )
            raise StoreError(f"Neo4j at {self.address} failed: {cause}; {remedy}") from error
        except DriverError as error:
            raise StoreError(f"The link to {self.address} failed ({error}); check the server") from error


def _refusal(address: SplitResult) -> str | None:
    """Why a port that is open gave no connection. The driver says only that the server is unavailable."""
    scheme, _, tls = address.scheme.partition("+")
    try:
        link = socket.create_connection((address.hostname, address.port or BOLT_PORT), CONNECT_SECONDS)
    except OSError:
        return None
    with link:
        if tls:
            context = ssl.create_default_context()
            if tls == "ssc":
                context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            try:
                context.wrap_socket(link, server_hostname=address.hostname).close()
            except ssl.SSLCertVerificationError as error:
                return (
                    f"has a TLS certificate that is not trusted ({error.verify_message}); name its authority "
                    f"in SSL_CERT_FILE, or accept a self-signed one with {scheme}+ssc://"
                )
            except OSError:
                return f"does not offer TLS; use {scheme}://, or turn TLS on at the server"
    remedies = [f"check that this is the Bolt port (usually {BOLT_PORT})"]
    remedies += [] if tls else [f"use {scheme}+s:// if the server requires TLS"]
    remedies += ["use bolt:// if it advertises an address that you cannot reach"] * (scheme == "neo4j")
    return f"is open, but does not answer as Neo4j; {', or '.join(remedies)}"


def _result(result: neo4j.Result) -> Result:
    columns = list(result.keys())
    return Result(columns, [dict(zip(columns, map(_plain, row), strict=True)) for row in result])


def _plain(value: Any) -> Any:
    """Nodes and relationships become their properties, and a path becomes a list of them."""
    if value is None or isinstance(value, str | int | float | bytes):
        return value
    if isinstance(value, neo4j.graph.Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(part for step in steps for part in step)])
    if isinstance(value, Mapping):
        return {key: _plain(value[key]) for key in sorted(value)}
    return [_plain(each) for each in value] if isinstance(value, list) else str(value)
