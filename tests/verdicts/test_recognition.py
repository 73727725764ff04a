"""Names that the course uses in several ways, checked with no --suite."""

import numpy as np
import pytest

from pyoctave_ml.course import ex3
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness import Mapped, check
from pyoctave_ml.harness.reference.recognition import recognise
from pyoctave_ml.harness.suites import CATALOGUE
from pyoctave_ml.runtime.functions import LiveFunction
from tests.verdicts.proof import Solution


def suite_of(name, function):
    return recognise(CATALOGUE, name, [(LiveFunction.of(function, name, 10), Mapped(name))]).name


@pytest.mark.parametrize(
    ("file", "own_name", "name", "suite"),
    [
        ("classifier/plain.py", "oneVsAll", "oneVsAll", "classifier"),
        ("classifier/columns.py", "oneVsAll", "oneVsAll", "classifier"),
        ("classifier/loops.py", "predict_one_vs_all", "predictOneVsAll", "classifier"),
        ("ex3/plain.py", "oneVsAll", "oneVsAll", "ex3"),
        ("ex3/with_scipy.py", "one_vs_all", "oneVsAll", "ex3"),  # It has a fifth parameter.
        ("ex3/with_scipy.py", "predict_one_vs_all", "predictOneVsAll", "ex3"),
        ("ex2/columns.py", "predict", "predict", "ex2"),  # It has three, as exercise 3's has.
        ("ex4/by_rows.py", "predict", "predict", "ex3"),
    ],
)
def test_a_function_is_told_by_what_it_does(file, own_name, name, suite):
    assert suite_of(name, Solution(file).functions()[own_name]) == suite


def test_a_broken_function_is_told_by_its_parameters():
    assert suite_of("predictOneVsAll", lambda all_theta, X: None) == "ex3"
    assert suite_of("predictOneVsAll", lambda X, all_theta: None) == "classifier"
    assert suite_of("oneVsAll", lambda X, y, num_labels, lambda_: None) == "ex3"
    assert suite_of("predict", lambda a, b, c: None) == "ex3"
    assert suite_of("predict", lambda theta, X, threshold=0.5: None) == "ex2"


def test_a_function_that_serves_both_ways_needs_a_suite():
    def predictOneVsAll(a, b):
        is_top_level = a.shape[1] == b.shape[1]
        return np.argmax(a @ b.T, axis=1) + 1 if is_top_level else ex3.predictOneVsAll(a, b)

    (result,) = check(predictOneVsAll, cases=20).results
    assert result.verdict == "undecided"
    assert "--suite classifier or --suite ex3" in result.reason
    assert check(predictOneVsAll, suite="ex3", cases=20)


def test_a_learners_file_agrees_with_the_built_in_reference(tmp_path):
    only = "lrCostFunction, predictOneVsAll, predict"
    report = check(Solution("ex3/plain.py").written(tmp_path), cases=30, only=only)
    assert report, report
    assert [result.suite for result in report.results] == ["classifier", "ex3", "ex3"]


@pytest.mark.parametrize(
    ("suite", "only"),
    [("ex2", "predict"), ("ex3", "predictOneVsAll, predict"), ("ex7", "runkMeans, pca")],
)
def test_the_port_agrees_with_a_learners_folder(tmp_path, suite, only):
    folder = Solution(f"{suite}/learner.m").written(tmp_path)
    report = check(against=folder, cases=30, only=only, path=OCTAVE_REF)
    # Only --suite waives the learner's taking the largest score where the sigmoid rounds to 1.
    for result in report.results:
        is_saturated = result.failed_edges == ["saturation"] and not result.ordinary_failed
        assert result.verdict == "agree" or is_saturated, report
    assert {result.suite for result in report.results} == {suite}
