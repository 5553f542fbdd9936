"""Cypher's operators on single values. Each gives null for a null operand, unless it says otherwise."""

import math
import operator
from collections.abc import Callable
from typing import Any

from taxograph.store.cypher import regex
from taxograph.store.cypher.values import NUMBERS, GraphNode, any_true, checked, equal, mismatch, to_text

Binary = Callable[[Any, Any], Any]
_ORDERED = (str, int, float, bool)
_SHORT_LIST = 16  # Searching a longer one for many rows is slower than hashing it.


def add(a: Any, b: Any) -> Any:
    if a is None or b is None:
        return None
    left, right = type(a), type(b)
    if left in NUMBERS and right in NUMBERS:
        return checked(a + b)
    if left is list or right is list:
        return (a if left is list else [a]) + (b if right is list else [b])
    if left in (str, *NUMBERS) and right in (str, *NUMBERS):
        return to_text(a) + to_text(b)
    raise mismatch("+", left, right)


def concatenate(a: Any, b: Any) -> Any:
    if a is not None and b is not None and type(a) is not type(b):
        raise mismatch("||", type(a), type(b))
    return add(a, b)


def _arithmetic(symbol: str, compute: Binary) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        if a is None or b is None:
            return None
        if type(a) not in NUMBERS or type(b) not in NUMBERS:
            raise mismatch(symbol, type(a), type(b))
        return checked(compute(a, b))

    return apply


def _divide(a: Any, b: Any) -> Any:
    """Integers round towards zero. Only a float zero is a valid divisor."""
    if type(a) is int and type(b) is int:
        return a // b if (a < 0) == (b < 0) else -(-a // b)
    return a / b if b or type(b) is int else a * math.copysign(math.inf, b)


def _remainder(a: Any, b: Any) -> Any:
    return a - b * _divide(a, b) if type(a) is int and type(b) is int else math.fmod(a, b)


def _comparison(symbol: str, compare: Binary) -> Binary:
    def apply(a: Any, b: Any) -> bool | None:
        if a is None or b is None:
            return None
        left, right = type(a), type(b)
        if left not in _ORDERED or right not in _ORDERED:
            raise mismatch(symbol, left, right)
        return compare(a, b) if left is right or (left in NUMBERS and right in NUMBERS) else None

    return apply


def _on_strings(test: Callable[[str, str], bool]) -> Binary:
    return lambda a, b: test(a, b) if type(a) is str and type(b) is str else None


def _not_equal(a: Any, b: Any) -> bool | None:
    return None if (same := equal(a, b)) is None else not same


def membership() -> Binary:
    """IN. It remembers the last list, which is often the same in every row."""
    last: Any = None
    hashed: set[Any] | None = None

    def contains(value: Any, items: Any) -> bool | None:
        nonlocal last, hashed
        if items is None:
            return None
        if type(value) not in (str, GraphNode):
            return any_true(equal(value, item) for item in items)
        if items is not last:
            last, hashed = items, None
        elif hashed is None and len(items) > _SHORT_LIST:
            hashed = {item for item in items if item is None or type(item) in (str, GraphNode)}
        among = items if hashed is None else hashed
        return True if value in among else None if None in among else False

    return contains


ARITHMETIC = {
    symbol: _arithmetic(symbol, compute)
    for symbol, compute in (
        ("-", operator.sub),
        ("*", operator.mul),
        ("/", _divide),
        ("%", _remainder),
        ("^", math.pow),
    )
}
COMPARISONS: dict[str, Binary] = {
    "=": equal,
    "<>": _not_equal,
    "<": _comparison("<", operator.lt),
    ">": _comparison(">", operator.gt),
    "<=": _comparison("<=", operator.le),
    ">=": _comparison(">=", operator.ge),
}
STRING_TESTS = {
    "STARTS WITH": _on_strings(str.startswith),
    "ENDS WITH": _on_strings(str.endswith),
    "CONTAINS": _on_strings(operator.contains),
    "=~": _on_strings(regex.matches),
}
