"""Cypher's aggregating functions, each as a fold over the values of a group that are not null."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from taxograph.store.cypher.limits import Refusal
from taxograph.store.cypher.values import NUMBERS, checked, sort_key


class Aggregate(NamedTuple):
    initial: Callable[[], Any]
    step: Callable[[Any, Any], Any]
    finish: Callable[..., Any] = lambda state: state
    result: type | None = None
    accepts: tuple[type, ...] | None = None
    takes_fraction: bool = False


def _append(items: list[Any], value: Any) -> list[Any]:
    items.append(value)
    return items


def _precedes(a: Any, b: Any) -> bool:
    return a < b if type(a) is type(b) and type(a) in (str, int, float) else sort_key(a) < sort_key(b)


def _running_mean(state: tuple[int, float], value: float) -> tuple[int, float]:
    """Neo4j's formula, so that the last digit agrees."""
    count, mean = state
    return count + 1, mean + (value - mean) / (count + 1)


def _deviation(lost_degrees: int) -> Aggregate:
    def finish(values: list[float]) -> float | None:
        if len(values) < 2:
            return 0.0 if values else None
        mean = sum(values) / len(values)
        return checked(math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - lost_degrees)))

    return Aggregate(list, _append, finish, float, NUMBERS)


def _percentile(pick: Callable[[list[Any], float], Any]) -> Aggregate:
    def finish(values: list[Any], fraction: Any) -> Any:
        if type(fraction) not in NUMBERS or not 0 <= fraction <= 1:
            raise Refusal("a percentile is a number from 0 to 1")
        return pick(sorted(values), fraction) if values else None

    return Aggregate(list, _append, finish, None, NUMBERS, takes_fraction=True)


def _interpolated(values: list[Any], fraction: float) -> Any:
    place = fraction * (len(values) - 1)
    below, above = math.floor(place), math.ceil(place)
    return (
        values[below] if below == above else values[below] * (above - place) + values[above] * (place - below)
    )


AGGREGATES = {
    "count": Aggregate(int, lambda count, _: count + 1, result=int),
    "collect": Aggregate(list, _append, result=list),
    "sum": Aggregate(int, lambda total, value: total + value, checked, accepts=NUMBERS),
    "min": Aggregate(lambda: None, lambda best, new: new if best is None or _precedes(new, best) else best),
    "max": Aggregate(lambda: None, lambda best, new: new if best is None or _precedes(best, new) else best),
    "avg": Aggregate(
        lambda: (0, 0.0), _running_mean, lambda s: checked(s[1]) if s[0] else None, None, NUMBERS
    ),
    "stdev": _deviation(1),
    "stdevp": _deviation(0),
    "percentilecont": _percentile(_interpolated),
    "percentiledisc": _percentile(lambda values, part: values[max(0, math.ceil(part * len(values)) - 1)]),
}
