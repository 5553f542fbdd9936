"""What the heading of a column says that it holds."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from taxograph.model.labels import language_tag
from taxograph.read.tables.table import heading

_THING = "(?:term|concept|category|cat|class|node|topic|subject|tag|taxon|item|entry)"
_NAME = (
    "(?:names?|labels?|titles?|preflabel|lbl|nom|libelle|intitule|titre|bezeichnung|titel|nombre|titulo|"
    "nome|titolo|denominazione|denominacion|naam|namn|navn|nimi|nazwa)"
)
_DESCRIPTION = (
    "(?:descriptions?|descr?|descriptor|text|caption|beschreibung|descripcion|descrizione|descricao|"
    "omschrijving)"
)
_CODE = "(?:codes?|notations?|codigo|codice|kode?|koodi|schlussel|treenumbers?)"
_ID = f"(?:ids?|key|uid|ui|identifier|number|num|no|nr|{_CODE})"
_CHILD = (
    "(?:child|hyponyme?|narrower|subclass|sub|nt|enfant|fils|unterbegriff|hijo|hiponimo|figlio|filho|"
    "termespecifique)"
)
_PARENT = (
    "(?:parents?|hypernyms?|hyperonyme?|broader|superclass|super|isa|sub[a-z]+of|childof|bt|supertypes?|"
    "belongsto|oberbegriff|"
    "eltern|ubergeordnet(?:e[rs]?)?|padre|pere|pai|genitore|ouder|hiperonimo|termegenerique)"
)
_RANK = (
    "(?:categor(?:y|ie|ia)|kategorie|class|classe|clase|klasse|group|groupe|gruppe|grupo|gruppo|topic|domain|"
    "family|famille|type|section|seccion|sezione|abschnitt|department|division|divisione|abteilung|segment|"
    "sector|industry|theme|field|kingdom|phylum|order|genus|species|commodity|aisle|chapter|block|brick|"
    "discipline|area|genre)"
)
_LEVEL = "(?:level|lvl|lv|tier|depth|niveau|ebene|nivel|livello)"

# SKOS's documentation and mapping properties, and their headings.
NOTES = {
    "scopeNote": "scopenotes?|sn|usagenotes?|notedapplication",
    "historyNote": "historynotes?|hn",
    "editorialNote": "editorialnotes?",
    "changeNote": "changenotes?",
}
MAPPINGS = {
    f"{kind}Match": f"{kind}match(?:es)?" for kind in ("exact", "close", "broad", "narrow", "related")
}

# A role, the headings that surely have it, and those that may. The first that fits counts.
_ROLES = (
    (
        "parent_id",
        f"(?:skos)?{_PARENT}{_THING}?(?:{_ID}|uris?|iris?)|pid|{_ID}{_PARENT}",
        f".*parent.*(?:{_ID}|uri|iri)",
    ),
    (
        "parent",
        f"(?:skos|rdfs)?{_PARENT}(?:{_THING}s?)?{_NAME}?",
        "parent(?!al|ing).+|.+(?<!ap)(?<!nd)parent",
    ),
    (
        "alt",
        "(?:skos)?(?:alt|alternative|alternate|other|nonpreferred|entry|variant)(?:label|name|term)s?|"
        "synonyms?|aliases|uf|usedfor|usefor|nondescriptors?|employepour|benutztfur",
        "",
    ),
    ("related", f"(?:skos)?related(?:{_THING}s?)?|rt|seealso|termesassocies|verwandtebegriffe", ""),
    *((kind, f"(?:skos)?(?:{headings})", "") for kind, headings in (NOTES | MAPPINGS).items()),
    ("definition", "(?:skos)?definition", ".+definition"),
    ("path", f"(?:full|{_THING})?(?:path|breadcrumbs?|hierarchy)", ".+path|fullname"),
    ("depth", f"(?:{_THING}|hierarchy|code)?{_LEVEL}|indent", f".+{_LEVEL}"),
    ("uri", f"{_THING}?(?:uri|iri)", ".+(?:uri|iri)"),
    ("child", f"(?:skos)?{_CHILD}{_THING}?{_NAME}?", ""),
    ("code", f"{_THING}?{_CODE}", f".+{_CODE}|{_CODE}.+"),
    ("id", f"(?:unique|{_CHILD})?{_THING}?{_ID}", ".+(?:id|key|identifier|number)"),
    (
        "name",
        f"(?:skos|rdfs|preferred|display)?{_THING}?{_NAME}",
        f".+{_NAME}|{_NAME}.+|product|activity|occupation|heading",
    ),
    ("end", "source|target|from|to|src|dst", ""),  # Of an edge, which may point either way.
    ("thing", f"(?:preferred)?{_THING}", ""),
    ("description", _DESCRIPTION, f".+{_DESCRIPTION}|{_DESCRIPTION}.+"),
)
_PART = re.compile(f"(?:{_NAME}|{_DESCRIPTION}|{_CODE}|id)$|^(?:{_NAME}|{_DESCRIPTION}|{_CODE})")
_NUMBERED = re.compile(rf"(?:.*{_LEVEL}|{_THING}?(?:l|{_THING}|{_RANK}))(\d{{1,4}})(?:{_THING}|{_RANK})?")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ORDINAL = re.compile(f"({'|'.join(_ORDINALS)}|top){_LEVEL}{_THING}?")

_LANGUAGE_NAMES = {
    "ar": "arabic ara", "cs": "czech ces cze", "da": "danish dan", "de": "german deutsch deu ger",
    "el": "greek ell", "en": "english eng", "es": "spanish espanol spa", "fi": "finnish",
    "fr": "french francais fra fre", "it": "italian italiano ita", "ja": "japanese jpn", "ko": "korean kor",
    "nl": "dutch nederlands nld", "no": "norwegian", "pl": "polish pol", "pt": "portuguese portugues por",
    "ru": "russian rus", "sv": "swedish swe", "tr": "turkish", "zh": "chinese zho",
}  # fmt: skip
_LANGUAGES = {
    **{name: tag for tag, names in _LANGUAGE_NAMES.items() for name in [tag, *names.split()]},
    **{tag: tag for tag in re.findall(r"\w+", "af bg bn ca cy et eu fa ga gl he hi hr hu hy is ka lt lv mk")},
    **{tag: tag for tag in re.findall(r"\w+", "ms mt nb ne nn ro sk sl sq sr sw ta th uk ur vi")},
}


class HeadingRole(NamedTuple):
    role: str | None = None
    sure: bool = False
    language: str | None = None
    stem: str = ""  # `Family code` and `Family title` are both `family`.
    level: int | None = None  # The 2 of `Tier 2`.
    is_rank: bool = False  # Such as `Division` or `Subcategory`.

    @property
    def is_known(self) -> bool:
        return bool(self.role or self.is_rank or self.level is not None)


@lru_cache(4096)
def meaning(text: str) -> HeadingRole:
    if not text or len(text) > 80:
        return HeadingRole()
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text, language = _split_language(text)
    name = heading(re.sub(r"(?<=.)\(.*\)$", "", text))
    if language and not name:
        return HeadingRole("name", True, language)
    stem = _PART.sub("", name, 1)
    level = int(found[1]) if (found := _NUMBERED.fullmatch(stem)) else None
    if found := _ORDINAL.fullmatch(stem):
        level = 1 if found[1] == "top" else _ORDINALS.index(found[1]) + 1
    is_rank = bool(re.fullmatch(f".{{0,12}}{_RANK}", stem)) and stem not in ("sortorder", "displayorder")
    roles = [(role, True) for role, sure, _ in _ROLES if re.fullmatch(sure, name)]
    roles += [(role, False) for role, _, maybe in _ROLES if maybe and re.fullmatch(maybe, name)]
    role, sure = roles[0] if roles else (None, False)
    return HeadingRole(role, sure, language, stem, level, is_rank and role not in ("parent", "parent_id"))


def is_narrower(text: str) -> bool:
    """Beside a column of terms and one of broader terms, such a column lists each row's children."""
    return bool(re.fullmatch(f"nt|(?:skos)?narrower(?:{_THING}s?)?", heading(text)))


def _split_language(text: str) -> tuple[str, str | None]:
    """`name_fr`, `Label (French)`, `prefLabel@pt-BR`, `English title`, or `FR` alone."""
    if (found := re.fullmatch(r"(.+)@([\w-]+)", text)) and (tag := language_tag(found[2])):
        return found[1], tag
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    if len(words) > 1 and words[-2] in _LANGUAGES and re.fullmatch("[A-Z]{2}", words[-1]):
        return " ".join(words[:-2]), f"{_LANGUAGES[words[-2]]}-{words[-1]}"
    for at in (-1, 0) if words else ():
        # `is` and `no` are English words far more often than they are languages.
        if (word := words[at].lower()) in _LANGUAGES and word not in ("is", "no"):
            return " ".join(words[1:] if at == 0 else words[:-1]), _LANGUAGES[word]
    return text, None
