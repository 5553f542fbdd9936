"""Text becomes words. Punctuation, formulas and encoded data become breaks, which no phrase crosses."""

import html
import re
import threading
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from taxograph.terms.chunks import BREAK, ChunkTokenizer
from taxograph.terms.ragged import take_rows

CACHED_CHARACTERS = 1_500_000  # Of distinct chunks, which then take about 30 MB.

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
    text = " ".join(words).replace("_", " ").replace("' ", "'")
    return text if text.isascii() else _SPACE_IN_UNSPACED.sub("", text)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{UNSPACED}]", word))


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
        if chunk.isalnum() and len(chunk) <= 25:
            return [chunk]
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

    def subset(self, rows: np.ndarray) -> "Tokens":
        ids, lengths = take_rows(self.ids, self.starts, rows)
        return _compact(self.words, ids, np.concatenate([[0], np.cumsum(lengths)]))


class _Recent(threading.local):
    """Shard after shard has much the same words, so each thread keeps its tokenizer until it is full."""

    tokenizer: ChunkTokenizer | None = None


_recent = _Recent()


def tokenize(texts: Iterable[str]) -> Tokens:
    tokenizer, _recent.tokenizer = _recent.tokenizer or ChunkTokenizer(_split), None
    ids, starts = tokenizer.encode(clean(text).replace("\n\n", " . ") for text in texts)
    if tokenizer.characters < CACHED_CHARACTERS:
        _recent.tokenizer = tokenizer
    return _compact(tokenizer.words, ids, starts)


def forget_chunks() -> None:
    _recent.tokenizer = None


def _compact(words: list[str], ids: np.ndarray, starts: np.ndarray) -> Tokens:
    """With only the words that occur, numbered in the order in which they first do."""
    first = np.full(len(words), len(ids))
    np.minimum.at(first, ids, np.arange(len(ids)))
    first[0] = -1
    used = np.flatnonzero(first < len(ids))
    used = used[np.argsort(first[used])]
    numbers = np.zeros(len(words), np.int32)
    numbers[used] = np.arange(len(used))
    return Tokens([words[id] for id in used.tolist()], numbers[ids], starts)
