import pytest

from taxograph.model.privacy import mask_personal_details

DETAILS = {
    "[phone]": [
        "555-0142",
        "(202) 555-0142",
        "+44 (0)20 7946 0958",
        "+12025550142",
        "06 39 98 12 34",
        "202.555.0142",
    ],
    "[card]": ["4111 1111 1111 1111", "4111-1111-1111-1111", "378282246310005"],
    "[account]": ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000"],
    "[e-mail]": ["ann.o'neil+tax@mail.example.org", "jörg@exämple.de", "bo [at] example.com"],
}


@pytest.mark.parametrize(("detail", "mask"), [(each, mask) for mask in DETAILS for each in DETAILS[mask]])
def test_details_are_masked_and_the_sentence_stays(detail, mask):
    assert mask_personal_details(f"Use {detail}. Thanks") == f"Use {mask}. Thanks"


@pytest.mark.parametrize(
    "text",
    [
        "due 2026-11-03 14:05",
        "on 03/11/2026",
        "in 1990-2005",
        "pi is 3.14159265",
        "$1,250,000.50",
        "RFC 2616",
        "@ann",
    ],
)
def test_other_numbers_stay(text):
    assert mask_personal_details(text) == text


def test_stated_secrets_are_masked():
    text = "My PIN is 7472, password: Tiger7317x. My other pin is lost, and pin 3 is bent."
    assert mask_personal_details(text) == text.replace("7472", "[secret]").replace("Tiger7317x", "[secret]")
