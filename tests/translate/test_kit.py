"""The kit notices each way in which a translation can be wrong."""

import pytest

from pyoctave_ml.translate.builtins import RULES
from pyoctave_ml.translate.code import Code
from pyoctave_ml.translate.kinds import Kind, Of, Shape
from tests.translate.kit import Trial, snippet

RIGHT = [
    "A",
    "y1 = S \\ c; y2 = A \\ c; y3 = [1 2; 2 4] \\ [1; 3];",
    "y = []; for j = 1:k, y(j, 2) = j / 2; end",
    "0:0.1:abs_k",
    "x = v + 1;",
    snippet("x", x="{1, 'ab', struct('a', {1, [2 3]}), 1i, int8(3), sparse([1 0; 0 1]), true, ''}"),
    snippet("v(k + 9)", fails=True),
]
WRONG = {
    "value": ("v * 1.0001", Shape.ROW, Of.DOUBLE),
    "orientation": ("v", Shape.COLUMN, Of.DOUBLE),
    "dimensions": ("v[None, :]", Shape.ROW, Of.DOUBLE),
    "class": ("v", Shape.ROW, Of.WHOLE),
    "printing": ("print() or v", Shape.ROW, Of.DOUBLE),
    "argument": ("[v.copy(), v.fill(0)][0]", Shape.ROW, Of.DOUBLE),
}


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial([*RIGHT, "real(v)"], tmp_path_factory.mktemp("kit"), given={"abs_k": "turn / 10"})


@pytest.mark.parametrize("code", RIGHT, ids=str)
def test_what_is_right_passes(trial, code):
    trial.check(code)


@pytest.mark.parametrize("fault", WRONG)
def test_what_is_wrong_fails(trial, fault, monkeypatch):
    text, shape, of = WRONG[fault]
    monkeypatch.setitem(RULES, "real", lambda call, x: Code(text, Kind(shape, of)))
    with pytest.raises(AssertionError):
        trial.check("real(v)")
