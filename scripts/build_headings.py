"""Builds the heading vocabulary from concept hierarchies and WordNet.

python -m scripts.build_headings HIERARCHIES CACHE    # CACHE is a folder for the terms' vectors
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from scripts.heading_sources import SOURCES, SUBJECTS, THESAURI, WORDNET, Pairs, VectorCache, read_source
from taxograph.induce.naming.vocabulary import ATTRIBUTES, FILE, PROBED, HeadingVocabulary
from taxograph.induce.naming.words import heading_key, plain_words, singular
from taxograph.terms.languages import stop_words
from taxograph.terms.noun_phrases import role
from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.table import unit

MAX_WORDS = 4
MAX_STEPS = 4  # Up to an ancestor.
STEP_DECAY = 0.75
MIN_CHILDREN = 3  # Of a heading that only one thesaurus has.
MIN_WORDNET_DESCENDANTS = 6
MIN_WORDNET_DEPTH = 4  # Above this, nouns such as "entity" and "attribute" say nothing.
MIN_WORD_SOURCES = 2  # A word that fewer sources use is jargon.
# Where things that can be counted are in the plural, as in a menu.
PLURAL_SOURCES = ("agrovoc", "anzsrc_for", "anzsrc_seo", "cpv", "gcmd_science", "naics", "nasa_thesaurus")
SINGULAR_SOURCES = ("iptc_media_topics", "overture_places")
PLURAL_SHARE = 0.75  # Of a word's uses there, from which it is always written so.
# Where a capital letter marks a proper name.
LOWER_CASE_SOURCES = ("agrovoc", "gemet", "iptc_media_topics", "envo", "usgs_thesaurus")

_REMARK = re.compile(
    r"\s*\(.*?\)|,? (?:general|other|not elsewhere classified|n\.e\.c\.)$|^other |#\d+$", re.I
)
_PLAIN = re.compile(r"[A-Za-z]+(?:[ -][A-Za-z]+)*")
_CATCH_ALL = re.compile(
    r"\b(?:other|miscellaneous|various|related|general|special|etc|specific"
    r"|type|genus|wholesaler|manufacture of|sale of)\b"
)
_TAXON = re.compile(r"(?:idae|aceae|inae|formes|oidea|phyta|ales|opsida)\b")
_LINKS = ("and", "of")


def wordings(label: str) -> list[str]:
    """The label without remarks, then the parts of an enumeration that can stand alone."""
    whole = _REMARK.sub("", label).strip(" .").replace("&", "and")
    parts = re.split(r",? and |[,;.] |/", whole)
    if len(parts) == 1:
        return parts
    # In "fruit and vegetable juices", "fruit" is no part, and in "cell biology and physics", "physics" none.
    alone = all(" " not in part for part in parts) or ". " in whole
    return [whole, *(part for part in parts if alone or (" " in part and " of " not in part))]


@dataclass
class HeadingSource:
    """One hierarchy over heading keys."""

    labels: dict[str, Counter[str]]
    children: Counter[str]
    descendants: Counter[str]
    centroids: dict[str, np.ndarray]
    ancestors: dict[str, dict[str, float]]


def digest(pairs: Pairs, encode: VectorCache) -> HeadingSource:
    nodes = sorted({label for pair in pairs for label in pair})
    row = {label: n for n, label in enumerate(nodes)}
    ends = [row[child] for child, _ in pairs], [row[parent] for _, parent in pairs]
    up = sparse.csr_array((np.ones(len(pairs), np.float32), ends), shape=(len(nodes),) * 2)
    reach = step = up
    for _ in range(MAX_STEPS - 1):
        step = STEP_DECAY * (step @ up)
        reach = reach.maximum(step.minimum(STEP_DECAY))
    children, descendants = up.sum(axis=0), (reach > 0).sum(axis=0)
    # Each child weighs the same, however much lies under it.
    down = sparse.diags_array(1 / np.maximum(children, 1)) @ up.T
    vectors = encode(label.partition("#")[0] if "#" in label[1:] else label for label in nodes)
    centroids = down @ (vectors + down @ (vectors + down @ vectors))
    keys = [[] if re.search(r"#\d+$", label) else wordings(label) for label in nodes]
    source = HeadingSource(defaultdict(Counter), Counter(), Counter(), {}, defaultdict(dict))
    keyed = [list(map(heading_key, names)) for names in keys]
    for n, names in enumerate(keys):
        span = slice(*reach.indptr[n : n + 2])
        above = [
            (k, w) for m, w in zip(reach.indices[span], reach.data[span], strict=True) for k in keyed[m][:1]
        ]
        for place, (name, key) in enumerate(zip(names, keyed[n], strict=True)):
            source.labels[key][name] += not place  # A part says nothing of how it is written alone.
            source.ancestors[key].update([] if place else above)
            if not place and children[n] > source.children[key]:
                source.children[key], source.descendants[key] = int(children[n]), int(descendants[n])
                source.centroids[key] = unit(centroids[n])
    return source


def is_clean(key: str, label: str, word_sources: Mapping[str, int]) -> bool:
    words = key.split()
    if not _PLAIN.fullmatch(label) or len(words) > MAX_WORDS or _CATCH_ALL.search(key) or _TAXON.search(key):
        return False
    inner = [word for word in words if word not in _LINKS]
    return (
        words[0] not in _LINKS
        and words[-1] not in _LINKS
        and not stop_words("en").intersection(inner)
        and all(len(word) > 1 and word_sources.get(word, 0) >= MIN_WORD_SOURCES for word in inner)
        and role(plain_words(label)[-1], "en") == "noun"
        and (" " in key or load_wordnet().part_of_speech(key) != "adjective")
    )


def is_heading(key: str, sources: Mapping[str, HeadingSource]) -> bool:
    having = [name for name, source in sources.items() if key in source.labels]
    wordnet = load_wordnet()
    if any(name in SUBJECTS for name in having):
        return True
    if (senses := wordnet.senses(key)) and max(wordnet.ancestors(senses[0]).values()) < MIN_WORDNET_DEPTH:
        return False
    children = sum(sources[name].children[key] for name in having)
    if any(name in THESAURI and sources[name].children[key] >= MIN_CHILDREN for name in having):
        return True
    if having == [WORDNET]:
        return children >= MIN_CHILDREN and sources[WORDNET].descendants[key] >= MIN_WORDNET_DESCENDANTS
    # The two parts of KBpedia are one witness.
    witnesses = len({name.partition("_")[0] for name in having})
    return (witnesses > 1 and children >= MIN_CHILDREN) or (witnesses > 2 and " " in key)


class Spelling:
    """One style for all headings: lower case but for proper names, and plural where the sources count."""

    def __init__(self, sources: Mapping[str, HeadingSource]) -> None:
        self._cases: dict[str, Counter[str]] = defaultdict(Counter)
        self._numbers: dict[str, Counter[str]] = defaultdict(Counter)
        self._attested: dict[str, Counter[str]] = defaultdict(Counter)
        for name, source in sources.items():
            for key, label in ((k, label) for k, labels in source.labels.items() for label in labels if k):
                for word in re.split("[ -]", label):
                    if name in LOWER_CASE_SOURCES or (word.isupper() and not label.isupper()):
                        self._cases[word.lower()][word] += 1
                if name in PLURAL_SOURCES:
                    head = label.lower().split()[-1]
                    self._numbers[singular(head)][head] += 1
                if name in SUBJECTS and name not in SINGULAR_SOURCES:
                    self._attested[key][label.lower()] += source.labels[key][label]

    def __call__(self, key: str, labels: Counter[str]) -> str:
        attested = self._attested[key]
        label = max((each.lower() for each in labels), key=lambda each: (attested[each], -len(each), each))
        front, space, head = label.rpartition(" ")
        if (
            not attested.total()
            and (forms := self._numbers[singular(head)])
            and " of " not in label
            and " and " not in label
        ):
            plural, uses = forms.most_common(1)[0]
            if uses > PLURAL_SHARE * (forms.total() + 0.5) and plural != singular(head):
                label = front + space + plural
        return re.sub("[a-z]+", lambda word: self._cased(word[0]), label)

    def _cased(self, word: str) -> str:
        cases = self._cases[word]
        is_common = len(word) > 3 and word.upper() in cases and word in load_wordnet().row
        is_common |= 3 * (cases[word] + self._cases[singular(word)][singular(word)]) >= cases.total()
        return word if is_common else cases.most_common(1)[0][0]


def build(sources: Mapping[str, HeadingSource], encode: VectorCache, spelling: Spelling) -> HeadingVocabulary:
    word_sources = Counter(w for s in sources.values() for w in {w for key in s.labels for w in key.split()})
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for source in sources.values():
        for key, found in source.labels.items():
            labels[key].update(label for label in found if is_clean(key, label, word_sources))
    keys = sorted(key for key, found in labels.items() if found and is_heading(key, sources))
    names = [spelling(key, labels[key]) for key in keys]
    vectors = encode(names)
    centroids, attributes = vectors.copy(), []
    for row, key in enumerate(keys):
        having = {name: source for name, source in sources.items() if key in source.labels}
        parents = [source for source in having.values() if source.children[key]]
        if sum(source.children[key] for source in parents) > 1:
            below = sum(np.log1p(source.children[key]) * source.centroids[key] for source in parents)
            centroids[row] = unit(below + vectors[row])
        attributes.append(
            [
                np.log1p(sum(source.descendants[key] for source in parents)),
                np.log1p(len(having)),
                np.log1p(sum(name in SUBJECTS for name in having)),
                np.log1p(len(parents)),
                1 / min(word_sources[word] for word in key.split()),
            ]
        )
    ancestors = _ancestors(keys, sources.values())
    table = np.array(attributes, np.float32)
    probes = Ridge(alpha=10).fit(vectors, table[:, [ATTRIBUTES.index(name) for name in PROBED]]).coef_
    return HeadingVocabulary(names, keys, vectors, centroids, ancestors, table, probes)


def _ancestors(keys: list[str], sources: Collection[HeadingSource]) -> sparse.csr_array:
    """From the sources, and from "solar energy" to "energy". Of two that claim each other, one wins."""
    row = {key: n for n, key in enumerate(keys)}
    links: dict[tuple[int, int], float] = defaultdict(float)
    for key, below in row.items():
        words = key.split()
        heads = [] if {*_LINKS} & {*words} else [" ".join(words[n:]) for n in range(1, len(words))]
        for claims in [dict.fromkeys(heads, STEP_DECAY), *(s.ancestors.get(key, {}) for s in sources)]:
            for above, weight in claims.items():
                if above in row and above != key:
                    links[below, row[above]] += weight
    kept = {pair: min(weight, 1) for pair, weight in links.items() if weight > links.get(pair[::-1], 0)}
    ends = tuple(np.array(list(kept), np.int32).T)
    return sparse.csr_array((np.array(list(kept.values()), np.float32), ends), shape=(len(keys),) * 2)


def main(folder: str, cache: str) -> None:
    encode = VectorCache(Path(cache))
    sources = {name: digest(read_source(Path(folder), name), encode) for name in SOURCES}
    vocabulary = build(sources, encode, Spelling(sources))
    vocabulary.save(FILE)
    encode.save()
    print(f"{len(vocabulary.names):,} headings, {FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
