"""Octave's fminunc: its options, its way of calling the user's functions, and its outputs."""

import math
import sys
from collections.abc import Callable, Mapping
from contextvars import copy_context
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_array, as_scalar, mismatch
from pyoctave_ml.compat.options import as_options
from pyoctave_ml.optimize.differences import central_differences, first_output, forward_differences
from pyoctave_ml.optimize.trust_region import Settings, TrustRegion

NAME = "fminunc"
EPS = sys.float_info.epsilon
TOLERANCE = 1e-7  # What Octave uses, although its help and optimset("fminunc") say 1e-6.
MAX_UNKNOWNS = 20_000  # The Hessian takes three n x n matrices: 9.6 GB at this size.


class Solution(NamedTuple):
    """The outputs of `fminunc`."""

    x: Any
    fval: float
    info: int
    output: dict[str, int]
    grad: Any
    hess: Array


def fminunc(
    fcn: Callable[[Any], Any], x0: Any, options: Mapping[str, Any] | None = None
) -> Solution:
    """Minimise `fcn` from `x0` as Octave does: by damped BFGS in a dogleg trust region.

    `fcn` gets a point of `x0`'s shape. It returns the value, or with `GradObj` on, the value and
    the gradient. The options are those that `optimset("fminunc")` lists.

    `info` is 1, 2 or 3 if the gradient, the step or the decrease became small, 0 if `MaxIter` or
    `MaxFunEvals` ran out, -1 if `OutputFcn` asked to stop, and -3 if the trust region collapsed.

    >>> x, fval, info, *_ = fminunc(lambda x: (x[0] - 1) ** 2 + (x[1] + 2) ** 2, [0, 0])
    >>> x.round(6), info
    (array([ 1., -2.]), 1)
    """
    options = as_options(NAME, options)
    start = as_array(NAME, "x0", x0)
    n = start.size
    if n > MAX_UNKNOWNS:
        raise ValueError(
            f"{NAME}: x0 has {n} elements, and the limit is {MAX_UNKNOWNS} because the Hessian "
            "is dense; use fmincg"
        )
    typical = _typical(options, start)
    objective = _Objective(_user_function("fcn", fcn), start, typical, options)
    settings = Settings(
        max_iterations=as_scalar(NAME, "MaxIter", options.get("MaxIter", 400)),
        max_evaluations=as_scalar(NAME, "MaxFunEvals", options.get("MaxFunEvals", 100 * n)),
        tol_x=as_scalar(NAME, "TolX", options.get("TolX", TOLERANCE)),
        tol_fun=as_scalar(NAME, "TolFun", options.get("TolFun", TOLERANCE)),
        scale=None if _chosen(options, "AutoScaling") else 1 / typical,
        should_stop=_watcher(options["OutputFcn"], start) if "OutputFcn" in options else None,
    )
    with np.errstate(all="ignore"):
        run = TrustRegion(objective, start.flatten("F"), settings)
        info = run.run()
        hess = run.hessian.matrix()
    output = {
        "iterations": run.iterations,
        "successful": run.successful,
        "funcCount": run.evaluations,
    }
    grad = objective.shaped(run.gradient) if run.gradient.size else np.empty((0, 0))
    return Solution(objective.shaped(run.x), run.value, info, output, grad, hess)


class _Objective:
    """The user's function, on flat vectors."""

    def __init__(
        self, fcn: Callable[[Any], Any], start: Array, typical: Array, options: Mapping[str, Any]
    ) -> None:
        self._fcn, self._shape, self._typical = fcn, start.shape, typical
        self._gives_gradient = _chosen(options, "GradObj")
        self._checks_values = _chosen(options, "FunValCheck")
        self._central = _chosen(options, "FinDiffType", "forward", "central")
        self.gradient_cost = 1 if self._gives_gradient else start.size * (2 if self._central else 1)
        self._last: tuple[Array | None, Any] = None, None

    def shaped(self, x: Array) -> Any:
        """A copy in x0's shape, which the user may keep or write to."""
        return x.copy().reshape(self._shape, order="F")[()]

    def value(self, x: Array) -> float:
        answer = self._fcn(self.shaped(x))
        if self._gives_gradient:
            if not isinstance(answer, (tuple, list)) or len(answer) < 2:
                raise ValueError(
                    f"{NAME}: GradObj is on, so fcn must return the value and the gradient"
                )
            self._last = x, answer[1]
        value = first_output(NAME, "fcn", answer)
        if self._checks_values and not math.isfinite(value):
            raise ValueError(f"{NAME}: {'NaN' if math.isnan(value) else 'Inf'} value encountered")
        return value

    def gradient(self, x: Array, value: float) -> Array:
        if not self._gives_gradient:
            sizes = np.fmax(np.abs(x), self._typical)
            if self._central:
                return central_differences(self.value, x, EPS ** (1 / 3) * sizes)
            steps = math.sqrt(EPS) * np.where(x < 0, -sizes, sizes)
            return forward_differences(self.value, x, value, steps)
        # A Python function gives its gradient unasked, so an accepted step needs no second call.
        if self._last[0] is not x:
            self.value(x)
        gradient = as_array(NAME, "the gradient from fcn", self._last[1])
        if gradient.size != x.size:
            raise mismatch(NAME, "x0", x, "the gradient from fcn", gradient)
        return gradient.flatten("F")


def _watcher(output_fcn: Any, start: Array) -> Callable[[TrustRegion, str], bool]:
    output_fcn = _user_function("OutputFcn", output_fcn)
    column = (-1,) if start.ndim == 1 else (-1, 1)  # Octave passes columns, whatever x0's shape.

    def should_stop(run: TrustRegion, state: str) -> bool:
        values = {
            "iter": run.iterations,
            "funccount": run.evaluations,
            "fval": run.value,
            "searchdirection": run.step.reshape(column).copy(),
        }
        return bool(output_fcn(run.x.reshape(column).copy(), values, state))

    return should_stop


def _typical(options: Mapping[str, Any], start: Array) -> Array:
    typical = as_array(NAME, "TypicalX", options.get("TypicalX", 1.0)).ravel("F")
    if typical.size not in (1, start.size):
        raise mismatch(NAME, "x0", start, "TypicalX", typical)
    if not (np.isfinite(typical) & (typical != 0)).all():
        raise ValueError(f"{NAME}: TypicalX scales the variables, so it must be finite and not 0")
    return typical


def _chosen(options: Mapping[str, Any], name: str, default: str = "off", other: str = "on") -> bool:
    """Whether an option with two settings has the one that is not its default."""
    setting = options.get(name, default)
    if not isinstance(setting, str) or setting.lower() not in (default, other):
        raise ValueError(f"{NAME}: {name} must be '{default}' or '{other}', not {setting!r}")
    return setting.lower() == other


def _user_function(name: str, value: Any) -> Callable[..., Any]:
    if not callable(value):
        raise ValueError(f"{NAME}: {name} must be a function, not {type(value).__name__}")
    # NumPy keeps its error state in the context, so the user's code warns as the user set it to.
    return partial(copy_context().run, value)
