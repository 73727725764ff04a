"""An assignment that is a script, in the sandbox."""

import csv

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.grader import grade
from pyoctave_ml.grading.preparing import prepare
from tests.scripts.kit import folder_of, notebook

SOLUTION = """\
r = 2;
height = load('height.txt');
area = pi * r ^ 2;  % SECRET
volume = area * height;  % SECRET
"""
RIGHT = (
    "import math\nr = 2\narea = math.pi * r**2\nvolume = area * float(open('height.txt').read())\n"
)
CLASS = {
    "python": {"mine.py": RIGHT + "open('out.txt', 'x').close()"},
    "notebook": {"hw1.ipynb": notebook(RIGHT.replace("area * f", "2 * area * f"))},
    "octave": {"hw1.m": "r = 1; area = r * r * pi; save out.txt r\nvolume = nowhere(area);"},
    "fixed": {"hw1.py": "r = 2\narea = 12.566370614359172\nvolume = 3.5 * area"},
    "absent": {"notes.txt": ""},
}


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    files = {"hw1.m": SOLUTION, "height.txt": "3.5\n", "points.toml": "area = 1\nvolume = 3\n"}
    return folder_of(tmp_path_factory.mktemp("solution"), files)


def test_each_named_variable_earns_its_points(solution, tmp_path):
    for name, files in CLASS.items():
        folder_of(tmp_path / "class" / name, files)
    grade(
        tmp_path / "class",
        str(solution / "hw1.m"),
        tmp_path / "out",
        points=solution / "points.toml",
        provide=[solution / "height.txt"],
        inputs="r: scalar in [1, 5]",
        cases=3,
        jobs=1,
    )
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as stream:
        scores = {row[0]: row[1] for row in list(csv.reader(stream))[1:]}
    assert scores == {"python": "4", "notebook": "1", "octave": "1", "fixed": "0", "absent": "0"}
    texts = [f.read_text(encoding="utf-8") for f in (tmp_path / "out").rglob("*.html")]
    assert any("It first goes wrong at hw1.ipynb, cell 1, line 4" in text for text in texts)
    assert not any("SECRET" in text for text in texts)


def test_by_default_the_points_go_to_what_the_solution_ends_in(solution):
    assert prepare(str(solution))[0].outputs == {"hw1": ["volume"]}
    with pytest.raises(CannotRun, match="no variable nope"):
        prepare(str(solution), only="nope")
