"""A taxonomy as SKOS or OWL."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pyoxigraph import Triple

from taxograph.model import Taxonomy
from taxograph.model.iris import PLACEHOLDER_BASE
from taxograph.model.namespaces import PREFIXES
from taxograph.model.source_graph import ARTIFACT, SourceGraph
from taxograph.progress import note
from taxograph.write.options import WriteOptions
from taxograph.write.rdf.owl import owl_triples
from taxograph.write.rdf.skos import skos_triples
from taxograph.write.rdf.source import updated_source


class Export(NamedTuple):
    triples: Iterable[Triple]  # Each subject's come together.
    prefixes: Mapping[str, str]


def rdf_export(taxonomy: Taxonomy, options: WriteOptions) -> Export:
    """An imported vocabulary as it came, with the changes made since; anything else from the model alone."""
    generate = owl_triples if options.owl else skos_triples
    base = options.base or PLACEHOLDER_BASE
    if ARTIFACT not in taxonomy.artifacts or options.normalize or taxonomy.topics:
        return Export(generate(taxonomy, options), {"": base, **PREFIXES})
    source = SourceGraph.unpack(taxonomy.artifacts[ARTIFACT])
    graph = updated_source(source, taxonomy, options)
    if source.is_skos != options.owl:
        return Export(graph.triples(base), graph.prefixes(base))
    alone = (
        "--owl writes the ontology alone" if not source.is_skos else "--normalize writes the classes alone"
    )
    note(f"Each term is written both as a concept and as a class; {alone}.")
    return Export(graph.triples(base, generate(taxonomy, options)), graph.prefixes(base))
