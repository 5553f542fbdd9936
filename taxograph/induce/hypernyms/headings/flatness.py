"""Whether a list holds its terms' parents, and which proposed edges to believe if it does not."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from taxograph.induce.hypernyms.ranker.rounds import DEEP_LIST
from taxograph.induce.hypernyms.ranker.scorer import SOURCE as RANKER
from taxograph.induce.naming.alignment import Encode
from taxograph.induce.naming.words import heading_key
from taxograph.model import Edge, Taxonomy
from taxograph.terms.noun_phrases import HEAD_FIRST
from taxograph.vectors.table import unit

# Of `parent_evidence`. Lists of leaves have up to .16 (long ones under a root .26), most hierarchies .28.
FLAT_BELOW, FLAT_BELOW_WITH_ROOT = 0.22, 0.275
# A list that holds its own root mostly holds its other parents too, even where the ranker misses them.
FLAT_BELOW_WITH_LISTED_ROOT = 0.02
SURE = 0.65  # In a flat list, a lower score mostly marks a sibling.
# A listed term that several others choose as their parent is the user's own heading.
HEADING_CHILDREN, HEADING_SCORE = 3, 0.42
ROOT_RAISES = 0.1  # Both scores. Given a root, the ranker expects every term to have a parent.
CHARACTERS_PER_TOKEN = 2.0  # Words have about five, brand names three, and codes fewer than this.
COMPOUNDING = ("da", "de", "fi", "nl", "no", "sv", "ja", "zh")  # "Apfelsaft" ends in "Saft".
MIN_VOWELS = 0.15  # Their share of a word's letters.
TOKEN_SAMPLE, SCRAMBLED_SAMPLE = 500, 100
LIKE_SCRAMBLED = 0.75  # A cosine. Above it, few terms were nearest to their own heading.


def is_flat(taxonomy: Taxonomy, *, root_listed: bool) -> bool:
    if root_listed:
        return parent_evidence(taxonomy) < FLAT_BELOW_WITH_LISTED_ROOT
    is_raised = taxonomy.root is not None and len(taxonomy.terms) >= DEEP_LIST  # By the root's lower odds.
    return parent_evidence(taxonomy) < (FLAT_BELOW_WITH_ROOT if is_raised else FLAT_BELOW)


def parent_evidence(taxonomy: Taxonomy) -> float:
    """The mean best score of a parent other than the root, plus the share of terms that hold their parent."""
    best: dict[int, float] = {}
    for edge in (*taxonomy.edges, *taxonomy.candidates):
        if edge.parent != taxonomy.root and edge.status != "rejected":
            score = 1.0 if edge.status == "accepted" else edge.score or 0.0
            best[edge.child] = max(best.get(edge.child, 0.0), score)
    if sum(best.values()) >= FLAT_BELOW_WITH_ROOT * len(taxonomy.terms):  # Enough, and saves time.
        return sum(best.values()) / len(taxonomy.terms)
    # Whole words at the head's end are the one sign that siblings, such as "Paint Trays", do not give.
    space = "" if taxonomy.provenance.language in COMPOUNDING else " "
    holds = str.startswith if taxonomy.provenance.language in HEAD_FIRST else str.endswith
    pairs = (
        (taxonomy.term[e.child], taxonomy.term[e.parent]) for e in taxonomy.edges if e.parent != taxonomy.root
    )
    heads = sum(holds(f" {heading_key(c.name)} ", f"{space}{heading_key(p.name)} ") for c, p in pairs)
    return (sum(best.values()) + heads) / len(taxonomy.terms)


def is_attested(edge: Edge) -> bool:
    """The user, the corpus or another scorer said so."""
    return edge.status == "accepted" or edge.support > 0 or edge.source not in (RANKER, "root")


def credible_edges(taxonomy: Taxonomy) -> list[Edge]:
    """Of a flat list. Edges to the root are among them."""
    raised = 0 if taxonomy.root is None else ROOT_RAISES
    to_heading, sure = HEADING_SCORE + raised, SURE + raised
    likely = [edge for edge in taxonomy.edges if (edge.score or 0) >= to_heading]
    children = Counter(edge.parent for edge in likely)
    return [
        edge
        for edge in taxonomy.edges
        if is_attested(edge)
        or edge.parent == taxonomy.root
        or (edge.score or 0) >= (to_heading if children[edge.parent] >= HEADING_CHILDREN else sure)
    ]


def looks_like_code(name: str) -> bool:
    """Such as "SKU-20417", but not "Neo4j" or "Boeing 747"."""
    letters = sum(map(str.isalpha, name))
    return not letters or (sum(map(str.isdigit, name)) >= letters and " " not in name)


def are_codes(names: Sequence[str], count_tokens: Callable[[Sequence[str]], list[int]]) -> bool:
    """Whether most names are numbers, or no words and in pieces of a letter or two to the encoder."""
    sample = names[:: len(names) // TOKEN_SAMPLE + 1]
    (special,) = count_tokens([""])
    codes = sum(
        looks_like_code(name)
        or (_is_no_word(name) and len(name) <= CHARACTERS_PER_TOKEN * (tokens - special))
        for name, tokens in zip(sample, count_tokens(sample), strict=True)
    )
    return 2 * codes > len(sample)


def are_unknown(names: Sequence[str], vectors: np.ndarray, encode: Encode) -> np.ndarray:
    """Which terms the multilingual encoder reads as it reads scrambled letters."""
    chance = random.Random(0)
    sample = [name.lower() for name in names[:: len(names) // SCRAMBLED_SAMPLE + 1]]
    scrambled = encode(["".join(chance.sample(name, len(name))) for name in sample])
    return vectors @ unit(scrambled.mean(axis=0)) > LIKE_SCRAMBLED


def _is_no_word(name: str) -> bool:
    vowels = sum(letter in "aeiouy" for letter in name.lower())
    return name.isascii() and (
        name.isupper() or any(map(str.isdigit, name)) or vowels < MIN_VOWELS * len(name)
    )
