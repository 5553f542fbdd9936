"""Parents for mined terms of which the corpus states none: their heads, and WordNet's hypernyms.

Everyday nouns cluster poorly, since each has many senses. As in Castanet (Stoica, Hearst and Richardson
2007), each takes the sense that fits the corpus, and a hypernym that several share becomes a heading.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from taxograph import progress
from taxograph.errors import plural
from taxograph.model import Edge, Taxonomy, Term
from taxograph.model.graph import split_cycles
from taxograph.terms.candidates import term_key
from taxograph.terms.hearst import head_parts
from taxograph.terms.noun_phrases import role
from taxograph.terms.singular import singular
from taxograph.terms.wordnet import Links, WordNet, load_wordnet

HEAD_SCORE, WORDNET_SCORE = 0.7, 0.3  # So that review comes to them in about the right order.
MAX_SENSES = 5  # With more, the wrong one is chosen more often than not.
COMMON_USES = 3  # WordNet counts a surname once or twice.
MIN_SENSE_SHARE = 0.33  # Of the probability; a word whose sense is less clear stays without a parent.
GLOSS_WEIGHT = 0.8  # Of a sense's mean log frequency of gloss words in the corpus, against its log rank.
MIN_DEPTH = 3  # Above this are only "entity", "abstraction" and their like.


def with_lexical_parents(taxonomy: Taxonomy, *, invent: bool) -> Taxonomy:
    builder = _Builder(taxonomy, invent)
    builder.add_heads()
    builder.add_hypernyms()
    builder.add_root()
    if invented := len(builder.terms) - len(taxonomy.terms):
        progress.note(
            f"Added {plural(invented, 'heading')} from WordNet; --no-invent-headings turns that off"
        )
    edges = split_cycles([*taxonomy.edges, *builder.edges.values()])[0]
    taken = {edge[:2] for edge in edges}
    candidates = tuple(edge for edge in taxonomy.candidates if edge[:2] not in taken)
    return replace(taxonomy, terms=tuple(builder.terms.values()), edges=tuple(edges), candidates=candidates)


class _Builder:
    def __init__(self, taxonomy: Taxonomy, invent: bool) -> None:
        self.taxonomy, self.invent, self.wordnet = taxonomy, invent, load_wordnet()
        self.terms = dict(taxonomy.term)
        self.by_key = {term_key(name, "en"): t.id for t in taxonomy.terms for name in (*t.alt_names, t.name)}
        self.edges: dict[int, Edge] = {}

    def add_heads(self) -> None:
        words = {term: term.name.replace("-", " ").split() for term in self._loose()}
        heads = {term: singular(each[-1].lower()) for term, each in words.items() if _has_head(each)}
        shared = Counter(heads.values())
        for term, head in heads.items():
            parent = next(filter(None, map(self._listed, head_parts(" ".join(words[term]))[1:])), None)
            if parent := parent or (self._heading(head) if shared[head] > 1 else None):
                self._link(term, parent, HEAD_SCORE, "head", "the parent is the head of its name")

    def add_hypernyms(self) -> None:
        frequencies = Counter[str]()
        for term in self.taxonomy.terms:
            frequencies.update(dict.fromkeys(map(singular, term.name.lower().split()), term.frequency or 0))
        glosses = self.wordnet.links("definitions")
        senses = {term: _sense(term.name, frequencies, self.wordnet, glosses) for term in self._loose()}
        names = {term: _hypernym(sense, self.wordnet) for term, sense in senses.items() if sense is not None}
        shared = Counter(names.values())
        for term, name in names.items():
            parent = name and (self._listed(name) or (self._heading(name) if shared[name] > 1 else None))
            if parent and parent.id != term.id:
                self._link(term, parent, WORDNET_SCORE, "wordnet", "WordNet has it under the parent")

    def add_root(self) -> None:
        """The tops of the branches go under the root, if the user named one."""
        if (root := self.taxonomy.root) is not None:
            tops = {*self.taxonomy.children, *(edge.parent for edge in self.edges.values())}
            for term in (term for term in self._loose() if term.id in tops):
                self.edges[term.id] = Edge(term.id, root, None, "root", evidence=("it heads a branch",))

    def _loose(self) -> list[Term]:
        placed = {*self.taxonomy.parents, *self.edges, self.taxonomy.root}
        return [term for term in self.terms.values() if term.id not in placed]

    def _listed(self, name: str) -> Term | None:
        """Not a name that happens to be spelled like the word."""
        term = self.terms.get(self.by_key.get(term_key(name, "en"), -1))
        return term if term and (term.name.islower() or " " in name) else None

    def _heading(self, name: str) -> Term | None:
        if not self.invent or (key := term_key(name, "en")) in self.by_key:
            return None
        id = self.by_key[key] = len(self.terms)
        self.terms[id] = Term(id, name, invented=True, source="wordnet")
        return self.terms[id]

    def _link(self, child: Term, parent: Term, score: float, source: str, reason: str) -> None:
        self.edges[child.id] = Edge(child.id, parent.id, score, source, evidence=(reason,))


def _has_head(words: list[str]) -> bool:
    """Not "non-uniqueness", which is no kind of uniqueness, nor a name such as "Alan Turing"."""
    if len(words) < 2 or words[0].lower() in ("non", "anti", "pre", "post"):
        return False
    last, wordnet = words[-1], load_wordnet()
    return last.isalpha() and (
        role(last, "en") == "noun" if last.islower() else wordnet.usage(last.lower())["noun"] > COMMON_USES
    )


def _sense(name: str, frequencies: Mapping[str, int], wordnet: WordNet, glosses: Links) -> int | None:
    """A common sense whose gloss and hypernyms are in the corpus's own words (Lesk 1986)."""
    senses = wordnet.senses(name.lower())
    # A name, such as Motif or Java, seldom means what the word does.
    if len(senses) > MAX_SENSES or (not name.islower() and " " not in name):
        return None

    def fit(rank: int) -> float:
        words = [word for noun in glosses.of(senses[rank]) for word in wordnet.words[noun].split()]
        words += [word for synset in wordnet.hypernyms(senses[rank]) for word in wordnet.name(synset).split()]
        overlap = sum(math.log1p(frequencies.get(word, 0)) for word in words if word != name) / (
            len(words) + 2
        )
        return GLOSS_WEIGHT * overlap - math.log1p(rank)

    odds = [math.exp(fit(rank)) for rank in range(len(senses))]
    return senses[odds.index(max(odds))] if odds and max(odds) >= MIN_SENSE_SHARE * sum(odds) else None


def _hypernym(synset: int, wordnet: WordNet) -> str | None:
    """Its name, if a reader would take that in the same sense."""
    for above in wordnet.hypernyms(synset):
        if (
            wordnet.senses(name := wordnet.name(above))[0] == above
            and len(wordnet.ancestors(above)) > MIN_DEPTH
        ):
            return name
    return None
