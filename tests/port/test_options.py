"""optimset and optimget, against live Octave."""

import json

import pytest

from pyoctave_ml import optimget, optimset
from tests.support import run_octave

OLD = {"MaxIter": 3, "TolX": 0.5}
CALLS = [
    (optimset,),
    (optimset, "fminunc"),
    (optimset, "GradObj", "on", "MaxIter", 50),
    (optimset, "gradobj", "on", "MAXI", 50, "jac", "off"),
    (optimset, "MaxIter", 1, "maxiter", 2),
    (optimset, "Colour", "red"),
    (optimset, OLD),
    (optimset, OLD, "maxi", 9, "TolFun", 0.25),
    (optimset, OLD, "TolX", None),
    (optimset, OLD, {"tolx": None, "tolf": 2, "MaxIter": 4}),
    (optimget, OLD, "MaxIter"),
    (optimget, OLD, "maxi", 7),
    (optimget, OLD, "TolFun"),
    (optimget, OLD, "TolFun", 7),
    (optimget, {"TolX": None}, "TolX", 7),
    (optimget, {"Display": ""}, "Display", "off"),
    (optimget, {"MaxIter": 0}, "MaxIter", 7),
    (optimget, {"Colour": "red"}, "Colour", 7),
]


def spelled(value):
    if isinstance(value, dict):
        return f"struct({', '.join(f'{name!r}, {spelled(each)}' for name, each in value.items())})"
    return "[]" if value is None else repr(value)


@pytest.mark.filterwarnings("ignore:.*unrecognized option")
def test_results_are_octaves(tmp_path):
    calls = [f"{f.__name__}({', '.join(map(spelled, arguments))})" for f, *arguments in CALLS]
    printed = run_octave("".join(f"x = {call}; disp(jsonencode(x));" for call in calls), tmp_path)
    theirs = [json.loads(line.replace("[]", "null")) for line in printed.splitlines()]
    assert [function(*arguments) for function, *arguments in CALLS] == theirs


def test_plain_dicts_and_keywords_are_read_like_pairs():
    assert optimset({"maxiter": 5}, tolx=1) == {"MaxIter": 5, "TolX": 1}
    assert optimget({"maxiter": 5}, "MaxIter") == 5


def test_the_arguments_and_the_defaults_are_left_alone():
    old = dict(OLD)
    optimset(old, "MaxIter", 9)
    optimset("fminunc").clear()
    assert old == OLD
    assert optimset("fminunc")["MaxIter"] == 400


def test_an_unknown_name_warns_at_the_callers_line():
    with pytest.warns(UserWarning, match="optimset: unrecognized option: 'Colour'") as caught:
        optimset("Colour", "red")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: optimset("Max", 1), r"optimset: ambiguous option: 'Max' \(MaxFunEvals, MaxIter\)"),
        (lambda: optimget({}, "tol"), r"optimget: ambiguous option: 'tol' \(TolFun, TolX\)"),
        (lambda: optimset("TolX", 1, "MaxIter"), "optimset: .* pairs, but 'MaxIter' is alone"),
        (lambda: optimset("MaxIter"), "optimset: no defaults for function 'MaxIter'"),
        (lambda: optimset(1, 2), "optimset: an option's name must be text"),
        (lambda: optimget(50, "MaxIter"), "optimget: options must be a dict"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
