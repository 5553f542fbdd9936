"""The syntax tree of a query."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any, Literal, NamedTuple

Direction = Literal["out", "in", "both"]


class Expression(NamedTuple):
    """`detail` holds what is no operand: a name, a literal's value, a map's keys or a subquery."""

    operator: str
    operands: tuple["Expression", ...] = ()
    detail: Any = None


class NodePattern(NamedTuple):
    variable: str
    labels: Expression | None


class RelationshipPattern(NamedTuple):
    variable: str
    types: Expression | None
    direction: Direction
    hops: tuple[int, int | None] | None  # The least and the most, if the length is variable.


class PathPattern(NamedTuple):
    variable: str | None
    nodes: tuple[NodePattern, ...]
    relationships: tuple[RelationshipPattern, ...]
    shortest: Literal["one", "all"] | None = None


class MatchClause(NamedTuple):
    paths: tuple[PathPattern, ...]
    predicates: tuple[Expression, ...]  # From WHERE, and from the patterns' property maps.
    optional: bool = False


class Unwind(NamedTuple):
    items: Expression
    variable: str


class ProjectionClause(NamedTuple):
    """WITH or RETURN."""

    items: tuple[tuple[str, Expression], ...]
    returns: bool = True
    star: bool = False
    distinct: bool = False
    order: tuple[tuple[Expression, bool], ...] = ()  # True for descending.
    skip: Expression | None = None
    limit: Expression | None = None
    where: Expression | None = None


class Call(NamedTuple):
    query: "Union"
    imports: tuple[str, ...] | Literal["*"] | None  # None where a leading WITH imports them.


Clause = MatchClause | Unwind | ProjectionClause | Call


class Union(NamedTuple):
    """One or more lists of clauses."""

    parts: tuple[tuple[Clause, ...], ...]
    distinct: bool = False


def literal(value: Any) -> Expression:
    # With its type, since Python takes 1, 1.0 and true for equal.
    return Expression("literal", (), (type(value), value))


def variable(name: str) -> Expression:
    return Expression("variable", (), name)


def conjuncts(predicate: Expression) -> list[Expression]:
    if predicate.operator != "AND":
        return [predicate]
    return [part for operand in predicate.operands for part in conjuncts(operand)]


def conjunction(predicates: Iterable[Expression]) -> Expression:
    return reduce(lambda left, right: Expression("AND", (left, right)), predicates)


def is_anonymous(name: str) -> bool:
    """Internal names start with a character that no query may hold."""
    return name.startswith("\0")


def walk(tree: Any) -> Iterator[Any]:
    """Every part of a syntax tree, subqueries included."""
    if isinstance(tree, tuple):
        yield tree
        for part in tree:
            yield from walk(part)


def mentions(tree: Any) -> list[str]:
    """Each use of a variable. `*` stands for a projection or an import of all of them."""
    names = []
    for part in walk(tree):
        if isinstance(part, Expression) and part.operator == "variable":
            names.append(part.detail)
        elif isinstance(part, NodePattern | RelationshipPattern | PathPattern) and part.variable:
            names.append(part.variable)
        elif isinstance(part, ProjectionClause) and part.star:
            names.append("*")
        elif isinstance(part, Call):
            names.extend(part.imports or ())
    return names


def contains(tree: Any, test: Callable[[Expression], bool]) -> bool:
    return any(isinstance(part, Expression) and test(part) for part in walk(tree))


def is_random(tree: Any) -> bool:
    return contains(tree, lambda part: part == Expression("function", (), "rand"))


def aggregates(expression: Expression) -> list[Expression]:
    """The outermost ones. Those of a subquery are its own."""
    if expression.operator == "aggregate":
        return [expression]
    return [found for operand in expression.operands for found in aggregates(operand)]
