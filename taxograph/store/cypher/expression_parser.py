"""Parses expressions by recursive descent, from the loosest operator to the tightest."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import pairwise

from taxograph.store.cypher.aggregates import AGGREGATES
from taxograph.store.cypher.limits import Refusal, unsupported
from taxograph.store.cypher.syntax import (
    Expression,
    MatchClause,
    ProjectionClause,
    Union,
    conjunction,
    is_random,
    literal,
    variable,
)
from taxograph.store.cypher.tokens import TokenStream, unescape
from taxograph.store.cypher.values import checked

_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}
_QUANTIFIERS = ("ALL", "ANY", "NONE", "SINGLE")
_LAST = literal(2**31 - 1)  # The end of a slice that has none.


class ExpressionParser(TokenStream, ABC):
    _bar_ends_expression = False  # In `[n IN list WHERE n:Term | n.name]`, the bar joins no labels.

    @abstractmethod
    def pattern(self) -> MatchClause: ...

    @abstractmethod
    def subquery(self) -> Union: ...

    @abstractmethod
    def labels(self, *, bar: bool) -> Expression: ...

    def expression(self) -> Expression:
        return self.infix(["OR"], lambda: self.infix(["XOR"], lambda: self.infix(["AND"], self._negation)))

    def infix(self, operators: list[str], operand: Callable[[], Expression]) -> Expression:
        left = operand()
        while operator := self.accept_any(*operators):
            left = Expression(operator, (left, operand()))
        return left

    def map_entries(self) -> dict[str, Expression]:
        self.expect("{")
        return _unique_keys(self.separated(self._entry, "}"))

    def _negation(self) -> Expression:
        if self.accept("NOT"):
            return Expression("NOT", (self._negation(),))
        operands, operators = [self._predicate()], []
        while operator := self.accept_any("=", "<>", "<", ">", "<=", ">="):
            operators.append(operator)
            operands.append(self._predicate())
        return conjunction(map(Expression, operators, pairwise(operands))) if operators else operands[0]

    def _predicate(self) -> Expression:
        left = self._sum()
        if operator := self.accept_any("IS NULL", "IS NOT NULL"):
            return Expression(operator, (left,))
        if operator := self.accept_any("IN", "=~", "STARTS WITH", "ENDS WITH", "CONTAINS"):
            return Expression(operator, (left, self._sum()))
        return left

    def _sum(self) -> Expression:
        return self.infix(
            ["+", "-", "||"], lambda: self.infix(["*", "/", "%"], lambda: self.infix(["^"], self._signed))
        )

    def _signed(self) -> Expression:
        if not self.accept("-"):
            return self._postfix()
        is_number = self.peek().kind in ("integer", "float")
        value = self._postfix()
        if is_number and value.operator == "literal":
            return literal(-value.detail[1])
        return Expression("-", (literal(0), value))

    def _postfix(self) -> Expression:
        value = self._atom()
        while True:
            if self.accept("."):
                value = Expression("property", (value,), self.name())
                if self.at("("):
                    raise unsupported(f"the function {value.detail}() of a plug-in or namespace")
            elif self.accept("["):
                value = self._subscript(value)
            elif self.at(":"):
                return Expression("labels", (value,), self.labels(bar=not self._bar_ends_expression))
            else:
                return value

    def _subscript(self, value: Expression) -> Expression:
        start = literal(0) if self.at("..") else self.expression()
        if self.accept("]"):
            return Expression("index", (value, start))
        self.expect("..")
        end = _LAST if self.at("]") else self.expression()
        self.expect("]")
        return Expression("slice", (value, start, end))

    def _atom(self) -> Expression:
        token = self.peek()
        if token.kind in ("integer", "float"):
            return literal(checked((int if token.kind == "integer" else float)(self.take().text)))
        if token.kind == "string":
            return literal(unescape(self.take().text))
        if token.keyword in _CONSTANTS:
            return literal(_CONSTANTS[self.take().keyword])
        if self.accept("$"):
            return Expression(
                "parameter", (), self.take().text if self.peek().kind == "integer" else self.name()
            )
        if self._at_pattern():
            return Expression("pattern", (), Union(((self.pattern(),),)))
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.accept("["):
            return self._list()
        if self.at("{"):
            entries = self.map_entries()
            return Expression("map", tuple(entries.values()), tuple(entries))
        if not self.at_name():
            raise self.unexpected("an expression")
        return self._named()

    def _named(self) -> Expression:
        if self.accept("CASE"):
            return self._case()
        if self.peek().keyword in ("EXISTS", "COUNT", "COLLECT") and self.at("{", ahead=1):
            return Expression(self.take().keyword, (), self.subquery())
        if self.at("SHORTESTPATH", "(") or self.at("ALLSHORTESTPATHS", "("):
            return self._shortest_paths()
        name = self.name()
        if self.accept("("):
            return self._call(name)
        return self._map_projection(variable(name)) if self.accept("{") else variable(name)

    def _shortest_paths(self) -> Expression:
        match, name = self.pattern(), f"shortest path {self.position}"
        path = match.paths[0]._replace(variable=name)
        returned = ProjectionClause((("\0item", variable(name)),))
        ends = tuple(variable(node.variable) for node in path.nodes)
        paths = Expression("COLLECT", (), Union(((match._replace(paths=(path,)), returned),)))
        first = Expression("function", (paths,), "head")
        either_null = Expression("IS NULL", (Expression("=", (ends[0], ends[-1])),))
        return Expression("CASE", (either_null, literal(None), first if path.shortest == "one" else paths))

    def _at_pattern(self, ahead: int = 0) -> bool:
        """Whether a relationship follows the brackets that open here."""
        if (closing := self.closing_brackets.get(self.position + ahead)) is None:
            return False
        ahead = closing + 1 - self.position
        ahead += self.at("<", ahead=ahead)
        return self.at("-", "-", ahead=ahead) or self.at("-", "[", ahead=ahead)

    def _list(self) -> Expression:
        if self._at_pattern() or (self.at_name() and self.at("=", ahead=1) and self._at_pattern(2)):
            match = self.pattern()
            if self.accept("WHERE"):
                match = match._replace(predicates=(*match.predicates, self._before_bar()))
            self.expect("|")
            returned = ProjectionClause((("\0item", self.expression()),))
            self.expect("]")
            return Expression("pattern comprehension", (), Union(((match, returned),)))
        if self.at_name() and self.at("IN", ahead=1) and self.peek().keyword not in _CONSTANTS:
            start = self.position
            name, items, test = self._iteration()
            if not self.at(","):
                result = self.expression() if self.accept("|") else variable(name)
                self.expect("]")
                return Expression("list comprehension", (items, test or literal(True), result), name)
            self.position = start
        return Expression("list", self.separated(self.expression, "]"))

    def _iteration(self) -> tuple[str, Expression, Expression | None]:
        name = self.name()
        self.expect("IN")
        return name, self._before_bar(), self._before_bar() if self.accept("WHERE") else None

    def _before_bar(self) -> Expression:
        before, self._bar_ends_expression = self._bar_ends_expression, True
        found = self.expression()
        self._bar_ends_expression = before
        return found

    def _call(self, name: str) -> Expression:
        if name.upper() in _QUANTIFIERS:
            item, items, test = self._iteration()
            if test is None:
                raise self.unexpected("WHERE")
            self.expect(")")
            return Expression(name.lower(), (items, test), item)
        name = name.lower()
        if name == "reduce":
            return self._reduce()
        if name == "count" and self.accept("*", ")"):
            return Expression("aggregate", (literal(1),), (name, False))
        if name in AGGREGATES:
            distinct = self.accept("DISTINCT")
            return Expression("aggregate", self.separated(self.expression, ")"), (name, distinct))
        arguments = self.separated(self.expression, ")")
        if name == "exists":
            if [argument.operator for argument in arguments] != ["pattern"]:
                raise Refusal("exists() takes a pattern; test a property with IS NOT NULL")
            return Expression("AND", (arguments[0], literal(True)))
        if name == "nullif" and len(arguments) == 2 and not is_random(arguments):
            return Expression("CASE", (Expression("=", arguments), literal(None), arguments[0]))
        return Expression("function", arguments, name)

    def _reduce(self) -> Expression:
        total = self.name()
        self.expect("=")
        initial = self.expression()
        self.expect(",")
        item = self.name()
        self.expect("IN")
        items = self._before_bar()
        self.expect("|")
        step = self.expression()
        self.expect(")")
        return Expression("reduce", (initial, items, step), (total, item))

    def _case(self) -> Expression:
        """The operands are each condition and its result, then the default."""
        subject = None if self.at("WHEN") else self.expression()
        if is_random(subject):
            raise unsupported("CASE on a random value")
        operands: list[Expression] = []
        while not operands or self.at("WHEN"):
            self.expect("WHEN")
            test = self._equals_any(subject) if subject else self.expression()
            self.expect("THEN")
            operands += [test, self.expression()]
        operands.append(self.expression() if self.accept("ELSE") else literal(None))
        self.expect("END")
        return Expression("CASE", tuple(operands))

    def _equals_any(self, subject: Expression) -> Expression:
        test = Expression("=", (subject, self.expression()))
        return Expression("OR", (test, self._equals_any(subject))) if self.accept(",") else test

    def _entry(self) -> tuple[str, Expression]:
        key = self.name()
        self.expect(":")
        return key, self.expression()

    def _map_projection(self, subject: Expression) -> Expression:
        def entry() -> tuple[str, Expression]:
            if self.accept(".", "*"):
                return "\0all", subject
            if self.accept("."):
                return (key := self.name()), Expression("property", (subject,), key)
            return self._entry() if self.at(":", ahead=1) else ((key := self.name()), variable(key))

        entries = _unique_keys(self.separated(entry, "}"))
        everything = Expression("function", (subject,), "properties") if entries.pop("\0all", None) else None
        listed = Expression("map", tuple(entries.values()), tuple(entries))
        merged = Expression("merge", (everything, listed)) if everything else listed
        return Expression("map projection", (subject, merged))


def _unique_keys(entries: tuple[tuple[str, Expression], ...]) -> dict[str, Expression]:
    if len(found := dict(entries)) < len(entries):
        raise unsupported("a map with the same key twice")
    return found
