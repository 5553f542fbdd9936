"""Seeded support tickets: each is a thing and what is wrong with it."""

import random

SUBJECTS = {
    "printer": (
        "printer, toner cartridge, paper tray, scanner, print queue, inkjet, laser printer, copier",
        "jams on every page, prints blank sheets, is out of ink, smudges the paper, will not print in colour,"
        " feeds two sheets at once, prints faint pages, leaves streaks of toner",
    ),
    "invoice": (
        "invoice, last bill, refund, card payment, receipt, monthly fee, bank transfer, credit note",
        "shows the wrong tax, was charged twice, is overdue, has the wrong amount, was never paid,"
        " is in the wrong currency, lacks our VAT number, costs more than agreed",
    ),
    "login": (
        "password, login, user name, reset link, access code, passphrase, sign-in page, authenticator",
        "has expired, is rejected at sign-in, locks my account, is not recognised, logs me out,"
        " fails verification, denies me access, asks for new credentials",
    ),
    "parcel": (
        "parcel, delivery, shipment, package, courier, tracking number, crate, freight",
        "never arrived, went to the wrong address, is stuck in customs, was left at the depot, is days late,"
        " was lost in transit, was not shipped, came back undelivered",
    ),
    "garden": (
        "rose bush, tomato plant, lawn, apple tree, hedge, seedling, orchid, fern",
        "has yellow leaves, will not flower, is full of aphids, wilts in the sun, has rotten roots,"
        " needs pruning, is eaten by slugs, grows poorly in this soil",
    ),
}
FIRST = ("printer", "invoice", "login", "parcel")


def tickets(subjects=FIRST, half=0, each=32):
    """Records with `id`, `text` and `subject`. The two halves share no text."""
    rows = []
    for subject in subjects:
        things, faults = (part.split(", ") for part in SUBJECTS[subject])
        texts = [f"The {thing} {fault}." for thing in things for fault in faults]
        random.Random(0).shuffle(texts)
        own = texts[half::2][:each]
        rows += [
            {"id": f"{subject}-{half}-{n}", "text": text, "subject": subject} for n, text in enumerate(own)
        ]
    random.Random(half).shuffle(rows)
    return rows


def texts(rows):
    return [row["text"] for row in rows]


def subjects_in(tree, key):
    return {d.name.partition("-")[0] for d in tree.documents if key in tree.path(d.topic)}


def topic_of(tree, subject):
    return next(document.topic for document in tree.documents if document.name.startswith(subject))
