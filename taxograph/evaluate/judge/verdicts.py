"""Reads verdicts as people write them. What could mean two things is refused, by its row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from taxograph.errors import InputError
from taxograph.evaluate.judge.questions import GENUINE, JOINT, Question
from taxograph.evaluate.judge.sheet import Key, read_key
from taxograph.model import fold

# A cross is in neither list: some tick with it, and some reject.
_YES = "yes y yeah yep true t correct right ok ja j oui sì si sí wahr vrai waar vero verdadero + ✓ ✔ ✅ ☑"
_NO = "no n nope false f incorrect wrong nein nee non falsch faux onwaar falso ✗ ✘ ❌"
_MEANING = dict.fromkeys(_YES.split(), 1) | dict.fromkeys(_NO.split(), 0)
_SKIPPED = re.compile(
    r"\?*|n/?a|skip(?:ped)?|unsure|not sure|unclear|unknown|no idea|(?:do not|don['’]?t) know"
)
_NUMBER = re.compile(r"#?(\d)(?:[.,]0*|\))?")
_REMARK = re.compile(r"\s*(?:[,;:.!(\n\ufe0f]|\s[-–]\s)")
_ANSWER_COLUMNS = ("verdict", "judgement", "judgment", "answer")
_NAMED = 8  # Rows in one message.


class Verdict(NamedTuple):
    judge: str
    key: Key
    answer: int | None  # 1 or 0, the chosen term's place, or a count of members; None if there is none.

    @property
    def credit(self) -> float:
        """From 0 to 1."""
        if self.key.members:
            return (self.answer or 0) / self.key.members
        return float(self.answer == (self.key.intruder or 1))

    @property
    def fresh(self) -> bool:
        """Given on this sheet, and not merely left as it was filled in."""
        return self.answer is not None and self.answer != self.key.reused


def read_verdicts(sheet: str, records: Iterable[tuple[int, Mapping[str, str]]]) -> list[Verdict]:
    """Each verdict column of each sheet is a judge, unless a `judge` column names one."""
    verdicts, unreadable = [], []
    for number, cells in records:
        for column, key in _answer_cells(sheet, number, cells):
            judge = cells.get("judge") or sheet
            judge += "" if column == "verdict" else f" ({column})"
            try:
                verdicts.append(Verdict(judge, key, _answer(cells[column], key, cells.get("child", ""))))
            except ValueError:
                unreadable.append(f"row {number} has {cells[column][:30]!r} where {_wanted(key)} belongs")
    if unreadable:
        more = f", and so on in {len(unreadable) - _NAMED:,} more" if len(unreadable) > _NAMED else ""
        raise InputError(f"{sheet}: {', '.join(unreadable[:_NAMED])}{more}; correct or empty the cell")
    return verdicts


def _wanted(key: Key) -> str:
    if key.members:
        return f"a number from 0 to {key.members}"
    return f"a number from 1 to {GENUINE + 1}" if key.intruder else "yes or no"


def _answer_cells(sheet: str, number: int, cells: Mapping[str, str]) -> Iterator[tuple[str, Key]]:
    columns = [name for name in cells if name.startswith(_ANSWER_COLUMNS) or name.endswith(_ANSWER_COLUMNS)]
    if not columns:
        raise InputError(f"{sheet} has no column 'verdict'; put the verdicts under that heading")
    is_header = fold(cells["key"]) == "key"  # Of a second sheet that was pasted below.
    is_note = not cells["key"] and not (cells.get("task") and cells.get("child"))
    if is_header or is_note:
        return
    if (key := read_key(cells["key"])) is None:
        raise InputError(f"{sheet}: row {number} has a damaged key; copy it from the sheet as it was written")
    asked = Question(key.task, cells.get("parent", ""), cells.get("child", ""), key.intruder)
    # Either may be lost alone: spreadsheets turn terms into dates, and people renumber rows.
    if asked.digest != key.digest and cells.get("number", str(key.number)) != str(key.number):
        raise InputError(
            f"{sheet}: row {number} has the key of number {key.number}; sort all columns together"
        )
    yield from ((column, key) for column in columns)


def _count(text: str, members: int) -> int | None:
    if _SKIPPED.fullmatch(text):
        return None
    if text in ("none", "all"):
        return members if text == "all" else 0
    # "1, 3, 4" lists members, and must not be read as one of them.
    number = re.fullmatch(rf"(\d)(?:[.,]0+| ?(?:/|of) ?{members})?(?:\s*[,;(-]\s*[^\W\d].*)?", text)
    if not number or int(number[1]) > members:
        raise ValueError(text)
    return int(number[1])


def _answer(cell: str, key: Key, listed: str) -> int | None:
    text = fold(cell).strip("'\"“” \xa0")
    if key.members:
        return _count(text, key.members)
    if number := _NUMBER.fullmatch(text):
        if int(number[1]) > (GENUINE + 1 if key.intruder else 1):
            raise ValueError(cell)
        return int(number[1])
    if key.intruder:
        for place, choice in enumerate(fold(listed).split(JOINT), 1):
            if text and text in (choice, choice.partition(". ")[2]):
                return place
        if text == "none":
            return 0
    if _SKIPPED.fullmatch(text):
        return None
    if (
        key.intruder
        or (word := _REMARK.split(text)[0]) not in _MEANING
        or (len(word) == 1 and "." in text[:-1])
    ):
        raise ValueError(cell)
    return _MEANING[word]
