"""Java's regular expressions, as far as Python's can be made to mean the same."""

import re
from functools import lru_cache

from taxograph.store.cypher.limits import unsupported

_LINE_END = r"\n\r\x85\u2028\u2029"
_ESCAPE = r"\\[dDsSwWtnrf]|\\[^0-9A-Za-z]"
_PIECE = re.compile(
    rf"""\[\^?(?:{_ESCAPE}|(?!&&|--|\|\||~~)[^\\\[\]])+\]  # A class, with none nested in it.
    |{_ESCAPE}|\\[bB]
    |\(\?(?:[:=!]|<[=!])|\((?!\?)
    |\{{[0-9]+(?:,[0-9]*)?\}}
    |[^\\\[({{]""",
    re.VERBOSE | re.DOTALL,
)


def matches(text: str, pattern: str) -> bool:
    found = bool(_compiled(pattern, "a").fullmatch(text))
    # Whether an accented letter is part of a word, for \b, changed in Java 19.
    if r"\b" in pattern.lower() and found != bool(_compiled(pattern, "u").fullmatch(text)):
        raise unsupported(r"\b beside a letter outside ASCII")
    return found


@lru_cache(maxsize=256)
def _compiled(pattern: str, boundaries: str) -> re.Pattern[str]:
    leading = re.match(r"\(\?([isu]+)\)", pattern)
    flags, body = (leading[1], pattern[leading.end() :]) if leading else ("", pattern)
    pieces = _PIECE.findall(body)
    refusal = unsupported(f"the regular expression {pattern!r}")
    ascii_only = {piece for piece in pieces if re.search(r"\\[dDsSwW]", piece)}
    if "".join(pieces) != body or ("u" in flags and not all(map(str.isascii, ascii_only))):
        raise refusal
    meanings = {
        ".": "(?s:.)" if "s" in flags else f"[^{_LINE_END}]",
        "$": rf"(?=(?:\r\n|(?!(?<=\r)\n)[{_LINE_END}])?\Z)",
        r"\b": rf"(?{boundaries}:\b)",
        r"\B": rf"(?!(?{boundaries}:\b))",
    }
    # Java's \w, \d and \s are ASCII, and so is its case folding without the flag u.
    translated = "".join(
        meanings.get(piece) or (f"(?a:{piece})" if piece in ascii_only else piece) for piece in pieces
    )
    try:
        return re.compile(translated, re.IGNORECASE * ("i" in flags) | re.ASCII * ("u" not in flags))
    except re.error:
        raise refusal from None
