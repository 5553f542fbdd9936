"""Driving the page in a browser, as a user would."""

import threading
from contextlib import contextmanager

from taxograph.workbench.server import Server
from taxograph.workbench.session import Session

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def serving(address):
    with Session(address) as session:
        server = Server(session)
        server.session = session
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.close()
            thread.join(10)


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def click(page, target, **options):
    """A selector, or else a button's name."""
    is_selector = target[0] in "#."
    found = page.locator(target) if is_selector else page.get_by_role("button", name=target, exact=True)
    found.first.click(**options)
    settled(page)


def reply(page, text, send="Enter"):
    page.fill("#answer", text)
    press(page, send)


def answer(page, key, text):
    press(page, key)
    reply(page, text)


def find(page, text):
    page.fill("#search", text)
    press(page, "Enter")


def row(name):
    return f'.row[title="{name}"]'


def rows(page):
    return settled(page).locator(".row .name").all_text_contents()


def highlighted(page):
    return settled(page).locator(".row[aria-selected=true] .name").all_text_contents()


def title(page):
    return settled(page).locator("#panel h2").text_content()
