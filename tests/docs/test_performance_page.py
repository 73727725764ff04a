"""`tools/benchmark.py --write` refreshes the rows of the page, and nothing else."""

import re

import pytest

from tests.docs.pages import read
from tests.support import ROOT

TEXT = read("docs/performance.md")
MACHINE = re.search(r"^Measured on (.*)", TEXT, re.MULTILINE)[1]


@pytest.fixture
def refresh(monkeypatch, write):
    """Write these sections, works and peers into a copy of the page, and return its new lines."""
    monkeypatch.syspath_prepend(ROOT / "tools")
    from benchmarks import _report, _timing

    page = write("performance.md", TEXT)

    def refresh(rows, machine):
        sections = {}
        for section, work, beside in rows:
            sections.setdefault(section, []).append(_timing.Row(work, 2, beside, 8, 10))
        _report.write(page, sections, machine)
        before, after = TEXT.splitlines(), page.read_text(encoding="utf-8").splitlines()
        return [new for old, new in zip(before, after, strict=True) if new != old]

    return refresh


GRADING = ("grading", "200 submissions", "a plain oct2py loop")


def test_a_section_refreshes_its_own_rows(refresh):
    assert refresh([GRADING, ("grading", "not on the page", "anything")], MACHINE) == [
        "| grading | 200 submissions | 2.00 s | a plain oct2py loop "
        "| 8.00 s | 4.00 | 10 missed |  |"
    ]


def test_another_machine_must_measure_every_row(refresh):
    with pytest.raises(SystemExit, match="run training too"):
        refresh([GRADING], "a laptop.")
    rows = re.findall(r"^\| ([a-z]+) \| (.+?) \| .+? \| (.+?) \|", TEXT, re.MULTILINE)
    assert refresh(rows, "a laptop.")[len(rows) :] == ["Measured on a laptop."]


def test_a_row_that_its_section_no_longer_gives_is_named(refresh):
    with pytest.raises(SystemExit, match="no row for 200 submissions"):
        refresh([("grading", "300 submissions", "a plain oct2py loop")], MACHINE)
