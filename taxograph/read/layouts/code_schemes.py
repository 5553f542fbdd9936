"""Works out each code's parent from the codes of a classification.

A parent is the longest code that a code starts with, once these conventions are allowed for:
numbers that count (`1.10` follows `1.9`), padding (`03110000`, `00Axx`), ranges (`31-33`, `A00-A09`) and
lettered sections above numbered divisions.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate

DENSE = 0.6  # The share of the numbers in a span that must occur for them to be running numbers.
SAME_LENGTH = 0.98  # The share of padded codes that have the usual length; a few are mistyped.
MAX_CODE = 200  # Characters.

Parents = dict[str, str | None]

_RANGE = re.compile(r"\(?(([A-Z]?)\d[\dA-Z]*) ?[-–] ?(([A-Z]?)\d[\dA-Z]*)\)?")
_LAST_NUMBER = re.compile(r"(.*?)(\d{1,9})")
_SECTION = re.compile(r"(?:(?i:section|chapter) )?(?:[A-Z]{1,2}|[IVXL]+)")


def code_parents(codes: Sequence[str]) -> Parents:
    """`codes` are all different, and in the order of the file."""
    ranges = {} if _are_padded_with_x(codes) else _ranges(codes)
    sections = _sections(codes)
    plain = [code for code in codes if code not in ranges and code not in sections]
    parents = _padded_with_subdivisions(plain) or (
        _padded(plain) if is_padded(plain) and not ranges else _by_prefix(plain)
    )
    _attach_to_ranges(parents, ranges)
    section = None
    for code in codes:
        if code in sections:
            section, parents[code] = code, None
        elif parents[code] is None:
            parents[code] = section
    return parents


def are_running_numbers(codes: Collection[str]) -> bool:
    """Such as 1 to 500, or R001 to R500: 12 then has nothing to do with 1."""
    parts = [_LAST_NUMBER.fullmatch(code) for code in list(codes)[:200]]
    if not all(parts) or len(stems := {part[1] for part in parts if part}) != 1:
        return False
    (stem,) = stems
    tails = [code.removeprefix(stem) for code in codes] if stem else codes
    if not all(map(str.isdecimal, tails)) or max(map(len, tails)) > 9:
        return False
    numbers = set(map(int, tails))
    return len(numbers) == len(tails) and len(numbers) > DENSE * (max(numbers) - min(numbers) + 1)


def in_outline_order(codes: Iterable[str], parents: Parents) -> bool:
    """Whether each code follows its parent or something below that parent."""
    above: list[str] = []
    for code in codes:
        while above and above[-1] != parents[code]:
            above.pop()
        if parents[code] is not None and not above:
            return False
        above.append(code)
    return True


def _longest_prefixes(stems: dict[str, str], may_cut: Callable[[str, int], bool]) -> Parents:
    """`stems` maps each code to the part of it that counts."""
    code_of = {stem: code for code, stem in reversed(stems.items())}
    lengths = sorted({len(stem) for stem in code_of} - {0}, reverse=True)
    parents: Parents = dict.fromkeys(stems)
    for code, stem in stems.items():
        for length in lengths:
            if length < len(stem) and stem[:length] in code_of and may_cut(stem, length):
                parents[code] = code_of[stem[:length]]
                break
    return parents


def _by_prefix(codes: Sequence[str]) -> Parents:
    stems = {code: code.rstrip(".-") for code in codes}
    anywhere = _longest_prefixes(stems, lambda stem, at: True)
    # The codes whose parent ends in the middle of a number: 01.11 under 01.1, but also 1.10 under 1.1.
    inside = [s for c, s in stems.items() if (p := anywhere[c]) and s[len(stems[p]) - 1 :][:2].isdecimal()]
    if not inside:
        return anywhere
    whole = _longest_prefixes(stems, lambda stem, at: not stem[at - 1 : at + 1].isdecimal())
    if not any(whole.values()):
        return anywhere
    follows_order = in_outline_order(codes, whole) and not in_outline_order(codes, anywhere)
    # In NACE, 01.1 has 01.11 below it, but not 01.1.1 as well.
    both = {anywhere[code] for code in codes if anywhere[code] != whole[code]}
    agreed = ((code, parent) for code, parent in whole.items() if parent and parent == anywhere[code])
    separated = {parent for code, parent in agreed if not code[len(stems[parent])].isalnum()}
    is_mixed = len(both & separated) > len(both) / 2
    return whole if follows_order or is_mixed or _are_mostly_sequential(inside, stems.values()) else anywhere


def _are_mostly_sequential(codes: list[str], among: Iterable[str]) -> bool:
    """Whether the last numbers of these codes come at the end of a run from 1."""
    runs: dict[str, list[int]] = {}
    for found in filter(None, map(_LAST_NUMBER.fullmatch, among)):
        runs.setdefault(found[1], []).append(int(found[2]))
    for run in runs.values():
        run.sort()
    counting = sum(
        found[2][0] != "0" and bisect_right(runs[found[1]], int(found[2])) > DENSE * int(found[2])
        for found in filter(None, map(_LAST_NUMBER.fullmatch, codes))
    )
    return counting > len(codes) / 2


def is_padded(codes: Collection[str]) -> bool:
    """Codes of one length cannot start with one another, unless their ends are padding."""
    return bool(codes) and max(Counter(map(len, codes)).values()) > SAME_LENGTH * len(codes)


def _are_padded_with_x(codes: Iterable[str]) -> bool:
    return sum(code.endswith(("xx", "XX")) for code in codes) > 1


def _padded(codes: Sequence[str]) -> Parents:
    bare = [re.sub(r"(?<=^\d{8})-\d$|[ .-]", "", code) for code in codes]  # CPV's codes end in a check digit.
    if _are_padded_with_x(bare):
        stems = {code: re.sub("(?i)xx+$", "", text) for code, text in zip(codes, bare, strict=True)}
        return _longest_prefixes(stems, lambda stem, at: True)
    width = max(map(len, bare))
    code_of = dict(zip(bare, codes, strict=True))
    groups = re.findall(r"[^ .-]+", codes[0])
    # Separators show where levels end. With just one, as in 11-1011, the last group holds several.
    ends = [end for end in accumulate(map(len, groups)) if end < width]
    cuts = (
        ends
        if len(ends) > 1
        else [cut for cut in _level_widths(code_of, width) if cut >= min(ends, default=0)]
    )
    parents: Parents = {}
    for code, text in zip(codes, bare, strict=True):
        above = (text[:cut].ljust(width, "0") for cut in reversed(cuts))
        parents[code] = next((code_of[each] for each in above if each != text and each in code_of), None)
    return parents


def _padded_with_subdivisions(codes: Sequence[str]) -> Parents | None:
    """Padded numbers of which some are carried further: Dewey's 500, 510, 512 and 512.5, or 1100-01."""
    width = min(map(len, codes), default=0)
    longer = [code for code in codes if len(code) > width]
    if width < 3 or not longer or not all(code[:width].isdecimal() for code in codes):
        return None
    if width == 3 and any(code.endswith("0") for code in longer):
        return None  # ICD-9 has 200.0, and its 201 is not under 200. No Dewey number ends so.
    above = _padded(list(dict.fromkeys(code[:width] for code in codes)))
    tops = [number for number, parent in above.items() if parent is None]
    if sum(top.endswith("00") for top in tops) <= len(tops) / 2 or len(tops) == len(above):
        return None
    parents = _by_prefix(codes)
    for code in codes:
        number: str | None = code[:width]
        while number and (number == code or number not in parents):
            number = above[number]
        parents[code] = parents[code] or number
    return parents


def _level_widths(codes: Collection[str], width: int) -> list[int]:
    """Where a level may end. UNSPSC spends two digits on each level, and CPV one."""

    def prefixes(cut: int) -> set[str]:
        return {code[:cut] for code in codes if code[cut - 1 : cut] != "0" and code[cut:].strip("0")}

    def is_level(cut: int) -> bool:
        found = prefixes(cut)
        return sum(prefix.ljust(width, "0") in codes for prefix in found) >= len(found) / 2

    def splits_a_sequence(cut: int) -> bool:
        """020 is not above 021 if it merely follows 018 and 019."""
        longer = {code[: cut + 1] for code in codes}
        before = [p[:-1] + chr(ord(p[-1]) - 1) for p in prefixes(cut)]
        return width > 4 and sum({p + "8", p + "9"} <= longer for p in before) > len(before) / 2

    cuts = range(1 if width < 6 else 2, width)
    fits = {cut: is_level(cut) for cut in cuts}
    in_pairs = width % 2 == 0 and all(fits[cut] for cut in cuts if cut % 2 == 0) and not all(fits.values())
    return [cut for cut in cuts if (cut % 2 == 0 if in_pairs else not splits_a_sequence(cut))]


def _ranges(codes: Sequence[str]) -> dict[str, tuple[str, str]]:
    matches = {code: m for code in codes if ("-" in code or "–" in code) and (m := _RANGE.fullmatch(code))}
    spans = {code: (m[1], m[3]) for code, m in matches.items() if len(m[1]) == len(m[3])}
    place = {code: at for at, code in enumerate(codes)} if spans else {}
    # `01-02` may be the second child of `01`, but then it does not come before it.
    are_ranges = all(
        low <= high and (low[0].isalpha() or place.get(low, len(codes)) > place[code])
        for code, (low, high) in spans.items()
    )
    return spans if are_ranges and len(spans) < len(codes) / 2 else {}


def _attach_to_ranges(parents: Parents, ranges: dict[str, tuple[str, str]]) -> None:
    """Puts each top code, and each range, under the narrowest range that holds it."""
    spans = {code: (code, code) for code, parent in parents.items() if parent is None} | ranges
    parents.update(dict.fromkeys(ranges))
    order = sorted(spans, key=spans.__getitem__)
    starts = [spans[code][0] for code in order]
    widest_first = sorted(
        sorted(ranges, key=lambda code: ranges[code][1], reverse=True), key=lambda c: ranges[c][0]
    )
    done = set()
    for outer in widest_first:
        low, high = ranges[outer]
        done.add(outer)
        for code in order[bisect_left(starts, low) : bisect_right(starts, high + "\uffff")]:
            if code not in done and spans[code][1][: len(high)] <= high:
                parents[code] = outer


def _sections(codes: Sequence[str]) -> set[str]:
    """Letters that stand each above its own run of numbered codes, as in NACE and ISIC."""
    letters = [at for at, code in enumerate(codes) if not code[-1].isdigit() and _SECTION.fullmatch(code)]
    followed = [at for at in letters if at + 1 < len(codes) and not codes[at + 1].isalpha()]
    foreign = [at for at in followed if not codes[at + 1].startswith(codes[at])]
    return {codes[at] for at in letters} if letters[:1] == [0] and len(foreign) > len(letters) / 2 else set()
