"""One seed of each group. tools/verdicts.py runs twenty."""

from dataclasses import replace

import pytest

from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.suites import CATALOGUE
from tests.verdicts.proof import Group, Solution, group_names, groups_named


@pytest.mark.parametrize("name", group_names())
def test_every_bug_differs_and_every_right_solution_agrees(name):
    wrong = [fault for group in groups_named(name) for fault in group.wrong_verdicts(0)]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("suite", [suite.name for suite in CATALOGUE.suites])
def test_each_function_has_a_bug_and_two_right_solutions(suite):
    (group,) = groups_named(suite)
    right = [plain(name) for s in group.solutions if not s.function for name in s.definitions()]
    for name in CATALOGUE.named(suite).names:
        assert right.count(plain(name)) >= 2, name
        assert any(s.function == name and s.verdict == "differ" for s in group.solutions), name


def test_a_wrong_expectation_or_an_edit_that_only_breaks_the_code_is_reported():
    right = Solution("ex6/plain.py", function="linearKernel")
    harmless, broken = right.bugs("linearKernel", {"a": ("x1 @", "1 * x1 @"), "b": ("@ x2", "@ z")})
    solutions = [right, harmless, broken, replace(right, edit=("@", "*"))]
    group = Group(solutions, {"suite": "ex6", "only": "linearKernel", "cases": 20})
    assert [fault.splitlines()[0] for fault in group.wrong_verdicts(1)] == [
        f"seed 1: {solution}: expected {solution.verdict}" for solution in solutions[1:]
    ]


@pytest.mark.parametrize("old", ["not there", "x"])
def test_an_edit_must_apply_exactly_once(old):
    with pytest.raises(ValueError, match="times, not once"):
        Solution("ex6/plain.py", function="linearKernel", edit=(old, "")).source()
