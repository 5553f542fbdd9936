"""Decides whether a taxonomy needs headings, and adds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from taxograph import progress
from taxograph.errors import ModelError, plural, some
from taxograph.induce.hypernyms.headings import flatness
from taxograph.induce.hypernyms.headings.draft import HeadingDraft
from taxograph.induce.hypernyms.headings.methods import ByEncoder, ByPrompts
from taxograph.induce.hypernyms.headings.naming import Heading, HeadingContext
from taxograph.induce.hypernyms.headings.options import ShortListModels
from taxograph.induce.naming.alignment import Encode
from taxograph.induce.naming.protocol import Name, Namer
from taxograph.model import Taxonomy

MIN_TERMS = 8  # Fewer are read at a glance, and too few to tell a family from chance.
ISOLATED_SHARE = 0.6  # Of the terms, without any edge. Below it, most have a listed parent that was missed.
UNALPHABETIC = ("ja", "ko", "zh")  # Their characters keep their meaning in any order.
MAX_UNDIVIDED = 30  # Terms under one of the user's headings.
MAX_SHORT_LIST = 500  # Terms without a parent. The language model takes about 40 ms of CPU for each.


@dataclass(frozen=True, kw_only=True)
class HeadingSettings:
    invent: bool | None = None  # None: where the list needs it.
    given: Sequence[str] = ()  # The user's own headings.
    keep_edges: bool = False  # The user chose the cut-off.
    root_listed: bool = False
    attach_all: bool = False
    seed: int = 0


class HeadingEncoders(NamedTuple):
    """One space, reached in two ways: the listed terms' vectors may be known already."""

    of_texts: Encode
    of_terms: Encode
    count_tokens: Callable[[Sequence[str]], list[int]]
    for_short_list: Callable[[], ShortListModels] | None = None  # Loads them, where they suit the list.
    is_multilingual: bool = False  # The default one, which does not know many words on their own.


def with_headings(
    taxonomy: Taxonomy, settings: HeadingSettings, encoders: HeadingEncoders, namer: Namer | None
) -> Taxonomy:
    names = [term.name for term in taxonomy.terms if term.id != taxonomy.root]
    if len(names) < 2 and not settings.given:
        progress.note("One term is too few for a hierarchy")
        return taxonomy
    if flatness.are_codes(names, encoders.count_tokens):
        progress.note(
            "The terms look like codes, which mean nothing to the encoder; give their names instead"
        )
        return HeadingDraft(taxonomy, list(filter(flatness.is_attested, taxonomy.edges))).finished(
            attach_all=settings.attach_all
        )
    flat = len(names) <= 2 or flatness.is_flat(taxonomy, root_listed=settings.root_listed)
    draft = HeadingDraft(
        taxonomy, flatness.credible_edges(taxonomy) if flat and not settings.keep_edges else None
    )
    if len(names) < MIN_TERMS and flat:
        progress.note("The terms are too few for headings, and only the surest edges are kept")
    elif flat and not settings.keep_edges:
        progress.note("Few terms have their parent in the list, so only the surest edges are kept")
    invent = (flat or _is_scattered(taxonomy)) if settings.invent is None else settings.invent
    if not invent and not settings.given:
        return draft.finished(attach_all=settings.attach_all)

    with progress.stage("inventing headings"):
        context = HeadingContext(taxonomy.provenance.language, encoders.of_texts, namer, settings.seed)
        _arrange(draft, settings, context, encoders, invent=invent)
    if invented := sum(term.invented for term in draft.terms.values()):
        progress.note(f"Invented {plural(invented, 'heading')}; --no-invent-headings turns that off")
    elif invent and not settings.given and len(names) >= MIN_TERMS:
        progress.note("The terms without a parent are too few or too unlike to be given headings")
    return draft.finished(attach_all=settings.attach_all)


def _is_scattered(taxonomy: Taxonomy) -> bool:
    """Under a root, a loose term's parent is mostly in the list, and an invented one would be wrong."""
    isolated = len(taxonomy.terms) - len(taxonomy.term_depth)
    return taxonomy.root is None and isolated >= max(MIN_TERMS, ISOLATED_SHARE * len(taxonomy.terms))


def _arrange(
    draft: HeadingDraft,
    settings: HeadingSettings,
    context: HeadingContext,
    encoders: HeadingEncoders,
    *,
    invent: bool,
) -> None:
    given = list(dict.fromkeys(draft.term_called(Name(name), invented=False) for name in settings.given))
    loose = [term for term in draft.loose() if term not in given]
    if encoders.is_multilingual and len(loose) >= MIN_TERMS and context.language not in UNALPHABETIC:
        loose = _known(draft, loose, encoders)
    if not loose:
        return
    method = _method([draft.terms[term].name for term in loose], context, encoders)
    chosen = np.full(len(loose), -1)
    if given:
        chosen, scores = method.assign([draft.terms[term].name for term in given])
        for row in np.flatnonzero(chosen >= 0):
            draft.attach(loose[row], given[chosen[row]], float(scores[row]), "the nearest of your headings")
        for heading in given:
            draft.attach_to_root(heading)
    for number in range(-1, len(given)) if invent else ():
        rows = np.flatnonzero(chosen == number)
        if len(rows) >= (MIN_TERMS if number < 0 else MAX_UNDIVIDED):
            above = draft.root if number < 0 else given[number]
            # A loose term may become a heading, since that cannot close a cycle. No other listed name may.
            free = {loose[row] for row in rows}
            taken = [term.name for term in draft.terms.values() if term.id not in free]
            top = method.invent(rows, None if above is None else draft.terms[above].name, taken)
            _add(draft, top, loose, above)


def _known(draft: HeadingDraft, terms: list[int], encoders: HeadingEncoders) -> list[int]:
    """Words that mean nothing to the encoder would form a group, and get a heading that fits none."""
    names = [draft.terms[term].name for term in terms]
    unknown = flatness.are_unknown(names, encoders.of_terms(names), encoders.of_texts)
    if left := [name for name, is_unknown in zip(names, unknown, strict=True) if is_unknown]:
        progress.note(
            f"No heading for {plural(len(left), 'term')} that the encoder does not know: {some(left)}"
        )
    return [term for term, is_unknown in zip(terms, unknown, strict=True) if not is_unknown]


def _method(names: list[str], context: HeadingContext, encoders: HeadingEncoders) -> ByEncoder | ByPrompts:
    if encoders.for_short_list and MIN_TERMS <= len(names) <= MAX_SHORT_LIST:
        try:
            return ByPrompts(names, encoders.for_short_list(), context)
        except ModelError as error:
            cause = str(error).partition("; ")[0].replace("The encoder", "The model")
            progress.note(f"{cause}, so the headings come from the encoder alone, and are weaker")
    return ByEncoder(names, encoders.of_terms(names), context)


def _add(draft: HeadingDraft, top: Heading, terms: list[int], above: int | None) -> None:
    placed: list[tuple[int | None, Heading]] = [(above, top)]
    for parent, heading in placed:
        for child in heading.children:
            placed.append((term := draft.term_called(child.name, invented=True), child))
            if parent is not None:
                draft.attach(term, parent, child.name.score, "a group within it", heading.name.model)
    headings = {term for term, _ in placed}
    for parent, heading in placed[1:]:
        for term in (terms[row] for row in heading.terms):
            if term not in headings and parent is not None:
                draft.attach(
                    term, parent, heading.name.score, "grouped with similar terms", heading.name.model
                )
