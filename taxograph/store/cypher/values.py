"""Cypher's values, and how they are compared, grouped and ordered. Lists are Python lists, never tuples."""

import math
from collections.abc import Iterable, Mapping
from types import NoneType
from typing import Any, NamedTuple

from taxograph.store.cypher.limits import Refusal, unsupported


class GraphNode:
    """A graph makes one object for each node, so nodes compare by identity."""

    __slots__ = ("key", "label", "partition")

    def __init__(self, label: str, partition: Any, key: Any) -> None:
        self.label, self.partition, self.key = label, partition, key


class Relationship(NamedTuple):
    type: str
    start: GraphNode
    end: GraphNode
    key: Any

    def other(self, node: GraphNode) -> GraphNode:
        return self.end if node is self.start else self.start


class Path(NamedTuple):
    start: GraphNode
    relationships: tuple[Relationship, ...]

    @property
    def nodes(self) -> list[GraphNode]:
        found = [self.start]
        for relationship in self.relationships:
            found.append(relationship.other(found[-1]))
        return found


NUMBERS = (int, float)
_NAMES = {
    **{
        str: "a string",
        int: "an integer",
        float: "a float",
        bool: "a boolean",
        list: "a list",
        dict: "a map",
    },
    **{
        GraphNode: "a node",
        Relationship: "a relationship",
        Path: "a path",
        bytes: "a byte array",
        NoneType: "null",
    },
}
_ATOMS = frozenset(
    {str, int, float, GraphNode, Relationship, Path, NoneType}
)  # Python compares these as Cypher does.
_SORT_ORDER = {list: 0, str: 1, bool: 2, int: 3, float: 3, NoneType: 4}


def mismatch(operation: str, *kinds: type) -> Refusal:
    return Refusal(f"{operation} cannot take {' and '.join(_NAMES[kind] for kind in kinds)}")


def require(operation: str, kinds: Iterable[type], allowed: tuple[type, ...]) -> None:
    for kind in set(kinds):
        if kind is not NoneType and kind not in allowed:
            raise mismatch(operation, kind)


def checked(number: Any) -> Any:
    """Neo4j's integers have 64 bits. NaN is refused, since how it compares there depends on the plan."""
    if not (-(2**63) <= number < 2**63 if type(number) is int else not math.isnan(number)):
        raise Refusal("a number is too large, or is not defined")
    return number


def from_python(value: Any) -> Any:
    """A parameter as a Cypher value."""
    if value is None or type(value) in (str, bool):
        return value
    if type(value) in NUMBERS:
        return checked(value)
    if hasattr(value, "tolist"):  # NumPy and pandas, which the Neo4j driver takes too.
        return from_python(value.tolist())
    if isinstance(value, list | tuple):
        return list(map(from_python, value))
    if isinstance(value, Mapping) and all(type(key) is str for key in value):
        return {key: from_python(each) for key, each in value.items()}
    raise unsupported(f"a parameter of type {type(value).__name__}")


def equal(a: Any, b: Any) -> bool | None:
    if a is None or b is None:
        return None
    kind = type(a)
    if kind is not type(b):
        if bytes in (kind, type(b)):
            raise mismatch("=", kind, type(b))
        return kind in NUMBERS and type(b) in NUMBERS and a == b
    if kind is list:
        return len(a) == len(b) and all_true(map(equal, a, b))
    if kind is dict:
        return a.keys() == b.keys() and all_true(equal(a[key], b[key]) for key in a)
    return a == b


def all_true(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return False if False in found else None if None in found else True


def any_true(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return True if True in found else None if None in found else False


def group_key(value: Any) -> Any:
    """Equal for the values that DISTINCT takes for one."""
    kind = type(value)
    if kind is list:
        return (list, *group_keys(value))
    if kind is dict:
        return frozenset(zip(value, group_keys(list(value.values())), strict=True))
    return (bool, value) if kind is bool else value


def group_keys(column: list[Any]) -> list[Any]:
    return column if _ATOMS.issuperset(map(type, column)) else list(map(group_key, column))


def sort_key(value: Any) -> tuple[int, Any]:
    kind = type(value)
    if kind not in _SORT_ORDER:  # Neo4j orders nodes by internal ids, which a file does not have.
        raise Refusal(f"{_NAMES[kind]} has no order; order by one of its properties")
    return _SORT_ORDER[kind], list(map(sort_key, value)) if kind is list else 0 if value is None else value


def sort_keys(column: list[Any]) -> list[Any]:
    kinds = set(map(type, column))
    return column if kinds == {str} or kinds <= {int, float} else list(map(sort_key, column))


def to_text(value: Any) -> str:
    """As Java prints it."""
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is not float or value == 0 or 1e-3 <= abs(value) < 1e7:
        return str(value)
    if not 1e-15 < abs(value) < 1e15:  # Java's versions print these with different digits.
        raise unsupported("turning so large or small a float into a string")
    digits = next(text for places in range(1, 17) if float(text := f"{value:.{places}e}") == value)
    mantissa, exponent = digits.split("e")
    return f"{mantissa}E{int(exponent)}"
