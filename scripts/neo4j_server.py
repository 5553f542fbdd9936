"""A throwaway Neo4j for tests and benchmarks, built from Maven Central. Needs Java 17+ and Maven.

`python -m scripts.neo4j_server` runs one until Ctrl-C. Neo4j is GPL-3.0, so it is fetched, never shipped.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import neo4j

VERSION = "5.26.30"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "taxograph"
START_SECONDS = 240

POM = f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>taxograph</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""

SETTINGS = """server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=256m
db.tx_log.preallocate=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
"""


class Unavailable(Exception):
    """This machine cannot build or run the server."""


def jars() -> Path:
    """The server's libraries, fetched on first use."""
    folder = CACHE / f"neo4j-{VERSION}"
    for program in ("java",) if folder.is_dir() else ("java", "mvn"):
        if (
            not shutil.which(program)
            or subprocess.run([program, "--version"], capture_output=True).returncode
        ):
            raise Unavailable(f"Neo4j needs Java 17+ and Maven, and `{program}` does not run")
    if not folder.is_dir():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as build:
            Path(build, "pom.xml").write_text(POM)
            goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=lib"]
            if subprocess.run(["mvn", "-q", "-B", *goal], cwd=build).returncode:
                raise Unavailable(f"Maven could not fetch Neo4j {VERSION}")
            Path(build, "lib").rename(folder)
    return folder


class Server:
    def __init__(self, home: Path, heap: str) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.home, self.uri = home, f"bolt://127.0.0.1:{port}"
        self.password = f"{secrets.token_hex(6)}/{secrets.token_hex(6)}"  # Set as docker-compose.yml sets it.
        opens = [
            f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")
        ]
        self._java = ["java", f"-Xmx{heap}", "-Dfile.encoding=UTF-8", *opens, "-cp", f"{jars()}/*"]
        (home / "conf").mkdir()
        (home / "conf" / "neo4j.conf").write_text(SETTINGS.format(port=port))
        subprocess.run(
            [*self._java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", "--", self.password],
            env={**os.environ, "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")},
            check=True,
            capture_output=True,
        )

    def driver(self) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(self.uri, auth=("neo4j", self.password), telemetry_disabled=True)

    def start(self) -> None:
        log = self.home / "console.log"
        folders = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}", "--console-mode"]
        with log.open("a") as output:
            command = [*self._java, "org.neo4j.server.CommunityEntryPoint", *folders]
            self._process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.3)
            not_yet = suppress(neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError)
            with not_yet, self.driver() as driver, driver.session(database="neo4j") as session:
                session.run("RETURN 1").consume()
                return
        self.kill()
        raise RuntimeError(f"Neo4j did not start:\n{log.read_text()}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


@contextmanager
def running(heap: str = "1g") -> Iterator[Server]:
    """A server with an empty database, which is thrown away afterwards."""
    with tempfile.TemporaryDirectory(prefix="neo4j-") as home:
        server = Server(Path(home), heap)
        server.start()
        try:
            yield server
        finally:
            server.kill()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running() as started:
        print(f"export TAXOGRAPH_STORE={started.uri} NEO4J_PASSWORD={started.password}", flush=True)
        while True:
            time.sleep(3600)
