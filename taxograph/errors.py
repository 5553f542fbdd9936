"""What can go wrong. A message is one line that names the cause and the remedy."""

import difflib
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SWITCHES = {
    "apply",
    "attach_all",
    "case_sensitive",
    "dry_run",
    "force",
    "header",
    "new_versions",
    "normalize",
    "owl",
    "replace",
    "save",
    "subtree",
    "write",
    "yes",
}
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`)"""
# A bare word is a flag's value only where the advice ends, or goes on with another flag.
_VALUE = rf"{_QUOTED}|(?!(?:out|too|instead|again)\b)\w[\w,.-]*?(?=$|[,.;:)]+(?: |$)| --| or --)"
_FLAG = re.compile(rf"{_QUOTED}|(?<![\w/-])--(?:param |([a-z][a-z-]*)(?: ({_VALUE}))?( (?=--))?)")
_on_command_line: ContextVar[bool] = ContextVar("on_command_line", default=False)


class TaxographError(Exception):
    """A mistake that the caller can mend. Write options as flags; Python callers read them as keywords."""

    def __str__(self) -> str:
        return _for_caller(super().__str__())


class InputError(TaxographError):
    """A file or value that cannot be used."""


class NameTakenError(InputError):
    """A new name that another term or topic has. `other` names that one, for a merge."""

    def __init__(self, message: str, other: str = "") -> None:
        super().__init__(message)
        self.other = other


class SettingsError(TaxographError):
    """Settings that are out of range or do not fit together."""


class NotFoundError(TaxographError):
    """A name that matches nothing, or more than one thing."""


class StoreError(TaxographError):
    """The store cannot be reached, read or written."""


class ConflictError(StoreError):
    """Someone else changed the taxonomy after it was read."""


class ModelError(TaxographError):
    """A pretrained model cannot be loaded."""


class ClusterError(TaxographError):
    """Workers, here or on a Dask cluster, cannot be reached or cannot finish."""


class AnswersPending(TaxographError):
    """Requests were written as a batch. The same call goes on once their answers are there."""


class TaxographWarning(UserWarning):
    """The result is valid, but not quite what was asked for."""


def warn(message: str) -> None:
    warnings.warn(_for_caller(message), TaxographWarning, stacklevel=3)


@contextmanager
def spelled_as_flags() -> Iterator[None]:
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def _for_caller(message: str) -> str:
    return message if _on_command_line.get() else as_keywords(message)


def as_keywords(message: str) -> str:
    """`--id-column code` becomes `id_column='code'`. Quoted text is the user's, and stays."""

    def keyword(found: re.Match[str]) -> str:
        flag, value, more = found.groups()
        if not flag:
            return "" if found[0] == "--param " else found[0]
        name = flag.replace("-", "_")
        if name in _SWITCHES or name.startswith("no_"):
            value = f"{not name.startswith('no_')} {value or ''}".strip()
        elif value and value[0].isalnum() and not value.replace(".", "").isdigit():
            value = repr(value)
        return f"{name.removeprefix('no_')}={value or ''}{', ' if more else ''}"

    return _FLAG.sub(keyword, message)


def plural(count: int, noun: str, many: str | None = None) -> str:
    """`1 edge`, `2,000 edges`. `many` is for a noun that does not just add an s."""
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def some(names: Iterable[str], limit: int = 5) -> str:
    """The first few names, quoted, and how many more there are."""
    listed = list(names)
    more = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(map(repr, listed[:limit])) + more


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence with the nearest spellings, or nothing."""
    spelling = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(name.casefold(), spelling, n=5)
    return f" Did you mean {some(spelling[each] for each in close)}?" if close else ""
