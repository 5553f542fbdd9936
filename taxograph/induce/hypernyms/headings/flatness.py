"""Whether a list holds its terms' parents, and which proposed edges to believe if it does not."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from taxograph.model import Edge, Taxonomy
from taxograph.vectors.encoder import TextEncoder

# The expected share of terms whose parent, other than the root, is listed. See docs/naming.md.
FLAT_BELOW, FLAT_BELOW_WITH_ROOT = 0.17, 0.17
SURE = 0.6  # In a flat list, a lower score mostly marks a sibling.
# A listed term that several others choose as their parent is the user's own heading.
HEADING_CHILDREN, HEADING_SCORE = 3, 0.42
CHARACTERS_PER_TOKEN = 2.0  # Words have about five, brand names three, and codes fewer than this.
TOKEN_SAMPLE = 500


def is_flat(taxonomy: Taxonomy) -> bool:
    best: dict[int, float] = {}
    for edge in (*taxonomy.edges, *taxonomy.candidates):
        if edge.parent != taxonomy.root and edge.status != "rejected":
            score = 1.0 if edge.status == "accepted" else edge.score or 0.0
            best[edge.child] = max(best.get(edge.child, 0.0), score)
    limit = FLAT_BELOW if taxonomy.root is None else FLAT_BELOW_WITH_ROOT
    return sum(best.values()) < limit * len(taxonomy.terms)


def is_attested(edge: Edge) -> bool:
    """The user, the corpus or a language model said so."""
    return edge.status == "accepted" or edge.support > 0 or edge.model is not None


def credible_edges(taxonomy: Taxonomy) -> list[Edge]:
    """Of a flat list. Edges to the root are among them."""
    likely = [edge for edge in taxonomy.edges if (edge.score or 0) >= HEADING_SCORE]
    children = Counter(edge.parent for edge in likely)
    return [
        edge
        for edge in taxonomy.edges
        if is_attested(edge)
        or edge.parent == taxonomy.root
        or (edge.score or 0) >= (HEADING_SCORE if children[edge.parent] >= HEADING_CHILDREN else SURE)
    ]


def looks_like_code(name: str) -> bool:
    """Such as "SKU-20417", but not "Neo4j" or "Boeing 747"."""
    letters = sum(map(str.isalpha, name))
    return not letters or (sum(map(str.isdigit, name)) >= letters and " " not in name)


def are_codes(names: Sequence[str], encoder: TextEncoder) -> bool:
    """Whether most names are numbers, or fall apart into single letters in the encoder's tokenizer."""
    sample = names[:: len(names) // TOKEN_SAMPLE + 1]
    if 2 * sum(map(looks_like_code, sample)) > len(sample):
        return True
    (special,) = encoder.count_tokens([""])
    lengths = zip(sample, encoder.count_tokens(sample), strict=True)
    # Bytes, since one Chinese character is a word.
    return (
        median(len(name.encode()) / max(count - special, 1) for name, count in lengths)
        <= CHARACTERS_PER_TOKEN
    )
