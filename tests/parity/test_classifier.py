"""The port beside live Octave. `PYOCTAVE_ML_REFERENCE=FOLDER` runs these on other .m files."""

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyoctave_ml
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness import OctaveFunction, assert_agrees, check, strategies
from pyoctave_ml.harness.suites.classifier import CLASSIFIER

REFERENCE = Path(os.environ.get("PYOCTAVE_ML_REFERENCE") or OCTAVE_REF).resolve()


def m_file(name):
    assert any(REFERENCE.glob("*.m")), f"{REFERENCE} holds no .m file"
    if not (REFERENCE / f"{name}.m").exists():
        pytest.skip(f"{REFERENCE} has no {name}.m")
    return REFERENCE / f"{name}.m"


@pytest.mark.parametrize("name", CLASSIFIER.names)
def test_each_function_agrees(name):
    report = check(against=m_file(name), seed=1)
    assert report, report
    for result in report.results:
        assert "to rounding" not in result.check or result.largest_error < 1e-12
        assert "logic" not in result.check or "bit for bit" in result.check


@pytest.fixture(scope="module")
def octave(request):
    file = m_file(request.param)
    if request.param == "predictOneVsAll" and check(against=file).results[0].suite == "ex3":
        pytest.skip("this is exercise 3's predictOneVsAll, which takes other arguments")
    with OctaveFunction(file) as function:
        yield function


@pytest.mark.parametrize("octave", ["sigmoid"], indirect=True)
@given(z=strategies.matrices(elements=st.floats()))
def test_sigmoid_on_any_double(octave, z):
    assert_agrees(pyoctave_ml.sigmoid(z), octave(z))


@pytest.mark.parametrize("octave", ["lrCostFunction", "costFunctionReg"], indirect=True)
@given(
    arguments=strategies.arguments(
        "theta: n x 1 in [-1, 1], X: m x n in [-1, 1] with ones, y: m x 1 logical, lambda: >= 0"
    )
)
def test_costs(octave, arguments):
    assert_agrees(getattr(pyoctave_ml, octave.__name__)(*arguments), octave(*arguments))


@pytest.mark.parametrize("octave", ["predictOneVsAll"], indirect=True)
@given(scores=strategies.columns(elements=st.sampled_from([-1, 0, 2, 40, 50, -800, np.nan])))
def test_predictions_at_ties_saturation_and_nan(octave, scores):
    ones = np.ones((2, 1))
    assert_agrees(pyoctave_ml.predictOneVsAll(ones, scores), octave(ones, scores))
