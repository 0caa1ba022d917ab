import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ["ZOUAVE_PROGRAM"])
SAMPLE = ROOT / "examples/earthquake.csv"
ENGINE = ["--gazetteer", ROOT / "tests/fixtures/places.jsonl", "--device", "cpu"]
ENGINE += ["--cache", PROGRAM.parents[1] / "tests/cache"]
MARKUP = "🌊 <img src=x onerror=\"document.title='hacked'\"> Inondation à Brest"


@contextlib.contextmanager
def running(*command, until):
    arguments = [PROGRAM, *command, *ENGINE, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        log = ""
        try:
            while until not in log:
                line = process.stderr.readline()
                assert line, log
                log += line
            yield re.search(r"http://\S+", log)[0], re.search(r"Listening on (\S+)", log)
        finally:
            process.terminate()
    assert process.returncode == 0


class Page:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        self.wait(lambda: self.all(selector))
        return self.all(selector)[0]

    def wait(self, condition):
        WebDriverWait(self.driver, 60, poll_frequency=0.05).until(lambda _: condition())

    def wait_for_text(self, selector, text):
        script = "return document.querySelector(arguments[0]).textContent"
        self.wait(lambda: text in self.driver.execute_script(script, selector))


@pytest.fixture(scope="module")
def page():
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    prefix = Path(sys.prefix)
    options.binary_location = str(prefix / "bin/FirefoxApp/firefox")
    # conda-forge's Firefox is Mozilla's own binary, which looks for GTK on the system.
    libraries = {"LD_LIBRARY_PATH": f"{prefix}/bin/FirefoxApp:{prefix}/lib"}
    service = webdriver.FirefoxService(str(prefix / "bin/geckodriver"), env=os.environ | libraries)
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1280, 800)
        yield Page(driver)


def test_a_post_is_marked_pinned_and_stays_text(page):
    with running("serve", "--token", "secret", until="Listening on") as (url, _):
        page.driver.get(f"{url}/?lang=fr")
        page.wait(page.one("#token").is_displayed)
        page.one("#token").send_keys("secret", Keys.ENTER)
        page.one(".leaflet-outlines-pane canvas")
        page.one("#post").send_keys(MARKUP)
        page.one("#post-form button").click()
        page.wait_for_text("#mentions", "Brest")
        assert page.one("#marked").text == MARKUP
        assert page.all("#marked .GEOLOC")[-1].text == "Brest"
        assert len(page.all(".pin")) == 1
        assert not page.all("aside img")
        page.one("#language").click()
        page.wait_for_text("#post-form button", "Locate")


def test_a_feed_is_live_and_can_be_scrubbed_and_filtered(page):
    with running("replay", SAMPLE, "--speed", "0", until="replay is over") as (url, grpc):
        page.driver.get(f"{url}/?lang=en")
        page.wait_for_text("#bursts", "earthquake")
        page.wait_for_text("#totals", "27 posts, 2 repeats")
        assert len(page.all(".footprint")) == 1

        page.one(".pin").click()
        page.wait_for_text("#posts-title", "Le Teil")
        assert all("Teil" in post.text for post in page.all("#posts li"))

        page.one("#scrub").send_keys(Keys.HOME, *[Keys.RIGHT] * 10)
        page.wait_for_text("#totals", "3 posts")
        assert not page.all(".footprint")
        page.one("#scrub").send_keys(Keys.END)

        post = [PROGRAM, "locate", "--server", grpc[1], "--feed", "earthquake", "--text", MARKUP]
        subprocess.run(post, check=True, capture_output=True)
        page.wait_for_text("#totals", "28 posts")
        page.one(".pin").click()
        Select(page.one("#hazard")).select_by_visible_text("flood")
        page.wait_for_text("#totals", "1 posts")
        page.wait_for_text("#posts", MARKUP)
        assert not page.all("aside img")


def test_gdal_opens_the_geojson(tmp_path):
    command = [PROGRAM, "locate", SAMPLE, "--format", "geojson", *ENGINE]
    (tmp_path / "pins.geojson").write_bytes(subprocess.check_output(command))
    listing = subprocess.check_output(["ogrinfo", "-al", tmp_path / "pins.geojson"], text=True)
    assert "POINT (4.84 45.76)" in listing
