"""Text becomes words. Punctuation, formulas and encoded data become breaks, which no phrase crosses."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

BREAK = ""

_MARKUP = re.compile(
    r"<(script|style)\b(?:[^<]++|<(?!/?\1))*+</\1>|<!--(?:(?!<!--|-->).)*+-->|</?[a-zA-Z][^<>]{0,300}>", re.S
)
# A price is no formula: "$5 or $10" has a space before its second dollar sign and a digit after it.
_LATEX = re.compile(
    r"\$\$[^$]{1,600}\$\$|\$[^$\s](?:[^$]{0,300}[^$\s])?\$(?!\d)|\\\(.{1,300}?\\\)|\\\[.{1,600}?\\\]"
    r"|\\(?:begin|end|cite\w*|\w*ref|label|url|math\w+)\{[^{}]{0,200}\}|\\[a-zA-Z]+",
    re.S,
)
_LATEX_ACCENT = re.compile(r"""\{\\['"`^~]\{?([a-zA-Z])\}?\}|\\['"`^~]\{?([a-zA-Z])\}?""")
_ENCODED = re.compile(r"^[!-`]{40,}\r?$|^[\w+/=]{60,}\r?$", re.M | re.A)  # Lines of uuencode or base64.
_ADDRESS = re.compile(r"://|\w@\w|^\W*www\.|\w\.(?:com|org|net|edu|gov)\b")
_SYMBOL = re.compile(r"[#$%&*+<=>@\\^`{|}~;!?\[\]]")
# Kana, Han, Thai and Lao. Each character is a token, so that finding a term never depends on a segmenter.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
LETTER = f"(?:[^\\W_{UNSPACED}]|[{_MARKS}])"
_WORD = f"{LETTER}+(?:[-_'&]{LETTER}+)*(?:\\+\\+|#(?!\\w))?"
_PIECE = re.compile(f"([{UNSPACED}]|{_WORD})|.")
# With the symbols inside names, as in TCP/IP, X.25 and .NET, and with punctuation.
_WORD_OR_MARK = re.compile(
    rf"[{UNSPACED}]|(?:(?<![^/(\"])\.(?=[A-Za-z]{{2}}))?{_WORD}(?:[./]{_WORD})*|[^\s\"“”]"
)
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?])\s+(?=[^a-z])|\n\s*\n")
_PLAIN_MARKS = str.maketrans("’‘\u2010\u2011\u2013", "''---", "\xad®™")
_PLAIN = re.compile(r"([a-zA-Z0-9]{1,25}(?:-[a-zA-Z0-9]{1,25}){0,2})([.,:;?!)]?)")
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|\w{1,3}ll|un)'(?=[aeiouhyàâéèêîô])", re.I)
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_MAX_CHUNK = 2000


def clean(text: str) -> str:
    """The text without tags, entities, formulas and lines of encoded data."""
    if "<" in text:
        text = _MARKUP.sub(" ", text)
    if "&" in text:
        text = html.unescape(text)
    if "\n" in text:
        text = _ENCODED.sub("", text)
    if "$" in text or "\\" in text:
        text = _LATEX.sub(" , ", _LATEX_ACCENT.sub(r"\1\2", text))
    return text


def join_words(words: Iterable[str]) -> str:
    return _SPACE_IN_UNSPACED.sub("", " ".join(words).replace("_", " ").replace("' ", "'"))


def is_unspaced(word: str) -> bool:
    return bool(re.match(f"[{UNSPACED}]", word))


def split_sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def split_words(text: str) -> list[str]:
    """Words and punctuation marks, for patterns. An address becomes `@`, and `l'eau` is two words."""
    return [word for chunk in text.split() for word in _words_and_marks(chunk)]


@lru_cache(maxsize=200_000)
def _words_and_marks(chunk: str) -> list[str]:
    if "://" in chunk or "@" in chunk[1:]:
        return ["@"]
    chunk = unicodedata.normalize("NFKC", chunk[:_MAX_CHUNK].translate(_PLAIN_MARKS))
    return [part for word in _WORD_OR_MARK.findall(chunk) for part in _without_elision(word)]


def without_ending(word: str) -> str:
    """Less a possessive, and less the plural of an acronym, which no dictionary has."""
    word = word.removesuffix("'s")
    return word.removesuffix("s") if len(word) > 2 and word[:-1].isupper() else word


def _without_elision(word: str) -> list[str]:
    return [elided[0], word[elided.end() :]] if (elided := _ELISION.match(word)) else [word]


def _split(chunk: str) -> list[str]:
    """The words and breaks in a stretch without white space."""
    if chunk.isascii():
        if plain := _PLAIN.fullmatch(chunk):  # Nearly all of an English text.
            return [plain[1], BREAK] if plain[2] else [chunk]
        if _ADDRESS.search(chunk) or len(_SYMBOL.findall(chunk.strip("*[]{}!?;`"))) > 2:
            return [BREAK]
    chunk = unicodedata.normalize("NFKC", chunk[:_MAX_CHUNK]).replace("’", "'").replace("\u2010", "-")
    words = []
    for word in _PIECE.findall(chunk.replace("\xad", "")):
        words += [part if len(part) < 80 else BREAK for part in _without_elision(word)]
    return words


@dataclass(frozen=True)
class Tokens:
    """Many documents in one array. Each ends with a break."""

    words: list[str]  # As spelled in the text. `words[0]` is `BREAK`.
    ids: np.ndarray
    starts: np.ndarray  # Document `i` is `ids[starts[i] : starts[i + 1]]`.

    def texts(self, limit: int) -> list[str]:
        """Up to so many documents, evenly spread, as their words alone."""
        bounds = list(pairwise(self.starts.tolist()))[:: len(self.starts) // limit + 1]
        return [join_words(self.words[i] for i in self.ids[start:end].tolist() if i) for start, end in bounds]


class _Chunks(dict[str, tuple[int, ...]]):
    """Splits each distinct chunk once, which is several times as fast as a pattern over all the text."""

    def __init__(self) -> None:
        self.words = {BREAK: 0}

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        words = self.words
        ids = self[chunk] = tuple([words.setdefault(word, len(words)) for word in _split(chunk)])
        return ids


def tokenize(texts: Iterable[str]) -> Tokens:
    chunks = _Chunks()
    ids: list[int] = []
    starts = [0]
    for text in texts:
        ids.extend(chain.from_iterable(map(chunks.__getitem__, clean(text).replace("\n\n", " . ").split())))
        ids.append(0)
        starts.append(len(ids))
    return Tokens(list(chunks.words), np.array(ids, dtype=np.int32), np.array(starts))
