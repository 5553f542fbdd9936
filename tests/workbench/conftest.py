import shutil
from contextlib import ExitStack

import pytest

import taxograph as tg
from tests.conftest import unavailable
from tests.workbench.pages import QUIET, click, serving, settled


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        unavailable("no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails on a script error, or a request to anywhere but a file or this computer."""
    context, faults = browser.new_context(), []
    own = "file:", "data:", "blob:", "http://127.0.0.1:"
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert not faults


class Opened:
    """A stored taxonomy, shown as an export or in the workbench."""

    def __init__(self, page, form, folder, stack):
        self.page, self.form, self.folder, self.stack = page, form, folder, stack
        self.store = stack.enter_context(tg.open_store(folder / "store.db"))

    def __call__(self, taxonomy, address="", **options):
        self.store.save(taxonomy, "t")
        if self.form == "export":
            tg.export(taxonomy, self.folder / "t.html", name="t", **options)
            self.url = (self.folder / "t.html").as_uri()
        else:
            self.url = self.stack.enter_context(serving(self.folder / "store.db")).url + "?name=t"
        return self.visit(address)

    def visit(self, address):
        self.page.goto("about:blank")
        self.page.goto(self.url + address)
        return settled(self.page)

    def saved_file(self):
        with self.page.expect_download() as download:
            click(self.page, "#save")
        return download.value.path()

    def result(self):
        """What the store holds after the user's work. A saved file is applied twice, to no further effect."""
        if self.form == "export":
            file = self.saved_file()
            self.store.edit("t").apply(file)
            assert not self.store.edit("t").apply(file)
        return self.store.load("t")


@pytest.fixture(params=["export", "workbench"])
def show(request, page, tmp_path):
    with ExitStack() as stack:
        yield Opened(page, request.param, tmp_path, stack)


@pytest.fixture
def export(page, tmp_path):
    with ExitStack() as stack:
        yield Opened(page, "export", tmp_path, stack)
