"""SKOS, OWL and RDFS, in any RDF syntax."""
