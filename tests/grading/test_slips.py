"""With no suite and no wrong solutions, a slip is named from the teacher's own solution."""

import sys

import pytest

from pyoctave_ml.grading.marks import Status
from tests.grading.kit import assignment, mark, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

SOLUTION = """function s = decayed (x, rate)
  s = 0;
  for k = 1:numel (x)
    s = s / rate + abs (x(k));
  end
  while (s > 50)
    s = s - 7;
  end
end
"""
PORT = """def decayed(x, rate):
    total = 0
    for each in x:
        total = abs(each) + total / rate
    while total > 50:
        total -= 7
    return total
"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("solution"), {"decayed.m": SOLUTION})
    return assignment("decayed", against=str(folder), inputs="x: n x 1, rate: in [2, 3], n in 3..9")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("in x:", "in x[:-1]:", "a range that ends early"),
        ("in x:", "in x[1:]:", "a range that starts late"),
        ("abs(each)", "each", "no absolute value"),
        (" / rate", "", "a missing divisor"),
        (" / rate", " * rate", "a product for a quotient"),
        ("abs(each)", "each**2", ""),
    ],
)
def test_a_slip_is_named_in_any_language_and_no_other_fault_is(task, old, new, cause):
    result = mark({"a.py": PORT.replace(old, new)}, task)["decayed"]
    assert (result.status, result.cause) == (Status.WRONG, cause)


def test_a_number_that_may_be_a_vector_is_a_harmless_edge(tmp_path):
    solution = "function y = f (x)\n  y = ones (size (x)) + exp (x);\nend"
    write(tmp_path, {"f.m": solution, "demo.m": "f (0.3);"})
    task = assignment("f", against=str(tmp_path), script=tmp_path / "demo.m")
    result = mark({"a.py": "import math\ndef f(x): return 1 + math.exp(x)"}, task)["f"]
    assert result.status is Status.EDGE and "a vector" in result.message
