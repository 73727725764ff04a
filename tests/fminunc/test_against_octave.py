"""fminunc beside Octave's own, live."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat, savemat

from pyoctave_ml import costFunctionReg, fminunc, load
from pyoctave_ml.course.ex2 import mapFeature
from pyoctave_ml.files import OCTAVE_REF
from tests.support import run_octave

pytestmark = pytest.mark.filterwarnings("error")

EPS = np.finfo(float).eps
NUDGES = 3
OBJECTIVES_IN_OCTAVE = """
function [f, g] = bowl(x, A, b)
  r = A * x(:) - b;
  f = r' * r / 2 + sum(sqrt(1 + x(:) .^ 2)) + sum(x(:) .^ 4) / 20;
  g = A' * r + x(:) ./ sqrt(1 + x(:) .^ 2) + x(:) .^ 3 / 5;
end
function [f, g] = rosenbrock(x)
  f = 100 * (x(2) - x(1) ^ 2) ^ 2 + (1 - x(1)) ^ 2;
  g = [-400 * x(1) * (x(2) - x(1) ^ 2) - 2 * (1 - x(1)); 200 * (x(2) - x(1) ^ 2)];
end
function [f, g] = slope(x, level, rate, first, later)
  f = level + rate' * x;
  g = merge(any(x), later, first);
end
function stop = watch(x, values, state, last)
  global seen;
  seen(end + 1, :) = [strcmp(state, 'init'), values.iter, values.funccount, values.fval, ...
                      x', values.searchdirection'];
  stop = values.iter >= last;
end
"""


def bowl(x, A, b):
    x = np.ravel(x, order="F")
    r = A @ x - b
    f = r @ r / 2 + np.sum(np.sqrt(1 + x**2)) + np.sum(x**4) / 20
    return f, A.T @ r + x / np.sqrt(1 + x**2) + x**3 / 5


def rosenbrock(x):
    f = 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2
    return f, [-400 * x[0] * (x[1] - x[0] ** 2) - 2 * (1 - x[0]), 200 * (x[1] - x[0] ** 2)]


def slope(x, level, rate, first, later):
    """A plane that claims one gradient at the origin and another elsewhere."""
    return level + np.dot(rate, x), later if x.any() else first


def problem(objective, x0, *parameters, last=np.inf, **options):
    """`last` is the iteration at which OutputFcn asks to stop."""
    numbers = [np.asarray(parameter, dtype=float) for parameter in parameters]
    return objective, np.asarray(x0, dtype=float), numbers, options, last


def in_python(objective, x0, parameters, options, last):
    seen = []

    def watch(x, values, state):
        counts = [state == "init", values["iter"], values["funccount"], values["fval"]]
        seen.append([*counts, *x.flat, *values["searchdirection"].flat])
        return values["iter"] >= last

    solution = fminunc(lambda x: objective(x, *parameters), x0, options | {"OutputFcn": watch})
    counts = [solution.info, *solution.output.values()]
    return solution._asdict() | {"counts": counts, "seen": np.array(seen)}


def in_octave(problems, folder):
    jobs = [
        {"name": objective.__name__, "x0": x0, "options": options, "last": last}
        | {"parameters": {f"p{index}": each for index, each in enumerate(parameters)}}
        for objective, x0, parameters, options, last in problems
    ]
    savemat(folder / "in.mat", {"jobs": jobs, "path": str(OCTAVE_REF)}, oned_as="column")
    run_octave(
        OBJECTIVES_IN_OCTAVE
        + """
        in = load('in.mat'); addpath(in.path); global seen;
        for k = 1:numel(in.jobs)
          job = in.jobs{k}; parameters = struct2cell(job.parameters); seen = [];
          job.options.OutputFcn = @(x, values, state) watch(x, values, state, job.last);
          [r.x, r.fval, info, output, r.grad, r.hess] = ...
            fminunc(@(x) feval(job.name, x, parameters{:}), job.x0, job.options);
          r.counts = [info, output.iterations, output.successful, output.funcCount];
          r.seen = seen;
          results.(sprintf('r%d', k)) = r;
        end
        save -v6 out.mat results
        """,
        folder,
    )
    return loadmat(folder / "out.mat", simplify_cells=True)["results"].values()


def nudged(each, rng):
    """The problem with its parameters moved by one ulp, and its start too unless that is zero."""
    objective, x0, parameters, options, last = each
    x0, *parameters = (a * (1 + EPS * rng.choice([-1, 1], a.shape)) for a in (x0, *parameters))
    return objective, x0, parameters, options, last


def compare(problems, folder):
    """Hold the flag and the counts exactly, and the rest to Octave's own noise.

    That noise is how far its outputs move on nudged problems. Returns each problem's flag and the
    relative difference of its point.
    """
    rng, found = np.random.default_rng(0), []
    copies = [nudged(each, rng) for _ in range(NUDGES) for each in problems]
    results = list(in_octave(problems + copies, folder))
    for number, each in enumerate(problems):
        ours, label = in_python(*each), f"problem {number}, {each[3]}"
        theirs, *others = results[number :: len(problems)]
        assert ours["counts"] == list(theirs["counts"]), label
        others = [other for other in others if ours["counts"] == list(other["counts"])]
        for name in ("x", "fval", "grad", "hess", "seen"):
            our, their, *again = (np.ravel(run[name], "F") for run in (ours, theirs, *others))
            finite = np.isfinite(their)
            noise = np.abs(np.array([their, *again])[:, finite] - their[finite]).max(initial=0)
            tolerance = 30 * noise + 1e-12 * np.abs(their[finite]).max(initial=1)
            assert_allclose(our, their, rtol=0, atol=tolerance, err_msg=f"{label}, {name}")
        error = np.abs(np.ravel(ours["x"] - theirs["x"])).max()
        found.append((ours["info"], error / np.abs(theirs["x"]).max(initial=1)))
    return np.transpose(found)


def bowls(count, **common):
    rng = np.random.default_rng(0)
    for _ in range(count):
        n = rng.integers(1, 7)
        A, b, x0 = rng.normal(size=(n + 5, n)), 3 * rng.normal(size=n + 5), 3 * rng.normal(size=n)
        for scaling in (
            {},
            {"AutoScaling": "on"},
            {"TypicalX": 1e-3},
            {"TypicalX": np.exp(rng.normal(size=n))},
        ):
            for stopping in (
                {},
                {"TolX": 0.03},
                {"TolFun": 0.02},
                {"MaxIter": 5.0},
                {"MaxFunEvals": 11.0},
                {"last": 4},
            ):
                yield problem(bowl, x0, A, b, **scaling, **stopping, **common)


def test_with_gradients(tmp_path):
    flags, errors = compare([*bowls(3, GradObj="on")], tmp_path)
    assert set(flags) == {-1, 0, 1, 2, 3}
    assert errors.max() < 1e-10


def test_with_central_differences(tmp_path):
    _, errors = compare([*bowls(1, FinDiffType="central")], tmp_path)
    assert errors.max() < 1e-7


def test_with_forward_differences(tmp_path):
    # Such a gradient has eight digits at best, so some runs have less than seven in Octave too.
    _, errors = compare([*bowls(3)], tmp_path)
    assert np.median(errors) < 3e-7


def test_rejected_steps_and_hard_cases(tmp_path):
    on, nan, inf, ones = {"GradObj": "on"}, np.nan, np.inf, [1, 1]
    A, b = np.eye(4) + 0.1, [1, 2, 3, 4]
    problems = [
        problem(rosenbrock, [-1.2, 1], MaxIter=20.0, **on),
        problem(rosenbrock, [-1.2, 1], MaxIter=3.0, TypicalX=[100.0, -1000.0], **on),
        problem(rosenbrock, [-1.2, 1], last=2, TypicalX=100.0, **on),
        problem(rosenbrock, [1, 1], **on),
        problem(bowl, [[1, 2], [3, 4]], A, b, **on),
        problem(bowl, [[1, 2, 3, 4]], A, b, GradObj="ON"),
        problem(bowl, 2, A[:, :1], b, MaxFunEvals=1.0, **on),
        # Gradients that point the wrong way, and answers that are not finite.
        problem(slope, [0, 0], 1, ones, [-1, -1], [-1, -1], **on),
        problem(slope, [1, 2], 1, ones, ones, [-0.01, -0.01], **on),
        problem(slope, [1, 2], 1, ones, ones, [nan, nan], **on),
        problem(slope, [1, 2], 1, ones, ones, [inf, inf], **on),
        problem(slope, [1, 2], nan, ones, ones, ones, **on),
        problem(slope, [1, 2], inf, ones, ones, ones, **on),
        problem(slope, [1, 2], nan, ones, ones, ones),
        # One update flattens a variable a hundredfold, and AutoScaling follows only tenfold.
        problem(
            slope,
            [0, 0],
            1,
            [-1, -1e-3],
            [-1, -1e-3],
            [-0.999, 1e3],
            AutoScaling="on",
            MaxIter=3.0,
            **on,
        ),
        # Finite differences: their steps on each side of zero and of TypicalX.
        problem(rosenbrock, [0, -4], MaxIter=2.0, TypicalX=[100.0, 0.5]),
        problem(rosenbrock, [0, -4], MaxIter=2.0, TypicalX=[100.0, 0.5], FinDiffType="central"),
    ]
    flags, _ = compare(problems, tmp_path)
    assert -3 in flags


KNOWN = [
    ("ex2data1.txt", 0, -25.161272, 0.2034977, 3, 37),
    ("ex2data2.txt", 0, 1.7957075, 0.28371234, 1, 157),
    ("ex2data2.txt", 1, 1.2730049, 0.52900363, 3, 39),
    ("ex2data2.txt", 10, 0.32580712, 0.64821582, 3, 16),
    ("ex2data2.txt", 100, 0.021912963, 0.68648383, 3, 7),
]


def test_exercise_2(course_data, tmp_path):
    problems = []
    for file, lambda_, first, fval, info, iterations in KNOWN:
        x1, x2, y = load(course_data / file).T
        X = mapFeature(x1, x2)[:, : 3 if file == "ex2data1.txt" else None]
        problems.append(
            problem(costFunctionReg, 0 * X[0], X, y, lambda_, GradObj="on", MaxIter=400.0)
        )
        ours = in_python(*problems[-1])
        assert ours["counts"][:2] == [info, iterations]
        assert_allclose([ours["x"][0], ours["fval"]], [first, fval], rtol=5e-8)
    assert in_python(*problems[0])["output"]["funcCount"] == 69
    _, errors = compare(problems, tmp_path)
    assert errors.max() < 1e-7
