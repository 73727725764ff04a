"""The pages in a real browser."""

import os
import shutil
import sys
from functools import partial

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


def texts_in(browser, selector):
    return [each.text for each in browser.find_elements("css selector", selector)]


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

    texts = partial(texts_in, browser)

    browser.get((tmp_path / "out/report.html").as_uri())
    assert browser.title == "Grades" and not texts("script, img, link")
    assert texts("#grid .name") == [NAME, "b.py", "c.py"]
    assert texts("#grid tbody tr:nth-child(2) td") == ["1", "0\nwrong", "1\nsee the note"]
    assert texts("#mistakes tbody tr")[0].startswith("2 ")
    assert "2 sigmoid wrong a constant factor b.py, c.py" in texts("#mistakes tbody tr")
    assert "predict: the solution and the built-in suite" in texts(".notice")[0]
    browser.find_element("css selector", "#grid tbody tr:nth-child(2) .wrong a").click()
    assert "Likely cause: a constant factor" in texts(":target")[0]
    expected, got = map(float, texts(":target dd"))
    assert got == pytest.approx(expected / 2, 1e-4)

    browser.find_element("css selector", "#grid .name a").click()
    assert browser.title == f"Feedback for {NAME}" and not texts("script, img, link")
    assert f"{MARKUP}/script>" in texts("#sigmoid")[0] and "b.py" not in browser.page_source
    browser.set_window_size(400, 800)
    assert browser.execute_script("const e = document.body; return e.scrollWidth <= e.clientWidth")


IS_SEEN = """
const box = arguments[0].getBoundingClientRect();
const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
return arguments[0].contains(top);"""
LINES_OF_EACH_NUMBER = """
return [...document.querySelectorAll("dd, pre, #grid td b, .points")].flatMap(element => {
  const text = element.firstChild;
  return [...text.data.matchAll(/-?[0-9][0-9.e-]*/g)].map(found => {
    const range = new Range();
    range.setStart(text, found.index);
    range.setEnd(text, found.index + found[0].length);
    return range.getClientRects().length;
  });
});"""


def test_a_large_report_keeps_its_headings_and_the_keyboards_place(tmp_path, browser):
    names = [f"a_function_with_a_long_name_{k}" for k in range(12)]
    right = "import numpy as np\n" + "".join(f"def {n}(x): return x / 7\n" for n in names)
    slips = {"tanh": "np.tanh(x)", "relu": "np.maximum(x, 0)", "flip": "-x / 7"}
    slips["flip again"] = "x * (-1 / 7)"
    files = {
        f"class/{who}.py": f"{right}def {names[-1]}(x): return {how}" for who, how in slips.items()
    }
    files |= {f"class/absent {k:02}/notes.md": "" for k in range(16)}
    write(tmp_path, files | {"solution.py": right})
    options = {"inputs": "x: 3 x 9", "cases": 3, "jobs": 1, "trusted": True}
    grade(tmp_path / "class", str(tmp_path / "solution.py"), tmp_path / "out", **options)
    texts, run = partial(texts_in, browser), browser.execute_script

    def find(selector):
        return browser.find_element("css selector", selector)

    for width in (1280, 360):
        metrics = {"width": width, "height": 640, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.get((tmp_path / "out/report.html").as_uri())
        cell = find("#grid tbody tr:last-child td:last-child a")
        assert "underline" in cell.value_of_css_property("text-decoration-line")
        cell.send_keys("\n")
        assert texts(":target .student") == ["tanh.py"] and run(IS_SEEN, find(":target .student"))
        browser.switch_to.active_element.send_keys("\t")
        assert browser.switch_to.active_element.text == "Back to the class"
        browser.switch_to.active_element.send_keys("\n")
        assert browser.switch_to.active_element == cell and run(IS_SEEN, cell)
        run("arguments[0].scrollIntoView()", find(".frame"))
        assert run("const e = arguments[0]; return e.scrollLeft && e.scrollTop", find(".frame"))
        assert run(IS_SEEN, find("#grid thead th:last-child"))
        assert run(IS_SEEN, find("#grid tbody tr:last-child th"))
        assert set(run(LINES_OF_EACH_NUMBER)) == {1}
        assert run("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")

    groups = texts("#mistakes .name")
    assert groups[-3:] == ["flip again.py, flip.py", "relu.py", "tanh.py"]
    assert groups[0].count("absent") == 16
