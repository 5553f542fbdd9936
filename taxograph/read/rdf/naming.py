"""The labels of RDF concepts, and the choice of a name among them."""

from collections import Counter
from urllib.parse import unquote

from taxograph.model import MAX_NAME, Label, Term, tidy
from taxograph.model.graph import adjacency
from taxograph.model.labels import labelled_term, language_tag, spaced
from taxograph.model.namespaces import OWN, RDFS, SKOS, last_part
from taxograph.model.source_graph import LABEL_KINDS, XL, XL_KINDS, label_text, local_iri
from taxograph.progress import note
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.rdf.parse import Graph, Statement

# By concept. Untagged ones have the language "", and `rdfs:label` has its own kind.
Labels = dict[str, list[Label]]
FallbackNames = list[tuple[str, str]]  # Where a name came from, and the name.


def concept_labels(graph: Graph, concepts: set[str], is_skos: bool) -> Labels:
    # In the file's order, which settles ties between concepts that have no IRI, and is faster to walk.
    known = (row[0] for row in graph.get(SKOS + "prefLabel" if is_skos else RDFS + "label", ()))
    labels: Labels = {concept: [] for concept in known if concept in concepts}
    labels.update((concept, []) for concept in sorted(concepts.difference(labels)))

    def add(kind: str, rows: list[Statement]) -> None:
        for concept, value, tag in rows:
            if tag is not None and concept in labels and (text := label_text(value, kind)):
                labels[concept].append(Label(kind, language_tag(tag) or "", text))

    for key, kind in LABEL_KINDS.items():
        add(kind, graph.get(key, []))
    forms = {row[0]: row[1:] for row in graph.get(XL + "literalForm", ())}
    for key, kind in XL_KINDS.items():
        add(kind, [(concept, *forms[node]) for concept, node, _ in graph.get(key, ()) if node in forms])
    if not is_skos:
        undefined = {c for c, own in labels.items() if all(label.kind != "definition" for label in own)}
        add("definition", [row for row in graph.get(RDFS + "comment", ()) if row[0] in undefined])
    return labels


def choose_language(labels: Labels) -> str:
    """English if it names at least half as many concepts as any other language, and else the commonest."""
    counts = Counter(
        lb.language or "en" for own in labels.values() for lb in own if lb.kind in ("pref", "label")
    )
    most = max(counts.values(), default=0)
    fair = [tag for tag, count in counts.items() if tag.split("-")[0] == "en" and count >= most / 2]
    return max(sorted(fair or counts), key=counts.__getitem__, default="en")


def named_terms(
    graph: Graph, labels: Labels, language: str, first_id: int = 0
) -> tuple[dict[str, Term], FallbackNames]:
    """By concept, and numbered in the order of their names, since RDF has no order of its own."""
    spelled = {row[0]: row[1] for row in graph.get(OWN + "spelling", ())}
    fallbacks: FallbackNames = []
    named = []
    main = "pref", language
    for concept, own in labels.items():
        names = [label for label in own if label.kind in ("pref", "label") or not label.language]
        if len(names) == 1 and names[0][:2] == main:
            name = names[0].text
        else:
            name, origin = _name(concept, own, language)
            own = _with_languages(own, language)
            fallbacks += [(origin, name)] if origin else []
        if concept in spelled and spaced(spelled[concept]) == name:
            name, own = spelled[concept], [label for label in own if label != ("pref", language, name)]
        named.append((name, "" if concept.startswith("_:") else local_iri(concept), own, concept))
    named.sort(key=lambda row: f"{row[0]}\0{row[1]}")
    return {
        concept: labelled_term(id, name, uri or None, own, language)
        for id, (name, uri, own, concept) in enumerate(named, first_id)
    }, fallbacks


def _name(concept: str, labels: list[Label], language: str) -> tuple[str, str]:
    """The name, and where it was taken from if it is not a label in the language."""
    family = language.split("-")[0]

    def distance(label: Label) -> tuple[bool, bool, int, Label]:
        step = 0 if label.language == language else 1 if label.language.split("-")[0] == family else 2
        return step == 2 and label.language != "", label.kind != "pref", step, label

    if not (names := [label for label in labels if label.kind in ("pref", "label")]):
        part = "" if concept.startswith("_:") else unquote(last_part(concept))
        return tidy(part[: MAX_NAME // 4]) or "unnamed", "their IRI"
    foreign, _, step, label = min(map(distance, names))
    origins = "", "a regional label", "an untagged label"
    return label.text, "a label in another language" if foreign else origins[step]


def _with_languages(labels: list[Label], language: str) -> list[Label]:
    """Untagged labels join the main language. `rdfs:label` is preferred only where nothing else is."""
    tagged = [label if label.language else label._replace(language=language) for label in labels]
    preferred = {label.language for label in tagged if label.kind == "pref"}
    return [
        lb._replace(kind="alt" if lb.language in preferred else "pref") if lb.kind == "label" else lb
        for lb in tagged
    ]


def report_fallback_names(builder: TaxonomyBuilder, names: FallbackNames) -> None:
    fallbacks = adjacency(names)
    if fallbacks:
        counts = "; ".join(f"{origin}: {len(names):,}" for origin, names in sorted(fallbacks.items()))
        note(f"Concepts with no label tagged {builder.language}, named from {counts}.")
    if lacking := [*fallbacks.get("their IRI", ()), *fallbacks.get("a label in another language", ())]:
        builder.params["unlabelled"] = sorted(set(lacking))
