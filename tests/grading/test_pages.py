"""The pages in a real browser."""

import os
import shutil
import sys

import pytest

from pyoctave_ml.grading.grader import grade
from tests.grading.kit import PREDICT, SIGMOID, sigmoid_that, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

MARKUP = '"><img src=x onerror=alert(1)><script>document.title=1<'
NAME = f"{MARKUP} #é?.py"


@pytest.fixture
def browser(tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (chromium and driver):
        assert os.environ.get("CI") != "true", "CI must have Chromium and its driver"
        pytest.skip("Chromium and its driver are not installed")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = """headless disable-gpu disable-quic no-first-run disable-background-networking
               disable-component-update disable-sync""".split()  # noqa: SIM905
    flags += [f"user-data-dir={tmp_path / 'profile'}", "host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def test_the_pages_show_students_text_as_text(tmp_path, browser):
    (rude,) = sigmoid_that(f"raise ValueError({MARKUP + '/script>'!r})").values()
    halved = SIGMOID.replace("1 /", "0.5 /")
    write(tmp_path, {f"class/{NAME}": rude, "class/b.py": halved + PREDICT, "class/c.py": halved})
    write(tmp_path, {"solution.py": SIGMOID + PREDICT.replace(">=", ">")})
    grade(
        tmp_path / "class",
        str(tmp_path / "solution.py"),
        tmp_path / "out",
        cases=40,
        jobs=1,
        suite="ex2",
        only="sigmoid,predict",
    )

    def texts(selector):
        return [each.text for each in browser.find_elements("css selector", selector)]

    browser.get((tmp_path / "out/report.html").as_uri())
    assert browser.title == "Grades" and not texts("script, img, link")
    assert texts("#grid .name") == [NAME, "b.py", "c.py"]
    assert texts("#grid tbody tr:nth-child(2) td") == ["1", "0\nwrong", "1\nsee the note"]
    assert texts("#mistakes tbody tr")[0].startswith("2 ")
    assert "2 sigmoid wrong a constant factor b.py, c.py" in texts("#mistakes tbody tr")
    assert "predict: the solution and the built-in suite" in texts(".notice")[0]
    browser.find_element("css selector", "#grid tbody tr:nth-child(2) .wrong a").click()
    assert (
        texts(":target dt")[0] == "z" and "Likely cause: a constant factor" in texts(":target")[0]
    )
    expected, got = map(float, texts(":target dd b"))
    assert got == pytest.approx(expected / 2)

    browser.find_element("css selector", "#grid .name a").click()
    assert browser.title == f"Feedback for {NAME}" and not texts("script, img, link")
    assert f"{MARKUP}/script>" in texts("#sigmoid")[0] and "b.py" not in browser.page_source
    browser.set_window_size(400, 800)
    assert browser.execute_script("const e = document.body; return e.scrollWidth <= e.clientWidth")
