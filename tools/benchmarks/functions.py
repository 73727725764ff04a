"""The other functions of the port."""

import sys
from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize

import pyoctave_ml as port
from benchmarks._data import bundled, fashion
from benchmarks._timing import Row, beside_m_file, in_octave, in_process, in_python
from pyoctave_ml.compat.arguments import Array, size_of


def measure() -> Iterator[Row]:
    yield from _fmincg()
    yield beside_m_file("1x1", port.sigmoid, 0.5)
    for X, y in (bundled("iris"), fashion(5000, 20), fashion(60000)):
        size = size_of(X)
        all_theta = port.oneVsAll(X, y, y.max(), 0.1, options={"MaxIter": 5})
        scores = X @ all_theta.T
        yield beside_m_file(size_of(scores), port.sigmoid, scores)
        for cost in (port.lrCostFunction, port.costFunctionReg):
            yield beside_m_file(size, cost, all_theta[0], X, 1.0 * (y == 1), 0.1, outputs=2)
        yield beside_m_file(size, port.predictOneVsAll, X, all_theta)
    yield from _options()
    # A bare `import pyoctave_ml` loads nothing until a name is used, so time every name.
    everything = "from pyoctave_ml import *"
    ours, numpy = (in_process(sys.executable, "-c", code) for code in (everything, "import numpy"))
    yield Row(f"`{everything}`", ours, "`import numpy`", numpy, target=1 / 1.3)


def _fmincg() -> Iterator[Row]:
    """A cheap quadratic that is far from solved in 100 iterations. Its own time is included."""
    curvature, start = np.logspace(0, 5, 30), np.ones(30)
    evaluations = 0

    def bowl(x: Array) -> tuple[float, Array]:
        nonlocal evaluations
        evaluations += 1
        gradient = curvature * x
        return gradient.dot(x) / 2, gradient

    def per_evaluation(run: Callable[[], object]) -> float:
        nonlocal evaluations
        seconds, _ = in_python(run)
        evaluations = 0
        run()
        return seconds / evaluations

    work = "`fmincg`, one evaluation"
    ours = per_evaluation(lambda: port.fmincg(bowl, start))
    scipy = per_evaluation(
        lambda: minimize(bowl, start, jac=True, method="CG", options={"maxiter": 100})
    )
    yield Row(work, ours, "SciPy CG", scipy, target=2)
    # With a negative length, the third output counts the evaluations.
    octave, used = in_octave(
        "[~, ~, result] = fmincg(@bowl, start, options, curvature)",
        {"curvature": curvature, "start": start},
        setup="options.MaxIter = -250;"
        "function [v, g] = bowl(x, c), g = c .* x; v = g' * x / 2; end",
    )
    yield Row(work, ours, "its .m file", octave / used.item(), target=5)


def _options() -> Iterator[Row]:
    options = port.optimset("GradObj", "on", "MaxIter", 50)
    making = "optimset('GradObj', 'on', 'MaxIter', 50)"
    ours, _ = in_python(lambda: port.optimset("GradObj", "on", "MaxIter", 50))
    yield Row("`optimset`", ours, "Octave's", in_octave(making, {})[0], target=1)
    ours, _ = in_python(lambda: port.optimget(options, "TolX", 1))
    theirs, _ = in_octave("optimget(options, 'TolX', 1)", {}, setup=f"options = {making}")
    yield Row("`optimget`", ours, "Octave's", theirs, target=1)
