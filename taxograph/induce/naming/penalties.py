"""Log odds that a candidate loses for faults that the scorer cannot see, or never met in training."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from taxograph.induce.naming.candidates import NameCandidate
from taxograph.induce.naming.protocol import NamingRequest
from taxograph.induce.naming.selection import NameOption
from taxograph.terms.languages import MIXED

NARROW = 0.8  # A parent's name that is the best of one child and fits no other: "football" above "tennis".
FITS = 0.25  # The coverage from which a name fits a child.
SUBJECT = 0.8  # A gain: of names that cover a parent equally, a subject above all its children reads best.
LITERAL = 1.5  # A heading that repeats one of its terms: "pythons" above "Python" and "Java".
BORNE_OUT = 0.75  # Unless WordNet has it above most of them. The feature is the root of their share.
UNPARSED_WORD = 0.7  # Each further word of a phrase outside English, where it may well be part of a clause.
UNSHARED = 0.8  # A phrase of mixed text, which is in one of its languages only.


def penalties(
    names: Sequence[NameCandidate],
    columns: Mapping[str, np.ndarray],
    children: Sequence[Sequence[NameOption]],
    request: NamingRequest,
) -> np.ndarray:
    """`children` has the options of each child of the group."""
    best = {offered[0].parts[0].text for offered in children if len(children) > 1}
    fitted = Counter(option.text for offered in children for option in offered if option.score > FITS)
    total = NARROW * np.array([name.text in best and fitted[name.text] <= 1 for name in names])
    if children and "vote_in_children" in columns:
        total -= SUBJECT * columns["vote_in_children"] * columns["subject_sources"]
    if request.kind == "terms":
        total += LITERAL * ((columns["used_by_one"] > 0) & (columns["lookup_share"] < BORNE_OUT))
    if request.language != "en":
        words = np.array([len(name.text.split()) for name in names])
        cost = UNPARSED_WORD * (words - 1) + UNSHARED * (request.language == MIXED)
        total += cost * ~columns["is_heading"]
    return total
