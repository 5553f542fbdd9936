"""Splits a query into tokens, and steps through them."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from taxograph.store.cypher.limits import Refusal

T = TypeVar("T")
_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\r\n]*|/\*.*?\*/)
    |(?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
    |(?P<quoted>(?:`[^`]*`)+)
    |(?P<float>(?:[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)(?!\w))
    |(?P<integer>(?:0|[1-9][0-9]*)(?!\w))
    |(?P<word>[^\W\d]\w*)
    |(?P<symbol><>|<=|>=|=~|\.\.|\|\||.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f", "'": "'", '"': '"', "\\": "\\"}


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def keyword(self) -> str:
        return self.text.upper() if self.kind in ("word", "symbol") else ""


def unescape(quoted: str) -> str:
    """Neo4j keeps the backslash of an escape that it does not know, as in the pattern '\\d'."""

    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if code in ("u", "U", "`"):
            raise Refusal(f"the escape \\{code} in {quoted} is not valid")
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, escape[0])

    text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", character, quoted[1:-1], flags=re.DOTALL)
    return text.encode("utf-16", "surrogatepass").decode("utf-16")  # Joins escaped surrogate pairs.


class TokenStream:
    def __init__(self, text: str) -> None:
        # Neo4j reads \u escapes before anything else, so these would end or start a string there.
        if re.search(r"(?i)\0|\\u00(00|22|27|5c|60)", text):
            raise Refusal("it holds a null character, or a quote or backslash written as \\u")
        found = (Token(m.lastgroup or "", m[0], m.start()) for m in _TOKEN.finditer(text))
        self.text, self.position = text, 0
        self.tokens = [*(token for token in found if token.kind != "space"), Token("end", "", len(text))]
        self._keywords = tuple(token.keyword for token in self.tokens)
        self.closing_brackets: dict[int, int] = {}  # The position of each `)`, by that of its `(`.
        opened = []
        for position, keyword in enumerate(self._keywords):
            if keyword == "(":
                opened.append(position)
            elif keyword == ")" and opened:
                self.closing_brackets[opened.pop()] = position

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def at(self, *keywords: str, ahead: int = 0) -> bool:
        start = self.position + ahead
        return self._keywords[start : start + len(keywords)] == keywords

    def accept(self, *keywords: str) -> bool:
        found = self.at(*keywords)
        self.position += len(keywords) * found
        return found

    def accept_any(self, *choices: str) -> str | None:
        """Each choice is one keyword or several, such as `STARTS WITH`."""
        return next((choice for choice in choices if self.accept(*choice.split())), None)

    def expect(self, *keywords: str) -> None:
        if not self.accept(*keywords):
            raise self.unexpected(" ".join(keywords))

    def at_name(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind in ("word", "quoted")

    def name(self) -> str:
        if not self.at_name() or self.peek().text == "``":
            raise self.unexpected("a name")
        token = self.take()
        return token.text if token.kind == "word" else token.text[1:-1].replace("``", "`")

    def separated(self, read: Callable[[], T], closing: str | None = None) -> tuple[T, ...]:
        """Items between commas. With a closing bracket, there may be none."""
        if closing and self.accept(closing):
            return ()
        items = [read()]
        while self.accept(","):
            items.append(read())
        if closing:
            self.expect(closing)
        return tuple(items)

    def text_since(self, position: int) -> str:
        last = self.tokens[self.position - 1]
        return self.text[self.tokens[position].start : last.start + len(last.text)]

    def unexpected(self, wanted: str) -> Refusal:
        token = self.peek()
        line, column = (
            self.text.count("\n", 0, token.start) + 1,
            token.start - self.text.rfind("\n", 0, token.start),
        )
        found = repr(token.text[:40]) if token.text else "the end"
        return Refusal(
            f"expected {wanted} but found {found} at line {line}, column {column}; "
            "docs/cypher.md lists the Cypher that it runs"
        )
