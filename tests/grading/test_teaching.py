"""The suites' stand-ins are right, and their wrong solutions are wrong, and told apart."""

import ast

import numpy as np
import pytest

from pyoctave_ml.grading.standin import of_suite
from pyoctave_ml.harness import check, lesson_of
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.harness.suites import CATALOGUE
from pyoctave_ml.harness.suites.teaching import edges, mistakes
from pyoctave_ml.runtime.protocol.roles import Convention
from pyoctave_ml.runtime.session import Call
from tests.grading.kit import write
from tests.support import run_octave

SUITES = [suite.name for suite in CATALOGUE.suites]


@pytest.mark.parametrize("suite", SUITES)
def test_every_function_can_stand_in_in_python(suite):
    lesson, functions = lesson_of(suite), {}
    for name in lesson.functions:
        source, names = of_suite(lesson, name).sources["Python"], {}
        ast.parse(source, feature_version=(3, 9))
        exec(source, names)
        functions[name] = names["stand_in"]
    report = check(
        functions, suite=suite, cases=4, only=[n for n in lesson.suite.names if n != "fmincg"]
    )
    assert report.results and not any(each.difference for each in report.results), report
    assert all(each.evidence for each in report.results)


def test_a_stand_in_in_octave_needs_no_other_file(tmp_path):
    lesson = lesson_of("ex5")
    stand_in = of_suite(lesson, "validationCurve")
    assert {"trainlinearreg", "fmincg"} <= set(stand_in.holds) and "%!" not in stand_in.sources[
        "Octave"
    ]
    write(tmp_path, {"validationCurve.m": stand_in.sources["Octave"]})
    code = "X = [1 -1; 1 1]; [~, errors] = validationCurve(X, [1; 5], X, [1; 5]); disp(errors(8))"
    assert float(run_octave(code, tmp_path)) == pytest.approx(2 / 9, abs=1e-4)


@pytest.mark.parametrize("suite", SUITES)
def test_each_wrong_solution_runs_and_differs_from_the_right_one(suite):
    lesson = lesson_of(suite)
    for name in filter(lesson.mistakes, lesson.suite.names):
        specs = {id(s): s for s in lesson.suite.contracts_of(name)[0].specs}.values()
        cases = [s.draw(Rng(k), ValueEdge.ORDINARY) for s in specs for k in range(3)]
        calls = [Call(case.arguments, case.roles) for case in cases]
        right = lesson.suite.port(name).run(calls, 3, Convention("column"))

        def flat(outputs):
            return np.concatenate([np.ravel(each, "F") * 1.0 for each in outputs])

        for wrong in lesson.mistakes(name):
            with np.errstate(all="ignore"):
                got = [
                    flat(wrong.outputs(*case.arguments)[: len(r.outputs)])
                    for case, r in zip(cases, right, strict=True)
                ]
            pairs = zip(got, (flat(each.outputs) for each in right), strict=True)
            assert not all(
                a.size == b.size and np.allclose(a, b, 1e-11, 1e-12, equal_nan=True)
                for a, b in pairs
            ), (name, wrong.name)


def test_the_tables_name_only_functions_that_there_are():
    known = {f"{n}{end}" for s in CATALOGUE.suites for n in s.names for end in ("", f"_{s.name}")}
    assert {*edges.EDGES, *mistakes.MISTAKES} <= known
