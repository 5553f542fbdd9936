"""Which column holds the concepts' names."""

from taxograph.read.layouts.reading import LayoutInput, about
from taxograph.read.layouts.support import MAJORITY, MOST, SOME
from taxograph.read.tables.grid import Column
from taxograph.read.tables.headings import is_narrower

# How likely a column is to hold the names, by its heading's role and whether that is sure.
_BY_HEADING = {
    ("child", True): 1.0,
    ("name", True): 0.95,
    ("name", False): 0.85,
    ("thing", True): 0.8,
    ("description", True): 0.75,
    ("description", False): 0.72,
}
UNKNOWN_HEADING = 0.65
LONGEST_NAME = 200  # Mean characters. The names of customs tariffs come close.
MIN_SCORE, TIE = 0.3, 0.02
# Factors for what speaks against a column.
NOT_WORDS, ID_LIKE_HEADING, TOO_LONG = 0.6, 0.8, 0.5


def name_columns(evidence: LayoutInput, *taken: Column | None) -> list[Column]:
    """The best column, or several if nothing tells them apart, or none."""
    if evidence.given.name:
        return [evidence.given.name]
    free = [column for column in evidence.free() if column not in taken]
    roles = {about(column).role for column in evidence.grid.columns if about(column).sure}
    if roles & {"name", "thing"} and roles & {"parent", "parent_id"}:
        free = [column for column in free if not is_narrower(column.heading)]
    scores = {column: _score(column) for column in free}
    scores = {column: score for column, score in scores.items() if score > MIN_SCORE}
    ranked = sorted(scores, key=lambda column: -scores[column])
    if not ranked:
        return []
    translations = [column for column in ranked if is_translation(column, ranked[0])]
    if any(about(column).language for column in translations):
        return [min(translations, key=lambda column: _language_rank(column, evidence.language))]
    best = [column for column in ranked if scores[column] > scores[ranked[0]] - TIE]
    if about(best[0]).role:
        return [min(best, key=lambda column: column.at)]
    # Of two columns of text, the much longer one explains the other.
    shortest = min(column.mean_length for column in best)
    return [column for column in best if column.mean_length < 2 * shortest][:3]


def is_translation(column: Column, other: Column) -> bool:
    """Whether the headings are the same but for their language."""
    one, two = about(column), about(other)
    return (one.role, one.stem, one.level) == (two.role, two.stem, two.level) and column.kind == other.kind


def _language_rank(column: Column, wanted: str | None) -> tuple[bool, bool, bool, bool, bool, int]:
    language = about(column).language or ""
    base = language.partition("-")[0]
    asked = (wanted or "?").lower().replace("_", "-")
    is_other = base != asked.partition("-")[0]
    return (
        language.lower() != asked,
        is_other,
        bool(language),
        column.fill < MAJORITY,
        base != "en",
        column.at,
    )


def _score(column: Column) -> float:
    role, sure = about(column)[:2]
    if (role, sure) not in _BY_HEADING and role not in (None, "depth", "id", "code", "end"):
        return 0.0
    score = _BY_HEADING.get((role or "", sure), UNKNOWN_HEADING)
    if column.kind != "words":
        # `t1` and `007` are names only if the heading says so.
        score *= NOT_WORDS if sure and role in ("child", "name", "thing") else 0.0
    elif role in ("depth", "id", "code"):
        score *= 0.0 if sure else ID_LIKE_HEADING
    if column.mean_length > LONGEST_NAME:
        score *= TOO_LONG
    # Names repeat (`Other`, or a row for each parent), but far less than a status or a group does.
    variety = 1.0 if role == "child" else min(1.0, SOME + column.uniqueness / MOST)
    return score * variety * column.coverage
