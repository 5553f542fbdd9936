"""A sheet's rows. Each carries its own scrambled key, so a sheet can be renamed, sorted, cut or joined."""

import base64
import hashlib
import json
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from taxograph.evaluate.judge.questions import WORDING, Question

COLUMNS = ("number", "task", "question", "parent", "child", "verdict", "key")
_FORMAT = "k1"
_CHECK = 4  # Bytes.


class Key(NamedTuple):
    """What the judge must not see."""

    number: int
    digest: str
    task: str
    taxonomies: Sequence[str]
    intruder: int
    reused: int | None  # The verdict that was filled in from an earlier sheet.
    members: int = 0


def sheet_rows(
    samples: Mapping[str, Sequence[Question]], earlier: Mapping[str, int], seed: int
) -> list[Sequence[object]]:
    """The header, then each task's questions in random order. Taxonomies that ask the same share a row."""
    asking: dict[str, list[str]] = {}
    by_digest = {}
    for name in sorted(samples):
        for question in samples[name]:
            asking.setdefault(question.digest, []).append(name)
            by_digest[question.digest] = question
    shuffled = random.Random(seed).sample([by_digest[digest] for digest in sorted(asking)], len(asking))
    questions = sorted(shuffled, key=lambda question: list(WORDING).index(question.task))
    keys = [
        Key(number, q.digest, q.task, asking[q.digest], q.intruder, earlier.get(q.digest), q.members)
        for number, q in enumerate(questions, 1)
    ]
    width = max(len(_plain(key)) for key in keys)  # A key's length must not tell the taxonomy.
    rows = (
        (
            key.number,
            q.task,
            WORDING[q.task] + q.context,
            q.parent,
            q.child,
            _filled(key),
            _scramble(key, width),
        )
        for q, key in zip(questions, keys, strict=True)
    )
    return [COLUMNS, *rows]


def _filled(key: Key) -> object:
    if key.reused is None:
        return ""
    return key.reused if key.intruder or key.members else ("no", "yes")[key.reused]


def _plain(key: Key) -> bytes:
    return json.dumps(key, separators=(",", ":")).encode()


def _check(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_CHECK]


def _masked(data: bytes, check: bytes) -> bytes:
    """Its own inverse. It hides the key from a reader's eye, not from a program."""
    return bytes(a ^ b for a, b in zip(data, hashlib.shake_128(check).digest(len(data)), strict=True))


def _scramble(key: Key, width: int) -> str:
    data = _plain(key).ljust(width)
    return _FORMAT + base64.urlsafe_b64encode(_check(data) + _masked(data, _check(data))).decode().rstrip("=")


def read_key(cell: str) -> Key | None:
    """None if the cell is damaged."""
    try:
        raw = base64.urlsafe_b64decode(cell.removeprefix(_FORMAT) + "==")
        data = _masked(raw[_CHECK:], raw[:_CHECK])
        return Key(*json.loads(data)) if _check(data) == raw[:_CHECK] else None
    except (ValueError, TypeError):
        return None
