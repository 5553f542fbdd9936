"""What a definition says that its subject is a kind of: its genus."""

import re
from itertools import dropwhile
from typing import NamedTuple

from taxograph.terms.acronyms import expands
from taxograph.terms.noun_phrases import phrase_after, truecased
from taxograph.terms.tokens import split_sentences, split_words

MAX_SENTENCE = 1000  # Characters; longer stretches are tables or code.
MAX_HEADWORD_WORDS = 5
# "Pascal: (After Blaise Pascal) 1. A programming language"
_HEADWORD = re.compile(
    r"\s*([^:,;()\n]{1,60}):\s+(?:1\. )?(?:\((?:[^()]|\([^()]*\))*\),? |/[^/]{1,40}/,? )*(?:1\. )?"
)
_DETERMINER = re.compile(r"(?:(?:An?|The|Any|One of the|Any of (?:several|various|the)) )?")
_ARTICLES = "a", "an", "the"
_TRANSPARENT = re.compile(r"\b(?:kind|type|form|sort|class|family|series|variety|branch)$")


class GlossaryEntry(NamedTuple):
    headword: str
    definition: str  # Its first sentence.
    genus: str  # May be empty.


def glossary_entry(text: str) -> GlossaryEntry | None:
    """For a document that opens like "Pascal: A programming language"."""
    if not (entry := _HEADWORD.match(text[:MAX_SENTENCE])) or len(entry[1].split()) > MAX_HEADWORD_WORDS:
        return None
    first = split_sentences(text[entry.end() : MAX_SENTENCE])[0].split("\n")[0]
    headword, definition = " ".join(entry[1].split()), " ".join(first.split())
    written, opening = split_words(definition), _DETERMINER.match(definition)
    words, skipped = truecased(written, "en"), len(opening[0].split()) if opening else 0
    # After the colon of a title or a subject line there is no article.
    if not skipped and (not definition.endswith(".") or headword.lower() in ("re", "fw", "fwd", "subject")):
        return None
    if expands(headword, definition):
        return GlossaryEntry(headword, definition, "")
    is_title = words[1:] != written[1:]
    if is_title and not skipped:  # "Zorb: Learning to Parse."
        return None
    kind = genus(words[skipped:], "en")
    # With no article, a name is the headword's maker or its full name: "Knuth: Donald Knuth."
    is_name = not skipped and not kind.rpartition(" ")[2].islower()
    return GlossaryEntry(headword, definition, "" if is_name else kind)


def genus(words: list[str], language: str) -> str:
    """The noun phrase that starts what follows "is a"; empty if that names no kind."""
    if language != "en":
        return phrase_after(words, language)[0]
    phrase, end = phrase_after(["a", *words], language)
    link, *rest = [word for word in words[end - 1 : end + 2] if word not in _ARTICLES] or [""]
    if phrase and link == "of" and _TRANSPARENT.search(phrase):
        return genus(list(dropwhile(_ARTICLES.__contains__, words[end:])), language)
    # "A successor to MP3" and "an extension of Pascal" tell a relation to something else, and no kind.
    return "" if link in ("of", "to") and rest and not rest[0].islower() else phrase
