"""The concepts and links of a SKOS vocabulary, or the classes of an OWL or RDFS ontology."""

from collections import Counter
from collections.abc import Container

from taxograph.errors import InputError, some
from taxograph.model.graph import adjacency, reachable
from taxograph.model.iris import PLACEHOLDER_BASE, escaped
from taxograph.model.labels import language_tag, prose
from taxograph.model.namespaces import DCTERMS, OWL, RDF, RDFS, SKOS, short_name
from taxograph.model.quality import redundant
from taxograph.progress import note
from taxograph.read.draft import Draft
from taxograph.read.options import ReadOptions
from taxograph.read.rdf.naming import choose_language, flatten_xl, name_concepts, take, take_labels
from taxograph.read.rdf.parse import Graph

Links = set[tuple[str, str]]  # Child, parent.

_TITLES = (DCTERMS + "title", "http://purl.org/dc/elements/1.1/title", RDFS + "label", SKOS + "prefLabel")
_LISTED = 12  # Properties that the summary names.


def read_vocabulary(draft: Draft, graph: Graph, options: ReadOptions) -> None:
    flatten_xl(graph)
    typed = {
        kind: set(nodes)
        for kind, nodes in adjacency((row[1], row[0]) for row in graph.get(RDF + "type", ())).items()
    }
    direct = _links(graph, SKOS + "broader", SKOS + "narrower")
    implied = _links(graph, SKOS + "broaderTransitive", SKOS + "narrowerTransitive")
    concepts, links = _concepts(graph, typed, direct or implied), direct or implied
    classes, class_links = _classes(graph, typed)
    if is_skos := len(concepts) + len(links) >= len(classes) + len(class_links):
        hierarchy = [SKOS + name + ("" if direct else "Transitive") for name in ("broader", "narrower")]
        draft.left_out["collections"] = len(typed.get(SKOS + "Collection", set()) - concepts)
    else:
        concepts, links, hierarchy = classes, class_links, [RDFS + "subClassOf"]
        draft.left_out["self-links"] = sum(a == b and a in classes for a, b, _ in graph.get(hierarchy[0], ()))
        draft.left_out["built-in classes"] = sum(
            node.startswith(OWL) for node in typed.get(OWL + "Class", ())
        )
    if not concepts:
        raise InputError(
            f"{draft.name} holds no SKOS concept and no OWL or RDFS class; check that it is a vocabulary"
        )
    schemes = typed.get(SKOS + "ConceptScheme" if is_skos else OWL + "Ontology", set())
    scheme, members = _choose_scheme(draft, graph, schemes, concepts, links, options)
    kept = _without_retired(draft, graph, typed, members, links)
    labels = take_labels(draft, graph, kept, is_skos)
    draft.language = language_tag(options.language or "") or choose_language(labels)
    name_concepts(draft, graph, labels)
    ends = ((draft.ids.get(child), draft.ids.get(parent)) for child, parent in links)
    pairs = sorted([(child, parent) for child, parent in ends if child is not None and parent is not None])
    draft.links = dict.fromkeys(pairs)
    if is_skos and not direct:
        for pair in redundant(pairs):
            del draft.links[pair]
    _describe(draft, graph, scheme)
    take(graph, RDF + "type", {*kept, scheme})
    _count_the_rest(draft, graph, kept, concepts - kept, hierarchy)


def _links(graph: Graph, up: str, down: str = "") -> Links:
    """A link's end may be written as text, as under a JSON-LD context that forgets `"@type": "@id"`."""
    return {row[:2] for row in graph.get(up, ())} | {(row[1], row[0]) for row in graph.get(down, ())}


def _concepts(graph: Graph, typed: dict[str, set[str]], links: Links) -> set[str]:
    touched = {end for link in links for end in link}
    touched.update(top for top, _ in _links(graph, SKOS + "topConceptOf", SKOS + "hasTopConcept"))
    for kind in ("ConceptScheme", "Collection", "OrderedCollection"):
        touched -= typed.get(SKOS + kind, set())
    return touched | typed.get(SKOS + "Concept", set())


def _classes(graph: Graph, typed: dict[str, set[str]]) -> tuple[set[str], Links]:
    links = {link for link in _links(graph, RDFS + "subClassOf") if link[0] != link[1]}
    named = {end for link in links for end in link}
    named.update(*(typed.get(kind, ()) for kind in (OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")))
    classes = {node for node in named if not node.startswith(("_:", OWL)) and node != RDFS + "Resource"}
    return classes, {link for link in links if link[0] in classes and link[1] in classes}


def _choose_scheme(
    draft: Draft, graph: Graph, schemes: set[str], concepts: set[str], links: Links, options: ReadOptions
) -> tuple[str | None, set[str]]:
    if options.scheme is None:
        if len(schemes) > 1:
            note(f"{draft.name} has {len(schemes):,} schemes, and all are imported; --scheme picks one.")
        return next(iter(schemes)) if len(schemes) == 1 else None, concepts
    held = _links(graph, SKOS + "inScheme") | _links(graph, SKOS + "topConceptOf", SKOS + "hasTopConcept")
    held = {(concept, scheme) for concept, scheme in held if concept in concepts}
    used = {scheme for _, scheme in held}
    titles = [(prose(row[1]), row[0]) for key in _TITLES for row in graph.get(key, ()) if row[0] in used]
    names = [*titles, *((local, scheme) for scheme in used for local in (scheme, _local(scheme)))]
    chosen = sorted({scheme for name, scheme in names if name.casefold() == options.scheme.casefold()})
    if len(chosen) != 1:
        choices = some(map(_local, chosen or sorted(used)), 20) or "none"
        raise InputError(f"{draft.name} has no one scheme {options.scheme!r}; those with concepts: {choices}")
    placed = {concept for concept, _ in held}
    # Many files name the scheme of their top concepts only.
    below = adjacency((parent, child) for child, parent in links if child not in placed)
    members = concepts & reachable(below, *(concept for concept, scheme in held if scheme == chosen[0]))
    draft.left_out["concepts of other schemes"] = len(concepts - members)
    return chosen[0], members


def _without_retired(
    draft: Draft, graph: Graph, typed: dict[str, set[str]], members: set[str], links: Links
) -> set[str]:
    marks = take(graph, OWL + "deprecated", members)
    retired = {node for node, value, _ in marks if value.strip().lower() in ("true", "1")}
    retired |= members & typed.get(OWL + "DeprecatedClass", set())
    retired |= members & {
        row[0] for row in graph.get(RDFS + "subClassOf", ()) if row[1] == OWL + "DeprecatedClass"
    }
    draft.left_out["deprecated concepts"] = len(retired)
    if not retired:
        return members
    draft.left_out["links of deprecated concepts"] = sum(a in retired or b in retired for a, b in links)
    return members - retired


def _describe(draft: Draft, graph: Graph, scheme: str | None) -> None:
    """Keeps the scheme's IRI and title, so that an export is the same vocabulary."""
    if scheme is None:
        return
    if not scheme.startswith("_:"):
        draft.params["scheme"] = _local(scheme)
    titles = [row for key in _TITLES for row in graph.get(key, ()) if row[0] == scheme and prose(row[1])]
    if titles:
        title = min(titles, key=lambda row: language_tag(row[2] or "") != draft.language)[1]
        draft.params["title"] = prose(title)
        for key in graph.keys() & _TITLES:
            graph[key] = [row for row in graph[key] if row[:2] != (scheme, title)]


def _local(iri: str) -> str:
    return escaped(iri.removeprefix(PLACEHOLDER_BASE) or iri)


def _count_the_rest(
    draft: Draft, graph: Graph, kept: set[str], dropped: Container[str], hierarchy: list[str]
) -> None:
    """Whatever is still in the graph is not kept."""
    for key in (SKOS + "inScheme", SKOS + "topConceptOf"):
        take(graph, key, kept)
    graph.pop(SKOS + "hasTopConcept", None)
    for key in graph.keys() & hierarchy:
        graph[key] = [
            row for row in graph[key] if row[1] not in dropped and not (row[0] in kept and row[1] in kept)
        ]
    rest: Counter[str] = Counter()
    for key, rows in graph.items():
        own = sum(row[0] not in dropped for row in rows)
        draft.left_out["statements about concepts left out"] += len(rows) - own
        rest[short_name(key)] += own
    ranked = (+rest).most_common()
    draft.left_out.update(dict(ranked[:_LISTED]))
    draft.left_out["statements with other properties"] = sum(count for _, count in ranked[_LISTED:])
