"""Bytes to text. ftfy tells UTF-8, UTF-16 and Excel's Windows and Mac encodings apart."""

from collections.abc import Iterable

from taxograph.errors import InputError, SettingsError, warn

_STANDARD = {"utf-8-variants": "utf-8", "sloppy-windows-1252": "cp1252"}  # Workers need no ftfy for these.


def guess_encoding(lines: Iterable[bytes], name: str) -> str:
    """From the first line beyond ASCII, so that a damaged byte later is an error and garbles nothing."""
    line = next((line for line in lines if not line.isascii()), None)
    if line is None:
        return "utf-8"
    from ftfy import guess_bytes

    try:
        text, encoding = guess_bytes(line + b"\0" * (len(line) % 2))  # UTF-16 comes in pairs.
    except UnicodeError as error:
        raise undecodable(error, name, 1, "utf-16") from error
    encoding = _STANDARD.get(encoding, encoding)
    if not encoding.startswith("utf"):
        word = next(word for word in text.split(" ") if not word.isascii()).strip("\0\r\n")[:40]
        warn(f"{name} is not UTF-8, and was read as {encoding}; if {word!r} is wrong, give --encoding")
    return encoding


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError) as error:
        raise SettingsError(f"{encoding!r} is not an encoding; try utf-8, utf-16 or cp1252") from error


def decode(data: bytes, encoding: str, name: str, first_line: int = 1) -> str:
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeError as error:
        raise undecodable(error, name, first_line, encoding) from error


def undecodable(error: UnicodeError, name: str, line: int, encoding: str) -> InputError:
    if isinstance(error, UnicodeDecodeError):
        line += error.object.count(b"\n", 0, error.start)
    return InputError(f"{name}, line {line:,}: not {encoding} text; name its encoding with --encoding")
