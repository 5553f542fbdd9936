"""WordNet features: hypernym paths, glosses and sense counts."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from taxograph.induce.hypernyms.phrases import Phrase, Words
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.sparse import (
    Matrix,
    from_rows,
    idf_weighted,
    keep_top_k,
    l2_normalise,
    off_diagonal,
    row_max,
    row_numbers,
    scale_rows,
    with_data,
)
from taxograph.terms.wordnet import load_wordnet

MAX_SENSES = 6  # Later senses are too rare to matter.
MAX_STEPS = 10  # Up the hierarchy; beyond that every noun meets every other.
MODIFIER_STEPS = 4  # Indirect evidence is followed less far.
DECAY = 0.75  # For each step up.
CONJUNCT_WEIGHT = 0.7  # "A & B" names A's sense less surely than "A" does.
INDIRECT_WEIGHT = 0.5  # Of a sense that is reached through a hypernym.
HEAD_DISCOUNT = 3  # The head's senses count for a quarter where WordNet has the whole term.
FIRST_SENSES = 0.4  # Sense n weighs 1/n, so this keeps the first two.
GLOSS_HALF_LIFE = 4  # Words. The genus comes early in a gloss.
# Word-sense disambiguation: a sense fits the list as far as other terms share its ancestors.
SIZE_SMOOTHING, SIZE_POWER = 10, 0.75  # An ancestor of many synsets says little.
MIN_FIT = 0.02  # So that frequency decides where the list is silent.
# Entries kept a row. They bound time and memory; what they cut off has little weight.
TERMS_PER_SYNSET, PATH_LENGTH = 8, 10


def wordnet_features(phrases: Sequence[Phrase]) -> LexicalFeatures:
    entries = _Entries(phrases)
    own, head, part, others = entries.senses()
    main = own + scale_rows(head, 1 + HEAD_DISCOUNT * row_max(own))
    above, above_head = _ancestors(own), _ancestors(head)
    path = main.maximum(above).maximum(above_head)
    named = keep_top_k((own + CONJUNCT_WEIGHT * part).T.tocsr(), TERMS_PER_SYNSET)
    mentioned = main @ _relation("definitions")
    links = {
        "synonym": own @ named,
        "hypernym": own @ _relation("hypernyms") @ named,
        "ancestor": above @ named,
        "head's synonym": (head + part) @ named,
        "head's ancestor": above_head @ named,
        "holonym": (main + INDIRECT_WEIGHT * main @ _relation("hypernyms")) @ _relation("wholes") @ named,
        "gloss": mentioned
        @ keep_top_k((entries.own + CONJUNCT_WEIGHT * entries.parts).T.tocsr(), TERMS_PER_SYNSET),
        "word's ancestor": (others + _ancestors(others, MODIFIER_STEPS)) @ named,
    }
    specific = l2_normalise(idf_weighted(keep_top_k(path, PATH_LENGTH)))
    overlaps = {"shared ancestors": (specific, specific)}
    groups = {"hypernym": keep_top_k(main @ _relation("hypernyms"), 2)}
    best, sizes = keep_top_k(main, 1), np.log(_sizes())
    term_features = {
        "in WordNet": row_max(own) > 0,
        "head in WordNet": row_max(head) > 0,
        "senses": np.log1p(np.diff(own.indptr)),
        "hyponyms": keep_top_k(own + part, 1).sign() @ sizes,
        "head's hyponyms": best.sign() @ sizes,
        "frequency": np.log1p(entries.own @ load_wordnet().uses[0].astype(np.float32)),
        "in glosses": np.log1p((entries.own + entries.parts) @ _relation("definitions").sum(axis=0)),
        "head in glosses": np.log1p(entries.heads @ _relation("definitions").sum(axis=0)),
    }
    return LexicalFeatures(
        {name: off_diagonal(matrix) for name, matrix in links.items()}, overlaps, groups, term_features
    )


class _Entries:
    """Terms by WordNet words: the whole term, its head, its conjuncts, and its other words."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        wordnet = load_wordnet()
        row, is_noun = wordnet.row, (wordnet.uses[0] > 0).tolist()

        def nouns(forms: Iterable[str]) -> list[int]:
            return list(dict.fromkeys(row[form] for form in forms if form in row and is_noun[row[form]]))

        def endings(words: Words, start: int) -> list[int]:
            return nouns(" ".join(words[at:]) for at in range(start, len(words)))[:1]

        own = [nouns([p.text, " ".join(p.words), "".join(p.words), "-".join(p.words)]) for p in phrases]
        heads = [endings(p.head, p.head == p.words) for p in phrases]
        parts = [nouns(map(" ".join, phrase.parts)) for phrase in phrases]
        others = [[row[word] for word in set(p.words) - {p.head[-1]} if word in row] for p in phrases]
        self.own, self.heads, self.parts, self.others = (
            from_rows([sorted(each) for each in rows], len(row)) for rows in (own, heads, parts, others)
        )
        senses = _relation("senses")
        self.first_senses = with_data(senses, senses.data * (senses.data > FIRST_SENSES))
        self.first_senses.eliminate_zeros()

    def senses(self) -> list[Matrix]:
        """Terms by synsets, for each kind of entry. A sense counts by frequency and fit to the list."""
        found = [entries @ _relation("senses") for entries in (self.own, self.heads, self.parts)]
        found.append(self.others @ (self.first_senses + _relation("related")))
        mass = np.minimum(sum(matrix.sum(axis=0) for matrix in found[:3]), 2)
        used = np.unique(np.concatenate([matrix.indices for matrix in found]))
        paths = _ancestors(from_rows(used[:, None].tolist(), len(mass))).sign()
        density = (mass + mass[used] @ paths) / (_sizes() + SIZE_SMOOTHING) ** SIZE_POWER
        fit = np.zeros(len(mass), np.float32)
        fit[used] = paths @ density - mass[used] * (paths @ (_sizes() + SIZE_SMOOTHING) ** -SIZE_POWER)
        weighted = [
            with_data(matrix, matrix.data * (MIN_FIT + fit[matrix.indices].clip(0))) for matrix in found
        ]
        weighted[3] = found[3]
        return [scale_rows(matrix, row_max(matrix)) for matrix in weighted]


def _ancestors(senses: Matrix, steps: int = MAX_STEPS) -> Matrix:
    level = found = senses @ _relation("hypernyms")
    for _ in range(steps - 1):
        level = DECAY * level @ _relation("hypernyms")
        found = found.maximum(level)
    return found


@cache
def _relation(name: str) -> Matrix:
    """One of WordNet's relations. Later senses, and later words of a definition, weigh less."""
    wordnet = load_wordnet()
    starts, values = wordnet.links(name)
    width = len(wordnet.words if name == "definitions" else wordnet.names)
    matrix = Matrix(
        (np.ones(len(values), np.float32), values, starts.astype(np.int32)), shape=(len(starts) - 1, width)
    )
    place = np.arange(len(values)) - starts[row_numbers(matrix)]
    if name == "senses":
        matrix = with_data(matrix, (place < MAX_SENSES) / (1 + place))
        matrix.eliminate_zeros()
    return with_data(matrix, 1 / (1 + place / GLOSS_HALF_LIFE)) if name == "definitions" else matrix


@cache
def _sizes() -> np.ndarray:
    """How many synsets lie at or under each one."""
    hypernyms = _relation("hypernyms")
    level = total = np.ones(hypernyms.shape[0], np.float32)
    while level.any():
        level = level @ hypernyms
        total = total + level
    return total
