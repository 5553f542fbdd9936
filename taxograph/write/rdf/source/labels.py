"""The labels, definitions, notes, notations and mappings that have changed since the import."""

from collections import Counter
from collections.abc import Iterator

from pyoxigraph import Literal

from taxograph.model import Label, Match, Note, Term
from taxograph.model.iris import short_hash
from taxograph.model.labels import all_labels, language_tag, spaced
from taxograph.model.namespaces import OWN, RDF, RDFS, SKOS
from taxograph.model.source_graph import DETAIL_FIELDS, LABEL_KINDS, XL, XL_KINDS, detail, label_text
from taxograph.write.rdf.common import text
from taxograph.write.rdf.source.changes import Changes, absolute
from taxograph.write.rdf.source.graph import EditableGraph, Value, node_of

_FORM = XL + "literalForm"
_KINDS = {**LABEL_KINDS, **XL_KINDS, RDFS + "label": "pref"}
_PLAIN = {kind: key for key, kind in LABEL_KINDS.items() if key.startswith(SKOS)}
_EXTENDED = {kind: key for key, kind in XL_KINDS.items()}


def update(graph: EditableGraph, changes: Changes) -> None:
    if reworded := changes.reworded():
        writer = _LabelWriter(graph, changes)
        for node in reworded:
            writer.update(node, changes.imported_labels(node), changes.term[node])
            _update_details(graph, node, changes.term[node], changes.language)


class _LabelWriter:
    """Writes a label with the properties that the file uses for its kind, tagged only if the file's are."""

    def __init__(self, graph: EditableGraph, changes: Changes) -> None:
        self.graph, self.language, self.is_skos = graph, changes.language, changes.source.is_skos
        self.kinds = _KINDS if self.is_skos else {**_KINDS, RDFS + "comment": "definition"}
        stated = [each for each in graph.with_properties(self.kinds) if changes.was_concept(each[0])]
        self.counts = Counter(key for _, key, _ in stated)
        names = [v for _, key, v in stated if self.kinds[key] == "pref" and isinstance(v, Literal)]
        self.is_untagged = 2 * sum(not name.language for name in names) > len(names)

    def update(self, node: str, old: Term | None, new: Term) -> None:
        before, after = all_labels(old, self.language) if old else [], all_labels(new, self.language)
        removed = [label for label in before if label not in after]
        resources: dict[tuple[str, str], Value] = {}  # SKOS-XL labels that may only change their kind.
        used: dict[tuple[str, str], list[str]] = {}
        for key, value, stated in self._stated(node):
            for label in removed:
                same_sort = (label.kind == "definition") == (stated.kind == "definition")
                if same_sort and stated[1:] in (label[1:], (label.language, spaced(label.text))):
                    self.graph.drop(node, key, value)
                    if key in XL_KINDS:
                        resources[stated[1:]] = value
                    if label.kind == stated.kind and label.kind in ("pref", "definition"):
                        used.setdefault(label[:2], []).append(key)
        if old and old.name != new.name:
            for value in self.graph.values(node, OWN + "spelling"):
                self.graph.drop(node, OWN + "spelling", value)
        for label in (label for label in after if label not in before):
            for key in used.get(label[:2]) or self._properties(label.kind):
                value = self._literal(label)
                if key in XL_KINDS:
                    value = resources.get(label[1:]) or self._new_resource(node, label)
                self.graph.add(node, key, value)

    def _stated(self, node: str) -> Iterator[tuple[str, Value, Label]]:
        for key, value in self.graph.about(node):
            if kind := self.kinds.get(key):
                for form in self.graph.values(node_of(value), _FORM) if key in XL_KINDS else [value]:
                    if isinstance(form, Literal):
                        language = language_tag(form.language or "") or self.language
                        yield key, value, Label(kind, language, label_text(form.value, kind))

    def _properties(self, kind: str) -> list[str]:
        # OBO's other synonyms each claim more than a hidden label does.
        keys = (
            [_PLAIN[kind], _EXTENDED[kind]] if kind == "hidden" else [k for k in _KINDS if _KINDS[k] == kind]
        )
        if most := max(self.counts[key] for key in keys):
            return [key for key in keys if 2 * self.counts[key] > most]
        if kind == "definition":
            return [RDFS + "comment" if self.counts[RDFS + "comment"] else _PLAIN[kind]]
        if self.counts[_EXTENDED["pref"]] > self.counts[_PLAIN["pref"]]:
            return [_EXTENDED[kind]]
        return [RDFS + "label" if kind == "pref" and not self.is_skos else _PLAIN[kind]]

    def _literal(self, label: Label) -> Value:
        return text(
            label.text, "" if self.is_untagged and label.language == self.language else label.language
        )

    def _new_resource(self, concept: str, label: Label) -> str:
        node = f"{concept}-label-{short_hash(' '.join(label[1:]))}"
        self.graph.add(node, RDF + "type", XL + "Label")
        self.graph.add(node, _FORM, self._literal(label))
        return node


def _update_details(graph: EditableGraph, node: str, term: Term, language: str) -> None:
    wanted: list[str | Note | Match] = [*term.notations, *term.notes, *term.mappings]
    stated = set()
    for key, value in graph.about(node):
        tag = value.language or "" if isinstance(value, Literal) else None
        if key in DETAIL_FIELDS and (item := detail(key, node_of(value), tag, language)):
            stated.add(item)
            if item not in wanted:
                graph.drop(node, key, value)
    for item in (item for item in wanted if item not in stated):
        if isinstance(item, Note):
            graph.add(node, SKOS + item.kind, text(item.text, item.language))
        elif isinstance(item, Match):
            graph.add(node, SKOS + item.kind, absolute(item.uri))
        else:
            graph.add(node, SKOS + "notation", Literal(item))
