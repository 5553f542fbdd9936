"""What must hold of every taxonomy, checked before it is stored."""

from taxograph.errors import InputError, some
from taxograph.model.graph import depths
from taxograph.model.hierarchy import ROOT_KEY
from taxograph.model.names import MAX_NAME
from taxograph.model.taxonomy import Taxonomy


def validate(taxonomy: Taxonomy) -> None:
    _check_terms(taxonomy)
    _check_topics(taxonomy)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"The taxonomy is not valid: {fault}. Mend the file or code that made it")


def _check_terms(taxonomy: Taxonomy) -> None:
    known = taxonomy.term.keys()
    _require(len(known) == len(taxonomy.terms), "two terms share an id")
    lengths = {len(part.name) for parts in (taxonomy.terms, taxonomy.topics) for part in parts}
    _require(all(0 < n <= MAX_NAME for n in lengths), f"a name is empty or over {MAX_NAME:,} characters")
    linked = {end for edge in taxonomy.edges for end in edge[:2]}
    used = linked.union(*(edge[:2] for edge in taxonomy.candidates), (m.term for m in taxonomy.memberships))
    _require(used <= known and taxonomy.root in (None, *known), "a link names a term that does not exist")
    everyone = known | {each.term.id for each in taxonomy.deprecated}
    _require(len(everyone) == len(known) + len(taxonomy.deprecated), "a deprecated term shares an id")
    others = {id for pair in taxonomy.related for id in pair}.union(
        *(d.replaced_by for d in taxonomy.deprecated)
    )
    _require(others <= everyone, "a related term or successor does not exist")
    for each in taxonomy.mentions:
        once = len(set(each.terms)) == len(each.terms) == len(each.counts)
        _require(once and known >= set(each.terms), "a document mentions an unknown term, or one term twice")
    _require(len({edge[:2] for edge in taxonomy.edges}) == len(taxonomy.edges), "an edge occurs twice")
    if looped := linked - taxonomy.term_depth.keys():
        _require(False, f"{some(taxonomy.term[n].name for n in sorted(looped))} lie on or below a cycle")


def _check_topics(taxonomy: Taxonomy) -> None:
    known = taxonomy.topic.keys()
    _require(len(known) == len(taxonomy.topics), "two topics share a key")
    links = [(topic.key, topic.parent) for topic in taxonomy.topics if topic.parent is not None]
    used = {m.topic for m in taxonomy.memberships}.union(
        (d.topic for d in taxonomy.documents), (parent for _, parent in links)
    )
    _require(used <= known, "a link names a topic that does not exist")
    if taxonomy.topics:
        tops = [topic.key for topic in taxonomy.topics if topic.parent is None]
        _require(tops == [ROOT_KEY], f"a topic tree has one root, with the key {ROOT_KEY!r}")
        depth = {ROOT_KEY: 0} | depths(links)
        _require(len(depth) == len(known), "the topics hold a cycle")
        _require(all(depth[t.key] == t.depth for t in taxonomy.topics), "a topic's depth is wrong")
