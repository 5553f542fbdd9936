"""One review in each form of the page, in Firefox."""

import shutil

import pytest

import taxograph as tg
from tests.edit.samples import food, links
from tests.workbench.pages import serving

webdriver = pytest.importorskip("selenium.webdriver")
wait = pytest.importorskip("selenium.webdriver.support.wait")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(downloads):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("no firefox and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.implicitly_wait(30)
        yield browser


def find(firefox, selector):
    return firefox.find_element("css selector", f"body[aria-busy=false] {selector}")


def review(firefox, url):
    firefox.get(url)
    find(firefox, "#tab-review").click()
    for keys in "r", "1", "n", "Cox" + webdriver.Keys.ENTER, "m", "food" + webdriver.Keys.ENTER, "u":
        find(firefox, "")
        firefox.switch_to.active_element.send_keys(keys)
    find(firefox, "")
    firefox.refresh()
    assert find(firefox, "h2").text == "Cox"


REVIEWED = links(food()) - {"tofu>cheese", "cheddar>fruit", "cox>apple"} | {"cheddar>cheese", "Cox>apple"}


def test_a_review_in_the_workbench(firefox, tmp_path):
    with tg.open_store(tmp_path / "store.db") as store, serving(tmp_path / "store.db") as server:
        store.save(food(), "food")
        review(firefox, f"{server.url}?name=food")
        assert links(store.load("food")) == REVIEWED


def test_a_review_in_an_export(firefox, downloads, tmp_path):
    tg.export(food(), tmp_path / "food.html", name="food")
    review(firefox, (tmp_path / "food.html").as_uri())
    find(firefox, "#save").click()
    file = downloads / "food-review.json"
    wait.WebDriverWait(firefox, 30).until(lambda _: file.exists() and file.stat().st_size)
    with tg.open_store(tmp_path / "store.db") as store:
        store.save(food(), "food")
        store.edit("food").apply(file)
        assert links(store.load("food")) == REVIEWED
