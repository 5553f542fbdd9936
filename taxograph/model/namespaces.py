"""The RDF vocabularies that import reads and export writes."""

import re

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DCTERMS = "http://purl.org/dc/terms/"
OWN = "https://taxograph.example/ns#"  # The `.example` domain is reserved, so it is no one else's.

PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "skos": SKOS, "dcterms": DCTERMS, "tg": OWN}


def last_part(iri: str) -> str:
    return re.split("[/#]", iri.rstrip("/#"))[-1]
