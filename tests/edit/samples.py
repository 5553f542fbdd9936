"""Small made-up taxonomies."""

from taxograph.api.editing import apply_edits
from taxograph.induce.topics.tree import TopicNode, to_taxonomy, with_documents
from taxograph.model import Document, Edge, Label, Taxonomy, Term


def kinds(*pairs, alone=(), runners_up=()):
    """From `child>parent` or `child>parent>score`."""
    split = [pair.split(">") for pair in (*pairs, *runners_up)]
    names = list(dict.fromkeys([name for parts in split for name in parts[:2]] + list(alone)))
    edges = [
        Edge(names.index(child), names.index(parent), float(score[0]) if score else None, "ranker")
        for child, parent, *score in split
    ]
    return Taxonomy(
        terms=tuple(Term(id, name) for id, name in enumerate(names)),
        edges=tuple(edges[: len(pairs)]),
        candidates=tuple(edges[len(pairs) :]),
    )


def food():
    return kinds(
        "cheese>food>0.9", "fruit>food>0.8", "brie>cheese>0.7", "apple>fruit>0.6", "cheddar>fruit>0.2",
        "cox>apple>0.5", "tofu>cheese>0.1", alone=["salt"],
        runners_up=["cheddar>cheese>0.15", "tofu>food>0.05"],
    )  # fmt: skip


def tree(shape):
    """From `{name: {...} or "word word"}`. A leaf has a cell, and a term and a document for each word."""
    words, cells = [], []

    def node(name, content):
        if isinstance(content, dict):
            return TopicNode(name=name, score=0.5, children=[node(*item) for item in content.items()])
        ids = range(len(words), len(words) + len(content.split()))
        words.extend(content.split())
        cells.append(content.split())
        return TopicNode(
            name=name, score=1 / len(cells), clusters=(len(cells),), terms=[(id, 1 / (1 + id)) for id in ids]
        )

    planted = to_taxonomy(node("", shape), [Term(id, word) for id, word in enumerate(words)])
    owner = {cell: topic.key for topic in planted.topics for cell in topic.cells}
    documents = [
        Document(f"doc-{word}", owner[cell], 0.5, f"All about {word}")
        for cell, held in enumerate(cells, 1)
        for word in held
    ]
    return with_documents(planted, documents)


def news():
    return tree(
        {
            "sport": {"football": "goal striker league", "tennis": "serve racket", "chess": "pawn rook"},
            "science": {"physics": "quark boson laser", "biology": "gene cell"},
            "cooking": "oven recipe",
        }
    )


def links(taxonomy):
    return {f"{child}>{parent}" for child, parent in taxonomy.pairs()}


def edited(taxonomy, action, **fields):
    return apply_edits(taxonomy, [{"action": action, **fields}])


def random_kinds(rng, namesakes=True):
    names = [f"t{rng.randrange(30) if namesakes else n}" for n in range(14)]
    pairs = rng.sample([(child, parent) for child in range(14) for parent in range(child)], 24)
    edges = [Edge(*pair, rng.random(), "ranker", evidence=("why",)) for pair in pairs]
    return Taxonomy(
        terms=tuple(Term(n, name, labels=(Label("pref", "fr", f"f{n}"),)) for n, name in enumerate(names)),
        edges=tuple(edges[:16]),
        candidates=tuple(edges[16:]),
        root=0,
    )


def random_tree(rng):
    words = iter(rng.sample(range(120), 120))

    def shape(levels):
        if not levels or (levels < 3 and rng.random() < 0.3):
            return " ".join(f"w{next(words)}" for _ in range(rng.randint(1, 4)))
        return {f"t{n}": shape(levels - 1) for n in rng.sample(range(30), rng.randint(2, 3))}

    return tree(shape(3))
