"""Parses the clauses and patterns of a query."""

from functools import lru_cache
from typing import Literal

from taxograph.store.cypher.expression_parser import ExpressionParser
from taxograph.store.cypher.limits import Refusal, unsupported
from taxograph.store.cypher.syntax import (
    Call,
    Clause,
    Direction,
    Expression,
    MatchClause,
    NodePattern,
    PathPattern,
    ProjectionClause,
    RelationshipPattern,
    Union,
    Unwind,
    conjunction,
    variable,
)

_WRITES = ("CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "FOREACH", "DROP", "ALTER", "INSERT")
_SERVER_ONLY = ("LOAD", "SHOW", "USE", "EXPLAIN", "PROFILE")
_SHORTEST: dict[str, Literal["one", "all"]] = {"SHORTESTPATH (": "one", "ALLSHORTESTPATHS (": "all"}
# Neo4j refuses a clause that has both the older and the newer syntax for one thing.
_CONFLICTS = ({":A:B", "label operators"}, {"[*]", "quantified relationships"})


@lru_cache(maxsize=256)
def parse(text: str) -> Union:
    parser = _Parser(text)
    query = parser.union()
    parser.accept(";")
    if parser.peek().kind != "end":
        raise parser.unexpected("a clause or the end")
    return query


class _Parser(ExpressionParser):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._syntax_used: set[str] = set()
        self._in_call = False  # There, RETURN must name its columns as WITH must.

    def union(self) -> Union:
        parts, kinds = [self._clauses()], set()
        while kind := self.accept_any("UNION ALL", "UNION DISTINCT", "UNION"):
            kinds.add(kind == "UNION ALL")
            parts.append(self._clauses())
        if len(kinds) > 1:
            raise Refusal("UNION and UNION ALL cannot be mixed")
        return Union(tuple(parts), distinct=False in kinds)

    def subquery(self, *, call: bool = False) -> Union:
        self.expect("{")
        outer, self._in_call = self._in_call, call
        is_pattern = self.at("(") or self.at("=", ahead=1)
        query = Union(((self._match(optional=False),),)) if is_pattern else self.union()
        self._in_call = outer
        self.expect("}")
        return query

    def pattern(self) -> MatchClause:
        predicates: list[Expression] = []
        return MatchClause((self._path(predicates),), tuple(predicates))

    def labels(self, *, bar: bool) -> Expression:
        groups = []
        while self.accept(":"):
            groups.append(self._label_union(bar))
        if len(groups) > 1:
            self._note(":A:B")
        if any(group.operator != "label" for group in groups):
            self._note("label operators")
        return conjunction(groups)

    def _label_union(self, bar: bool = True) -> Expression:
        return self.infix(["|"] * bar, lambda: self.infix(["&"], self._label))

    def _label(self) -> Expression:
        if self.accept("!"):
            return Expression("!", (self._label(),))
        if self.accept("("):
            inner = self._label_union()
            self.expect(")")
            return inner
        return Expression("%") if self.accept("%") else Expression("label", (), self.name())

    def _note(self, syntax: str) -> None:
        self._syntax_used.add(syntax)
        for pair in _CONFLICTS:
            if pair <= self._syntax_used:
                raise Refusal(f"one clause cannot have both {' and '.join(sorted(pair))}")

    def _clauses(self) -> tuple[Clause, ...]:
        clauses: list[Clause] = []
        outer = self._syntax_used
        while clause := self._clause():
            clauses.append(clause)
            if isinstance(clause, ProjectionClause) and clause.returns:
                break
        self._syntax_used = outer
        if not clauses:
            raise self.unexpected("a clause such as MATCH or RETURN")
        return tuple(clauses)

    def _clause(self) -> Clause | None:
        self._syntax_used = set()
        if self.accept_any(*_WRITES):
            raise Refusal("Cypher only reads here; use `taxograph edit`, or a Neo4j store")
        if keyword := self.accept_any(*_SERVER_ONLY):
            raise unsupported(keyword)
        if keyword := self.accept_any("MATCH", "OPTIONAL MATCH"):
            return self._match(optional=keyword != "MATCH")
        if keyword := self.accept_any("WITH", "RETURN"):
            return self._projection(returns=keyword == "RETURN")
        if self.accept("UNWIND"):
            items = self.expression()
            self.expect("AS")
            return Unwind(items, self.name())
        return self._call_clause() if self.accept("CALL") else None

    def _call_clause(self) -> Call:
        imports: tuple[str, ...] | Literal["*"] | None = None
        if self.accept("(", "*", ")"):
            imports = "*"
        elif self.accept("("):
            imports = self.separated(self.name, ")")
        if not self.at("{"):
            raise unsupported("calling a procedure")
        return Call(self.subquery(call=True), imports)

    def _match(self, *, optional: bool) -> MatchClause:
        predicates: list[Expression] = []
        paths = self.separated(lambda: self._path(predicates))
        while self.accept("USING", "INDEX"):  # A hint changes no answer.
            self.accept("SEEK")
            self.name()
            self.labels(bar=False)
            self.expect("(")
            self.separated(self.name, ")")
        if self.accept("WHERE"):
            predicates.append(self.expression())
        return MatchClause(paths, tuple(predicates), optional)

    def _projection(self, *, returns: bool) -> ProjectionClause:
        distinct, star = self.accept("DISTINCT"), self.accept("*")
        items = self.separated(lambda: self._item(returns)) if not star or self.accept(",") else ()
        order = self.separated(self._sort_key) if self.accept("ORDER", "BY") else ()
        skip = self.expression() if self.accept_any("SKIP", "OFFSET") else None
        limit = self.expression() if self.accept("LIMIT") else None
        where = self.expression() if not returns and self.accept("WHERE") else None
        return ProjectionClause(items, returns, star, distinct, order, skip, limit, where)

    def _item(self, returns: bool) -> tuple[str, Expression]:
        start = self.position
        value = self.expression()
        if self.accept("AS"):
            return self.name(), value
        if value.operator == "variable":
            return value.detail, value
        if value.operator == "map projection":
            return value.operands[0].detail, value
        if not returns or self._in_call:
            raise Refusal(f"{self.text_since(start)} needs a name here; add AS and one")
        return self.text_since(start), value

    def _sort_key(self) -> tuple[Expression, bool]:
        value = self.expression()
        return value, self.accept_any("ASC", "ASCENDING", "DESC", "DESCENDING") in ("DESC", "DESCENDING")

    def _path(self, predicates: list[Expression]) -> PathPattern:
        name = None
        if self.at("=", ahead=1):
            name = self.name()
            self.take()
        shortest = _SHORTEST.get(self.accept_any(*_SHORTEST) or "")
        nodes, relationships = [self._node(predicates)], []
        while self.at("-") or self.at("<", "-"):
            relationships.append(self._relationship(predicates))
            nodes.append(self._node(predicates))
        if shortest:
            self.expect(")")
        return PathPattern(name, tuple(nodes), tuple(relationships), shortest)

    def _variable(self) -> str:
        return self.name() if self.at_name() and not self.at("WHERE") else f"\0{self.position}"

    def _node(self, predicates: list[Expression]) -> NodePattern:
        self.expect("(")
        if self.at("("):
            raise unsupported("a path pattern in brackets")
        name = self._variable()
        labels = self.labels(bar=True) if self.at(":") else None
        predicates += self._inline_predicates(name)
        self.expect(")")
        return NodePattern(name, labels)

    def _inline_predicates(self, name: str) -> list[Expression]:
        entries = self.map_entries() if self.at("{") else {}
        found = [
            Expression("=", (Expression("property", (variable(name),), key), value))
            for key, value in entries.items()
        ]
        return [*found, self.expression()] if self.accept("WHERE") else found

    def _relationship(self, predicates: list[Expression]) -> RelationshipPattern:
        incoming = self.accept("<")
        self.expect("-")
        name, types, hops, tests = f"\0{self.position}", None, None, []
        if self.accept("["):
            name = self._variable()
            types = self._label_union() if self.accept(":") else None
            hops = self._hops() if self.accept("*") else None
            if hops and self.at("WHERE"):
                raise Refusal("a relationship with * cannot have its own WHERE")
            tests = self._inline_predicates(name)
            self.expect("]")
        self.expect("-")
        outgoing = self.accept(">")
        hops = hops or self._quantifier()
        if hops and tests:  # They hold for each relationship of the list.
            tests = [Expression("all", (variable(name), conjunction(tests)), name)]
        predicates += tests
        direction: Direction = "both" if incoming == outgoing else "in" if incoming else "out"
        return RelationshipPattern(name, types, direction, hops)

    def _number(self) -> int | None:
        return int(self.take().text) if self.peek().kind == "integer" else None

    def _hops(self) -> tuple[int, int | None]:
        self._note("[*]")
        least = self._number()
        return 1 if least is None else least, self._number() if self.accept("..") else least

    def _quantifier(self) -> tuple[int, int | None] | None:
        if not (symbol := self.accept_any("+", "*", "{")):
            return None
        self._note("quantified relationships")
        if symbol != "{":
            return int(symbol == "+"), None
        least = self._number()
        most = self._number() if self.accept(",") else least or 0
        if most is not None and most < (least or 1):
            raise Refusal("a quantifier's upper bound must be at least 1, and at least its lower bound")
        self.expect("}")
        return least or 0, most
