"""Students get the solution's random numbers, in the sandbox and in either language."""

import pytest

from pyoctave_ml.grading.marks import Status
from tests.grading.kit import assignment, mark

WALK = "function x = walk (n)\n  {}\nend\n"
SOLUTION = WALK.format("x = cumsum (randn (n, 1)) + randi (4);")
PYTHON = "import numpy as np\nnp.random.seed(1)\ndef walk(n):\n    return {}\n"
RIGHT = PYTHON.format("np.random.randn(n).cumsum() + np.random.randint(1, 5)")


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    file = tmp_path_factory.mktemp("solution") / "walk.m"
    file.write_text(SOLUTION)
    return assignment("walk", 40, str(file), inputs="n: in 1..9")


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("walk.py", RIGHT, Status.RIGHT),
        ("walk.py", RIGHT.replace("1, 5", "4"), Status.WRONG),
        ("walk.py", RIGHT.replace("randn(n)", "randn(n)[::-1]"), Status.NO_EVIDENCE),
        ("walk.m", SOLUTION.replace("x = cumsum", "rng (7); x = cumsum"), Status.RIGHT),
        ("walk.m", SOLUTION.replace("randn", "2 * randn"), Status.WRONG),
    ],
)
def test_marks(task, name, text, status):
    assert mark({name: text}, task)["walk"].status is status
