"""fmincg: the conjugate-gradient optimiser, answered by the user's function."""

from collections.abc import Callable, Mapping
from contextvars import copy_context
from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_array, as_scalar, as_vector, mismatch
from pyoctave_ml.compat.options import as_options
from pyoctave_ml.optimize.conjugate_gradients import Descent, as_length

_ABSENT: Any = object()


class Minimum(NamedTuple):
    """The outputs of `fmincg`."""

    X: Array
    fX: Array
    i: int


def fmincg(
    f: Callable[..., Any],
    X: Any,
    options: Mapping[str, Any] | None = None,
    P1: Any = _ABSENT,
    P2: Any = _ABSENT,
    P3: Any = _ABSENT,
    P4: Any = _ABSENT,
    P5: Any = _ABSENT,
) -> Minimum:
    """Minimise `f(X, P1, ...)`, which returns a value and a gradient, starting from the vector `X`.

    The option `MaxIter` (default 100) is a length or a pair [length, red]. A positive length
    limits the line searches and a negative one the evaluations, and `red` is the fall in value
    that the first step aims at. `Display="iter"` prints progress.

    Returns the point reached, in the shape of `X`; the column of values after each successful
    line search (0 x 0 if none); and how much of the length was used.

    >>> x, fX, i = fmincg(lambda x, c: ((x - c) @ (x - c), 2 * (x - c)), [0, 0], {}, [1, -2])
    >>> x.round(6)
    array([ 1., -2.])
    """
    if not callable(f):
        raise ValueError(f"fmincg: f must be a function, not {type(f).__name__}")
    settings = as_options("fmincg", options)
    length, reduction = as_length("fmincg", settings.get("MaxIter", 100))
    verbose = shows_progress(settings)
    start = as_array("fmincg", "X", X)
    x = as_vector("fmincg", "X", start).copy()
    evaluate = _objective(f, start, [P for P in (P1, P2, P3, P4, P5) if P is not _ABSENT])

    with np.errstate(all="ignore"):
        value, gradient = evaluate(x)
        descent = Descent(value, gradient.copy(), length, reduction)
        while descent.running:
            tried, direction, search = x, descent.direction, descent.search()
            move = next(search)
            while move is not None:
                tried = tried + move * direction
                value, gradient = evaluate(tried)
                move = search.send((value, float(gradient.dot(direction))))
            descent.turn(gradient.copy())  # `f` may fill the same array again.
            if not descent.failed:
                x = tried
                if verbose:
                    print_progress(descent.count, [value])

    fX = np.array(descent.history).reshape(-1, 1) if descent.history else np.empty((0, 0))
    return Minimum(x.reshape(start.shape) if start.ndim else x[0], fX, descent.count)


def shows_progress(settings: Mapping[str, Any]) -> bool:
    """Whether the options ask for a line after each iteration."""
    return str(settings.get("Display")).lower() == "iter"


def print_progress(iteration: int, costs: list[float]) -> None:
    """Print fmincg's progress line."""
    print(f"Iteration {iteration:4d} | Cost:", *(f"{cost:.6e}" for cost in costs), flush=True)


def _objective(
    f: Callable[..., Any], start: Array, parameters: list[Any]
) -> Callable[[Array], tuple[float, Array]]:
    """Wrap `f` to work on 1-D points. It gets its own copy of each, in the shape of `start`."""
    shape = start.shape
    # NumPy keeps its error state in the context, so `f` still warns as the caller set it to.
    as_the_caller = copy_context().run

    def evaluate(x: Array) -> tuple[float, Array]:
        point = x.copy() if len(shape) == 1 else x.reshape(shape).copy()[()]
        answer = as_the_caller(f, point, *parameters)
        if not isinstance(answer, (tuple, list)) or len(answer) < 2:
            raise ValueError("fmincg: f must return two outputs, the value and the gradient")
        gradient = as_vector("fmincg", "the gradient from f", answer[1])
        if gradient.size != x.size:
            raise mismatch("fmincg", "X", x, "the gradient from f", gradient)
        return as_scalar("fmincg", "the value from f", answer[0]), gradient

    return evaluate
