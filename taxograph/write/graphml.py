"""GraphML for Gephi, yEd, Cytoscape and networkx. Edges point from child to parent."""

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from taxograph.model import Taxonomy
from taxograph.model.labels import prose
from taxograph.model.quality import set_aside
from taxograph.model.views import top_terms
from taxograph.write.tables import LISTED_TERMS

_KEYS = {
    "node": {
        "label": "string",
        "uri": "string",
        "definition": "string",
        "notation": "string",
        "invented": "boolean",
        "name_source": "string",
        "language": "string",
        "terms": "string",
        "size": "long",
        "frequency": "long",
        "coherence": "double",
    },
    "edge": {"score": "double", "origin": "string", "status": "string"},
}


def graphml(taxonomy: Taxonomy) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for element, keys in _KEYS.items():
        for key, kind in keys.items():
            yield f'<key id="{key}" for="{element}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    yield from _topics(taxonomy) if taxonomy.topics else _terms(taxonomy)
    yield "</graph>\n</graphml>\n"


def _terms(taxonomy: Taxonomy) -> Iterator[str]:
    for term in taxonomy.terms:
        data = _data(label=term.name, uri=term.uri, definition=term.definition, frequency=term.frequency)
        data += _data(notation=" | ".join(term.notations) or None, name_source=term.source)
        data += _data(invented="true" if term.invented else None)
        yield f'<node id="n{term.id}">{data}</node>\n'
    for edge in (*taxonomy.edges, *set_aside(taxonomy)):
        data = _data(score=edge.score, origin=edge.source, status=edge.status)
        yield f'<edge source="n{edge.child}" target="n{edge.parent}">{data}</edge>\n'


def _topics(taxonomy: Taxonomy) -> Iterator[str]:
    for topic in taxonomy.topics:
        terms = ", ".join(top_terms(taxonomy, topic.key, LISTED_TERMS))
        data = _data(label=topic.name, terms=terms, size=topic.size, coherence=topic.coherence)
        data += _data(definition=topic.description, name_source=topic.source, language=topic.language)
        yield f"<node id={quoteattr(topic.key)}>{data}</node>\n"
    for topic in taxonomy.topics:
        if topic.parent is not None:
            data = _data(score=topic.score, status=topic.status)
            yield f"<edge source={quoteattr(topic.key)} target={quoteattr(topic.parent)}>{data}</edge>\n"


def _data(**values: object) -> str:
    given = ((key, value) for key, value in values.items() if value is not None)
    return "".join(f'<data key="{key}">{escape(prose(str(value)))}</data>' for key, value in given)
