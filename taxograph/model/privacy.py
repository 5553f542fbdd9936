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
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b")
# Only what the text itself calls a secret, and only with a digit: "my PIN is 7472", not "my PIN is lost".
_SECRET = re.compile(
    r"\b((?:pin|password|passcode|cvv|cvc|(?:security|sort) code)(?: number)?(?: is| was)?[:= ] ?)"
    r"(?=\S{0,60}\d)\S{2,60}\w",
    re.IGNORECASE,
)
PHONE_DIGITS = 7  # The shortest local numbers, such as 555-0142.
CARD_DIGITS = range(13, 20)


def mask_personal_details(text: str) -> str:
    """Replaces e-mail addresses, phone, card and account numbers, and stated PINs and passwords.

    Mask first, and only then cut an excerpt.
    """
    text = _SECRET.sub(r"\1[secret]", _IBAN.sub("[account]", _EMAIL.sub("[e-mail]", text)))
    return _NUMBER.sub(_masked_number, text)


def _masked_number(found: re.Match[str]) -> str:
    number = found[0]
    digits = sum(map(str.isdigit, number))
    if digits < PHONE_DIGITS or _HARMLESS.fullmatch(number):
        return number
    return "[card]" if digits in CARD_DIGITS and number[0] not in "+0(" else "[phone]"
