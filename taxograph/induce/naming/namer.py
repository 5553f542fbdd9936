"""The built-in namer: it proposes candidates, scores them, and picks names that fit together."""

from collections.abc import Iterator

from taxograph.induce.naming.candidates import NameCandidate, candidates
from taxograph.induce.naming.features import NameFeatures, features
from taxograph.induce.naming.penalties import penalties
from taxograph.induce.naming.profiles import GroupProfile, Profiles
from taxograph.induce.naming.protocol import Name, NamingRequest
from taxograph.induce.naming.scorer import load_scorer
from taxograph.induce.naming.selection import NameOption, NameSelection, options
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.terms.languages import MIXED

SOURCE = "namer"


class HeadingNamer:
    """Names each group by the phrase or heading that covers most of it and least of its siblings."""

    def name(self, request: NamingRequest) -> dict[str, Name]:
        if all(group.fixed for group in request.groups):
            return {}
        if request.kind == "terms" and all(group.name for group in request.groups):
            # As a fallback for the headings of a short list, whose own names are better.
            return {g.key: Name(g.name or "", source=SOURCE) for g in request.groups if not g.fixed}
        profiles = Profiles(request, load_vocabulary())
        chosen = NameSelection(profiles, scored_options(profiles)).run()
        return {
            key: Name(
                option.text,
                source=SOURCE,
                language=_language(option, request),
                score=round(option.score, 3),
            )
            for key, option in chosen.items()
            if not request.group[key].fixed
        }


def _language(option: NameOption, request: NamingRequest) -> str | None:
    """In mixed text a heading is English, and a phrase may be in any language."""
    return "en" if request.language == MIXED and all(part.row >= 0 for part in option.parts) else None


def scored_options(profiles: Profiles) -> dict[str, list[NameOption]]:
    """Each group's possible names, best first."""
    scorer = load_scorer(with_encoder=profiles.alignment is not None)
    offered: dict[str, list[NameOption]] = {}
    for profile, names, found in described(profiles):
        children = profiles.request.children.get(profile.group.key, ())
        below = [offered[child.key] for child in children if child.key in offered]
        logits = scorer.logits(found.columns) - penalties(names, found.columns, below, profiles.request)
        offered[profile.group.key] = options(names, logits, found.affinity, profile.group, profiles)
    return offered


def described(profiles: Profiles) -> Iterator[tuple[GroupProfile, list[NameCandidate], NameFeatures]]:
    """Each group that needs a name and has candidates, with them and their features; children first."""
    proposed = {p: candidates(p, profiles) for p in profiles.of.values() if not p.group.fixed}
    encoded = {}
    if alignment := profiles.alignment:
        # A mapped vector is nearer to other mapped ones than a stored one is, so all names go the same way.
        texts = [c.text for each in proposed.values() for c in each if c.row < 0 or not alignment.is_identity]
        if texts := list(dict.fromkeys(texts)):
            encoded = dict(zip(texts, alignment.encode(texts), strict=True))
    for profile, names in reversed(proposed.items()):
        if names:
            yield profile, names, features(profile, names, profiles, encoded)
