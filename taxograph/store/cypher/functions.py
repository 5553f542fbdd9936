"""Cypher's scalar functions. Arguments are checked against each signature, and a null one gives null."""

import decimal
import math
import random
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from taxograph.store.cypher.graph import Graph
from taxograph.store.cypher.limits import Refusal, check_items, unsupported
from taxograph.store.cypher.values import NUMBERS, GraphNode, Path, Relationship, checked, to_text

# Java's Character.isWhitespace, which leaves out the no-break spaces.
_WHITESPACE = (
    " \t\n\v\f\r\x1c\x1d\x1e\x1f\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
    "\u2008\u2009\u200a\u2028\u2029\u205f\u3000"
)
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_DOUBLE = re.compile(rf"[\0- ]*(?:({_DECIMAL})[dDfF]?|[-+]?(?:NaN|Infinity|0[xX].*[pP].*))[\0- ]*", re.ASCII)
_ROUNDING_MODES = ("UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN")
_TEXT, _INTEGER, _LIST, _SCALAR = (str,), (int,), (list,), (str, bool, *NUMBERS)
MAP_LIKE = (dict, GraphNode, Relationship)


class Function(NamedTuple):
    compute: Callable[..., Any]
    result: type | None
    parameters: tuple[tuple[type, ...], ...]
    optional: int = 0  # How many of the last parameters may be left out.
    strict: bool = False  # Whether null is an error in any argument but the first.


def _count(number: int) -> int:
    if not 0 <= number < 2**31:
        raise Refusal(f"{number} is no position or length in a string")
    return number


def _substring(text: str, start: int, length: int | None = None) -> str:
    return text[_count(start) : None if length is None else _count(start + _count(length))]


def _split(text: str, separator: str) -> list[str]:
    if not separator and max(text, default="") > "\uffff":  # Java would cut such a character in two.
        raise unsupported("splitting an emoji or the like into characters")
    return text.split(separator) if separator else list(text) or [""]


def _replace(text: str, old: str, new: str) -> str:
    if not old:
        raise unsupported("replace() of the empty string")
    return text.replace(old, new)


def _range(start: int, end: int, step: int = 1) -> list[int]:
    if not step:
        raise Refusal("the step of range() is zero")
    if -1 < (end - start) / step < 0:  # Neo4j 5 gives the start, and its manual an empty list.
        raise unsupported("a range() that steps away from its end")
    check_items((end - start) // step)
    return list(range(start, end + (1 if step > 0 else -1), step))


def _round(number: float, places: int = 0, mode: str | None = None) -> float:
    if mode is None:  # Ties go away from zero, but upwards where no decimals are kept.
        mode = "HALF_DOWN" if places == 0 and number < 0 else "HALF_UP"
    if mode not in _ROUNDING_MODES or not 0 <= places <= 15 or abs(number) >= 2**53:
        raise unsupported(f"round({number}, {places}, {mode!r})")
    unit, context = decimal.Decimal(10) ** -places, decimal.Context(prec=40)
    return float(decimal.Decimal(repr(number)).quantize(unit, f"ROUND_{mode}", context)) + 0.0


def _to_integer(value: Any) -> int | None:
    if type(value) is not str:
        return checked(int(value))
    if not re.fullmatch(_DECIMAL, value):
        return None
    if abs((number := decimal.Decimal(value)).adjusted()) > 18:
        raise unsupported(f"reading {value!r} as an integer")
    return checked(int(number))


def _to_float(value: Any) -> float | None:
    """Java also reads spaces around a number, and a suffix: to it, '3D' is 3.0."""
    if type(value) is not str:
        return float(value)
    if (found := _DOUBLE.fullmatch(value)) and not found[1]:
        raise unsupported(f"reading {value!r} as a float")
    return float(found[1]) if found else None


def _to_boolean(value: Any) -> bool | None:
    if type(value) is str:
        return {"true": True, "false": False}.get(value.strip(_WHITESPACE).lower())
    return bool(value)


def _numeric(compute: Callable[..., float]) -> Function:
    return Function(lambda number: checked(float(compute(number))), float, (NUMBERS,))


def _textual(compute: Callable[[str], str]) -> Function:
    return Function(compute, str, (_TEXT,))


_FUNCTIONS = {
    "abs": Function(lambda number: checked(abs(number)), None, (NUMBERS,)),
    "ceil": _numeric(lambda number: math.copysign(math.ceil(number), number)),
    "floor": _numeric(lambda number: math.copysign(math.floor(number), number)),
    "exp": _numeric(math.exp),
    "log": _numeric(lambda number: math.log(number) if number else -math.inf),
    "log10": _numeric(lambda number: math.log10(number) if number else -math.inf),
    "sqrt": _numeric(math.sqrt),
    "e": Function(lambda: math.e, float, ()),
    "pi": Function(lambda: math.pi, float, ()),
    "rand": Function(random.random, float, ()),
    "round": Function(_round, float, (NUMBERS, _INTEGER, _TEXT), optional=2, strict=True),
    "sign": Function(lambda number: (number > 0) - (number < 0), int, (NUMBERS,)),
    "toboolean": Function(_to_boolean, bool, ((str, bool, int),)),
    "tofloat": Function(_to_float, float, ((str, *NUMBERS),)),
    "tointeger": Function(_to_integer, int, (_SCALAR,)),
    "tostring": Function(to_text, str, (_SCALAR,)),
    "tolower": _textual(str.lower),
    "toupper": _textual(str.upper),
    "lower": _textual(str.lower),
    "upper": _textual(str.upper),
    "trim": _textual(lambda text: text.strip(_WHITESPACE)),
    "ltrim": _textual(lambda text: text.lstrip(_WHITESPACE)),
    "rtrim": _textual(lambda text: text.rstrip(_WHITESPACE)),
    "left": Function(lambda text, n: text[: _count(n)], str, (_TEXT, _INTEGER), strict=True),
    "right": Function(
        lambda text, n: text[max(0, len(text) - _count(n)) :], str, (_TEXT, _INTEGER), strict=True
    ),
    "substring": Function(_substring, str, (_TEXT, _INTEGER, _INTEGER), optional=1, strict=True),
    "replace": Function(_replace, str, (_TEXT, _TEXT, _TEXT)),
    "split": Function(_split, list, (_TEXT, _TEXT)),
    "size": Function(len, int, ((str, list),)),
    "char_length": Function(len, int, (_TEXT,)),
    "isempty": Function(lambda value: not value, bool, ((str, list, dict),)),
    "reverse": Function(lambda value: value[::-1], None, ((str, list),)),
    "head": Function(lambda items: items[0] if items else None, None, (_LIST,)),
    "last": Function(lambda items: items[-1] if items else None, None, (_LIST,)),
    "tail": Function(lambda items: items[1:], list, (_LIST,)),
    "range": Function(_range, list, (_INTEGER, _INTEGER, _INTEGER), optional=1, strict=True),
    "length": Function(lambda path: len(path.relationships), int, ((Path,),)),
    "nodes": Function(lambda path: path.nodes, list, ((Path,),)),
    "relationships": Function(lambda path: list(path.relationships), list, ((Path,),)),
    "type": Function(lambda relationship: relationship.type, str, ((Relationship,),)),
    "startnode": Function(lambda relationship: relationship.start, GraphNode, ((Relationship,),)),
    "endnode": Function(lambda relationship: relationship.end, GraphNode, ((Relationship,),)),
}


def function(name: str, graph: Graph) -> Function:
    def properties(value: Any) -> dict[str, Any]:
        return value if type(value) is dict else graph.properties(value)

    found = _FUNCTIONS.get(name) or {
        "labels": Function(lambda node: list(graph.labels[node.label]), list, ((GraphNode,),)),
        "properties": Function(properties, dict, (MAP_LIKE,)),
        "keys": Function(lambda value: list(properties(value)), list, (MAP_LIKE,)),
    }.get(name)
    if name in ("id", "elementid"):
        raise Refusal("a file has no internal ids; use the property id, as in n.id")
    if found is None:
        raise unsupported(f"the function {name}()")
    return found
