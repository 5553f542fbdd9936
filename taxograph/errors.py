"""What can go wrong. A message is one line that names the cause and the remedy."""

import difflib
import warnings
from collections.abc import Iterable


class TaxographError(Exception):
    """A mistake that the caller can mend."""


class InputError(TaxographError):
    """A file or value that cannot be used."""


class SettingsError(TaxographError):
    """Settings that are out of range or do not fit together."""


class NotFoundError(TaxographError):
    """A name that matches nothing, or more than one thing."""


class StoreError(TaxographError):
    """The store cannot be reached, read or written."""


class ModelError(TaxographError):
    """A pretrained model cannot be loaded."""


class ClusterError(TaxographError):
    """Workers, here or on a Dask cluster, cannot be reached or cannot finish."""


class TaxographWarning(UserWarning):
    """The result is valid, but not quite what was asked for."""


def warn(message: str) -> None:
    warnings.warn(message, TaxographWarning, stacklevel=3)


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
