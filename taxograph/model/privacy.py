"""Masking contact and payment details in text that is stored, exported or sent to a model."""

import re

_EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]+(?:@|%40| ?[\[(]at[\])] ?)[\w-]+(?:\.[\w-]+)+")
_SEPARATOR = r"(?: - |[ .\-/\u00a0\u202f\u2010-\u2015])"
# Digits in groups, as people write phone and card numbers: +44 (0)20 7946 0958, 4111-1111-1111-1111.
_NUMBER = re.compile(rf"\+?(?:\(\+?\d{{1,5}}\)|\d)(?:{_SEPARATOR}?(?:\(\d{{1,5}}\)|\d))+")
_HARMLESS = re.compile(
    r"(?:(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)(?: \d\d?)?"  # Dates
    r"|(?:19|20)\d\d(?:(?: - |\D)(?:19|20)\d\d){1,2}"  # Spans of years
    r"|\d{1,2}\.\d+|\d+\.\d{1,2}|[1-9]\d?(?:\D000)+"  # Decimals and round amounts
)
PHONE_DIGITS = 7  # The shortest local numbers, such as 555-0142.
CARD_DIGITS = range(13, 20)


def mask_personal_details(text: str) -> str:
    """Replaces e-mail addresses, phone numbers and card numbers. Mask first, and only then cut an excerpt."""
    return _NUMBER.sub(_masked_number, _EMAIL.sub("[e-mail]", text))


def _masked_number(found: re.Match[str]) -> str:
    number = found[0]
    digits = sum(map(str.isdigit, number))
    if digits < PHONE_DIGITS or _HARMLESS.fullmatch(number):
        return number
    return "[card]" if digits in CARD_DIGITS and number[0] not in "+0(" else "[phone]"
