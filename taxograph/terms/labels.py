"""The labels by which a taxonomy's terms are looked for in text, and the care that short ones need."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from taxograph.model import Taxonomy
from taxograph.model.labels import all_labels
from taxograph.terms.languages import articles, is_stop_word, primary
from taxograph.terms.tokens import is_unspaced
from taxograph.terms.wordnet import load_wordnet

# Where this share of the names start in lower case, a capital marks a proper name and is no mere style.
LOWER_CASE_SHARE = 0.2
_QUALIFIED = re.compile(r"(.+?) \(([^()]+)\)")
_LONE_LETTER = re.compile(r"(?<![\w&-])\w(?![\w&+#-])")
_SENTENCE_ENDS = ".!?:;"


class SearchLabel(NamedTuple):
    text: str
    term: int
    preferred: bool
    qualifier: str  # In lower case: the "planet" of "Mercury (planet)".
    caution: str  # Why a match is not enough: `case`, `stop word`, `character`, or empty.


def search_labels(taxonomy: Taxonomy, languages: Collection[str]) -> list[SearchLabel]:
    """Each term's main labels, and those that it has in the documents' languages."""
    lower = sum(term.name[0].islower() for term in taxonomy.terms)
    has_proper_names, own = lower >= LOWER_CASE_SHARE * len(taxonomy.terms), taxonomy.provenance.language
    is_shouting = all(term.name == term.name.upper() for term in taxonomy.terms) and len(taxonomy.terms) > 20
    found = []
    for term in taxonomy.terms:
        for kind, language, text in (
            all_labels(term, own) if term.alt_names or term.labels else [("pref", own, term.name)]
        ):
            if kind != "definition" and (language == own or primary(language) in languages):
                for form, qualifier in _forms(text.lower() if is_shouting else text):
                    caution = _caution(form, languages, has_proper_names)
                    found.append(SearchLabel(form, term.id, kind == "pref", qualifier, caution))
    return found


def _forms(text: str) -> list[tuple[str, str]]:
    """`Random access memory (RAM)` is also found by either part, and `Mercury (planet)` by its first."""
    forms = [(text, "")]
    if text[-1] == ")" and (parts := _QUALIFIED.fullmatch(text)):
        is_acronym = parts[2].isupper() and parts[2][0] == text[0].upper() and " " in parts[1]
        forms += [(parts[1], ""), (parts[2], "")] if is_acronym else [(parts[1], parts[2].lower())]
    return [form for form in forms if any(map(str.isalpha, form[0]))]


def _caution(text: str, languages: Collection[str], has_proper_names: bool) -> str:
    if is_unspaced(text):
        return "character" if len(text) == 1 else ""
    if not text.isalpha():
        return ""
    is_stop = any(is_stop_word(text, language) for language in languages)
    is_marked = text != text.lower() and (has_proper_names or not text.istitle() or len(text) < 3)
    if is_marked and (is_stop or len(text) < 3 or _is_common_word(text, languages)):
        return "case"
    return "stop word" if is_stop or len(text) == 1 else ""


def _is_common_word(text: str, languages: Collection[str]) -> bool:
    """Such as AIDS or Swift. WordNet also lists names and acronyms, which nobody uses otherwise."""
    import simplemma

    word = text.lower()
    return (
        "en" in languages
        and any(load_wordnet().usage(word).values())
        and simplemma.lemmatize(word, "en").islower()
    )


@dataclass
class Context:
    """The document of a match. What needs all of it is worked out once, since it may be long."""

    text: str
    tokens: Sequence[str]
    language: str

    @cached_property
    def is_in_capitals(self) -> bool:
        return sum(token.isupper() and len(token) > 1 for token in self.tokens) > max(2, len(self.tokens) / 2)

    @cached_property
    def lone_letters(self) -> set[str]:
        """Not those of R&D or C-section."""
        return set(_LONE_LETTER.findall(self.text))


def is_meant(label: SearchLabel, context: Context, at: int) -> bool:
    """Whether the one token that matched a label with a `caution` stands for it."""
    tokens, language = context.tokens, context.language
    word, before = tokens[at], tokens[at - 1] if at else "."
    after = tokens[at + 1 : at + 3]
    if label.caution == "character":
        return not any(map(_is_han, (before, *after[:1])))
    if label.caution == "stop word":  # "a can", "two cans"
        return len(word) > 1 and (not is_stop_word(word, language) or before.lower() in articles(language))
    if word.removesuffix("'s") not in (label.text, label.text + "s" * (len(label.text) > 1)):
        return False
    if word.isupper() and context.is_in_capitals:
        return False
    if len(word) == 1 and word not in context.lone_letters:
        return False
    if len(word) == 1 and (word == "I" or (after[:1] == ["."] and _is_initial(tokens, at))):
        return False
    is_plain_capital = word.istitle() and is_stop_word(word, language)
    return not (is_plain_capital and before in _SENTENCE_ENDS and after[:1] != ["is"])


def _is_initial(tokens: Sequence[str], at: int) -> bool:
    """As in "Arthur C. Clarke" and "U.S.C.", but not in "written in C. It runs"."""
    before, after = tokens[at - 1] if at else ".", tokens[at + 2] if at + 2 < len(tokens) else ""
    return not before.islower() and after.istitle()


def _is_han(token: str) -> bool:
    return "\u3400" <= token <= "\u9fff"
