"""`fminunc`."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize

from benchmarks._timing import Row, in_octave, in_python
from pyoctave_ml import costFunctionReg, fminunc


def measure() -> Iterator[Row]:
    for m, n, GradObj in (
        (100, 3, "on"),
        (100, 3, "off"),
        (118, 28, "on"),
        (118, 28, "off"),
        (5000, 400, "on"),
        (500, 1500, "on"),
    ):
        yield from _logistic(m, n, GradObj)


def _logistic(m: int, n: int, GradObj: str) -> Iterator[Row]:
    """A whole run on a regularised logistic cost, whose own time is included."""
    rng = np.random.default_rng(0)
    X, start = rng.normal(size=(m, n)), np.zeros(n)
    y = 1.0 * (X[:, 1] + rng.normal(size=m) > 0)
    work = f"`fminunc`, logistic cost on {m}x{n}, `GradObj` {GradObj}"
    ours, solution = in_python(
        lambda: fminunc(lambda t: costFunctionReg(t, X, y, 1), start, {"GradObj": GradObj})
    )
    theirs, output = in_octave(
        "[~, ~, ~, output, ~, ~] = fminunc(@(t) costFunctionReg(t, X, y, 1), start, options);"
        "result = output.iterations",
        {"X": X, "y": y, "start": start},
        setup=f"options = optimset('GradObj', '{GradObj}')",
    )
    note = f"{solution.output['iterations']} and {output.item():.0f} iterations"
    yield Row(work, ours, "Octave's", theirs, target=1, note=note)
    if GradObj == "on" and n < 1000:  # SciPy's update takes O(n^3).
        scipy, result = in_python(
            lambda: minimize(costFunctionReg, start, (X, y, 1), jac=True, method="BFGS")
        )
        yield Row(work, ours, "SciPy BFGS", scipy, note=f"another method: {result.nit} iterations")
