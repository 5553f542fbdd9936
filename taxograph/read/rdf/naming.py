"""The labels of RDF concepts, and the choice of a name among them."""

from collections import Counter
from collections.abc import Container
from urllib.parse import unquote

from taxograph.model import MAX_NAME, Label, tidy
from taxograph.model.graph import adjacency
from taxograph.model.iris import PLACEHOLDER_BASE, escaped
from taxograph.model.labels import language_tag, prose, spaced
from taxograph.model.namespaces import OWN, RDF, RDFS, SKOS, last_part
from taxograph.progress import note
from taxograph.read.draft import Draft
from taxograph.read.rdf.parse import Graph, Statement

Labels = dict[
    str, list[Label]
]  # By concept. Untagged ones have the language "", and `rdfs:label` its own kind.

_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_KINDS = {
    SKOS + "prefLabel": "pref",
    SKOS + "altLabel": "alt",
    SKOS + "hiddenLabel": "hidden",
    SKOS + "definition": "definition",
    RDFS + "label": "label",
    _OBO + "hasExactSynonym": "alt",
    _OBO + "hasNarrowSynonym": "hidden",
    _OBO + "hasBroadSynonym": "hidden",
    _OBO + "hasRelatedSynonym": "hidden",
    _OBO + "hasDefinition": "definition",
    "http://purl.obolibrary.org/obo/IAO_0000115": "definition",
}


def take(graph: Graph, key: str, subjects: Container[object]) -> list[Statement]:
    """Removes these subjects' statements from the graph, so that what is left can be counted."""
    rows = graph.get(key, [])
    taken = [row for row in rows if row[0] in subjects]
    graph[key] = [row for row in rows if row[0] not in subjects] if len(taken) < len(rows) else []
    return taken


def flatten_xl(graph: Graph) -> None:
    """Makes plain SKOS labels of SKOS-XL ones."""
    forms = {row[0]: row[1:] for row in graph.pop(_XL + "literalForm", ())}
    take(graph, RDF + "type", forms)
    for name in ("prefLabel", "altLabel", "hiddenLabel"):
        rows = [(concept, *forms.get(node, ("", None))) for concept, node, _ in graph.pop(_XL + name, ())]
        graph.setdefault(SKOS + name, []).extend(rows)


def take_labels(draft: Draft, graph: Graph, concepts: set[str], is_skos: bool) -> Labels:
    # In the file's order, which settles ties between concepts that have no IRI, and is faster to walk.
    known = (row[0] for key in _KINDS for row in graph.get(key, ()) if row[0] in concepts)
    labels: Labels = {concept: [] for concept in known}
    labels.update((concept, []) for concept in concepts.difference(labels))

    def add(kind: str, rows: list[Statement]) -> None:
        for concept, value, tag in rows:
            text = prose(value)
            if tag is None or not text or (kind != "definition" and len(text) > MAX_NAME):
                draft.left_out["labels that are empty, too long or not text"] += 1
            elif text := text if kind == "definition" or text.isprintable() else tidy(text):
                labels[concept].append(Label(kind, language_tag(tag) or "", text))

    for key, kind in _KINDS.items():
        add(kind, take(graph, key, concepts))
    if not is_skos:
        undefined = {c for c, own in labels.items() if all(label.kind != "definition" for label in own)}
        add("definition", take(graph, RDFS + "comment", undefined))
    return labels


def choose_language(labels: Labels) -> str:
    """English if it names at least half as many concepts as any other language, and else the commonest."""
    counts = Counter(
        lb.language or "en" for own in labels.values() for lb in own if lb.kind in ("pref", "label")
    )
    most = max(counts.values(), default=0)
    fair = [tag for tag, count in counts.items() if tag.split("-")[0] == "en" and count >= most / 2]
    return max(sorted(fair or counts), key=counts.__getitem__, default="en")


def name_concepts(draft: Draft, graph: Graph, labels: Labels) -> None:
    """Adds them in the order of their names, since RDF has none of its own."""
    spelled = {row[0]: row[1] for row in take(graph, OWN + "spelling", labels)}
    borrowed: list[tuple[str, str]] = []
    named = []
    main = "pref", draft.language
    for concept, own in labels.items():
        names = [label for label in own if label.kind in ("pref", "label") or not label.language]
        if len(names) == 1 and names[0][:2] == main:
            name = names[0].text
        else:
            name, whence = _name(concept, own, draft.language)
            own = _with_languages(own, draft.language)
            borrowed += [(whence, name)] if whence else []
        if concept in spelled and spaced(spelled[concept]) == name:
            name, own = spelled[concept], [lb for lb in own if lb != ("pref", draft.language, name)]
        uri = "" if concept.startswith("_:") else escaped(concept.removeprefix(PLACEHOLDER_BASE) or concept)
        named.append((name, uri, own, concept))
    for name, uri, own, concept in sorted(named, key=lambda row: f"{row[0]}\0{row[1]}"):
        draft.add(concept, name, uri or None, own)
    _report(draft, adjacency(borrowed))


def _name(concept: str, labels: list[Label], language: str) -> tuple[str, str]:
    """The name, and where it was borrowed from if it is not a label in the language."""
    family = language.split("-")[0]

    def distance(label: Label) -> tuple[bool, bool, int, Label]:
        step = 0 if label.language == language else 1 if label.language.split("-")[0] == family else 2
        return step == 2 and label.language != "", label.kind != "pref", step, label

    if not (names := [label for label in labels if label.kind in ("pref", "label")]):
        part = "" if concept.startswith("_:") else unquote(last_part(concept))
        return tidy(part[: MAX_NAME // 4]) or "unnamed", "their IRI"
    foreign, _, step, label = min(map(distance, names))
    return label.text, "a label in another language" if foreign else (
        "",
        "a regional label",
        "an untagged label",
    )[step]


def _with_languages(labels: list[Label], language: str) -> list[Label]:
    """Untagged labels join the main language. `rdfs:label` is preferred only where nothing else is."""
    tagged = [label if label.language else label._replace(language=language) for label in labels]
    preferred = {label.language for label in tagged if label.kind == "pref"}
    return [
        lb._replace(kind="alt" if lb.language in preferred else "pref") if lb.kind == "label" else lb
        for lb in tagged
    ]


def _report(draft: Draft, borrowed: dict[str, list[str]]) -> None:
    if borrowed:
        counts = "; ".join(f"{whence}: {len(names):,}" for whence, names in sorted(borrowed.items()))
        note(f"Concepts with no label tagged {draft.language}, named from {counts}.")
    if lacking := [*borrowed.get("their IRI", ()), *borrowed.get("a label in another language", ())]:
        draft.params["unlabelled"] = sorted(set(lacking))
