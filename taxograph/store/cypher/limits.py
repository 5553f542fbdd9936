"""How a query is refused, and how much work it may ask for."""

from taxograph.errors import InputError

MAX_STEPS = 100_000_000  # Rows made and nodes visited: about half a minute.
MAX_PATHS = 5_000_000  # Their number can double with each level where terms have several parents.
MAX_ROWS = 5_000_000  # Held at once to sort, group or return: about 1 GB.
MAX_ITEMS = 30_000_000  # In the lists or strings that one operation builds.


class Refusal(InputError):
    """The query is wrong, too large, or outside the part of Cypher that is known to agree with Neo4j."""


def unsupported(what: str) -> Refusal:
    return Refusal(f"{what} is not supported; see docs/cypher.md, or `taxograph copy` the taxonomy to Neo4j")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"it holds more than {MAX_ROWS:,} rows at once; narrow it, or use Neo4j")


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise Refusal(f"it builds lists or strings of more than {MAX_ITEMS:,} items; narrow it, or use Neo4j")


class Budget:
    """The work that one query has done."""

    def __init__(self) -> None:
        self._steps = self._paths = 0

    def count_steps(self, count: int) -> None:
        self._steps += count
        if self._steps > MAX_STEPS:
            raise Refusal(f"it takes more than {MAX_STEPS:,} steps; narrow it, or use Neo4j")

    def count_paths(self, count: int) -> None:
        self._paths += count
        if self._paths > MAX_PATHS:
            raise Refusal(
                f"it follows more than {MAX_PATHS:,} paths; ask for DISTINCT nodes, or limit the hops (*1..3)"
            )
