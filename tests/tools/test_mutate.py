"""tools/mutate.py, on the example port."""

import ast
import json
import runpy

import numpy as np
import pytest

from tests.support import ROOT

SCORES = ROOT / "examples/scores"
TOTAL = """
def total(x):
    result = 0.0
    for k in range(len(x)):
        if x[k] > 0:
            result += x[k] * 2
    return result - 1
"""


@pytest.fixture
def mutate(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import mutate

    return mutate


def test_a_seed_fixes_bugs_of_every_kind(mutate, write):
    port = mutate.Port(write("port.py", TOTAL))
    first, again, other = (mutate.mutants_of(port, ["total"], 1, seed) for seed in (0, 0, 1))
    assert [each.kind for each in first] == list(mutate.Kind)
    assert [each.key for each in first] == [each.key for each in again]
    assert [each.key for each in first] != [each.key for each in other]


def test_rare_bugs_hide_on_a_plain_call_and_show_on_their_own(mutate, write):
    def result(function, x):
        names = {}
        exec(ast.unparse(function), names)
        return names["total"](x)

    port = mutate.Port(write("port.py", TOTAL))
    right, plain = port.functions["total"].node, np.arange(1.0, 9)
    telling = {"size": [np.ones(200)], "shortcut": [plain * 1e3, plain * 1e-9, plain * 0]}
    rare = [each for each in mutate.mutants_of(port, ["total"], 99, 0) if each.kind in telling]
    assert len(rare) == 11
    for mutant in rare:
        assert result(mutant.node, plain) == result(right, plain)
        assert any(result(mutant.node, x) != result(right, x) for x in telling[mutant.kind])


def test_a_function_is_never_mutated_along_with_one_that_it_calls(mutate, write):
    text = "def a(): return b() + 1\ndef b(): return c()\ndef c(): return 1\ndef d(): return 1\n"
    port = mutate.Port(write("port.py", text))
    mutants = [each for each in mutate.mutants_of(port, "acd", 9, 0) if each.kind == "constant"]
    groups = [{each.function for each in batch} for batch in mutate.batches(port, mutants)]
    assert len(groups) == 2
    assert not any({"a", "c"} <= group for group in groups)


def test_a_notebook_is_mutated_in_a_copy(mutate, write, tmp_path):
    text = json.dumps({"cells": [{"cell_type": "code", "source": ["def one():\n", "  return 1"]}]})
    (tmp_path / "port").mkdir()
    port = mutate.Port(write("port/n.ipynb", text))
    (mutant,) = mutate.mutants_of(port, ["one"], 9, 0)
    copy = json.loads(port.copy(tmp_path / "copy", [mutant.node]).read_text())
    assert runpy.run_path(str(write("cell.py", copy["cells"][0]["source"])))["one"]() == 2
    assert port.path.read_text() == text


def test_each_mutant_of_the_example_gets_its_fate(mutate):
    port = mutate.Port(SCORES / "scores.py")
    mutants = mutate.mutants_of(port, ["finalMarks", "standardScores", "topStudents"], 3, 0)
    wrong, masked, aside = sorted(
        (each for each in mutants if each.kind == "operator"), key=lambda each: each.function
    )
    same = aside._replace(node=port.functions["top_students"].node, diff="no change")
    checker = mutate.Checker(mutate.OWN_COMMAND, ["--against", str(SCORES / "tests/scores.rec")])
    trials = mutate.try_mutants(
        port, [wrong, masked, aside, same], checker, {"standardScores": "differ"}, {aside.key}, 1
    )
    assert [each.fate for each in trials] == ["caught", "masked", "set aside", "survived"]
    text = mutate.summary(trials)
    assert "topStudents: operator, survived\n    no change" in text
    assert text.split()[-7:] == ["all", "1", "1", "0", "1", "1", "50%"]


def test_a_check_that_cannot_run_is_a_miss(mutate, tmp_path):
    port = mutate.Port(SCORES / "scores.py")
    checker = mutate.Checker(mutate.OWN_COMMAND, ["--against", str(tmp_path / "absent.rec")])
    mutants = mutate.mutants_of(port, ["finalMarks"], 1, 0)[:1]
    (trial,) = mutate.try_mutants(port, mutants, checker, {}, (), 1)
    assert trial.fate == "undecided"
    assert mutate.summary([trial]).endswith(" 0%")
