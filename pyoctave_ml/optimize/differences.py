"""Gradients by finite differences. Each call of `value` gets an array of its own.

They divide by each step as it was rounded, not as it was asked for, as fminunc does in Octave.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_scalar


def first_output(function: str, name: str, answer: Any) -> float:
    """The value from an objective, which may also return a gradient that nobody asked for."""
    several = isinstance(answer, (tuple, list)) and len(answer) > 1
    return as_scalar(function, f"the value from {name}", answer[0] if several else answer)


def forward_differences(value: Callable[[Array], float], x: Array, f: float, steps: Array) -> Array:
    """The gradient at `x`, where the value is `f`, from one more value for each element."""
    ahead = x + steps
    values: Array = np.array([value(point) for point in _with_each(x, ahead)])
    return (values - f) / (ahead - x)


def central_differences(value: Callable[[Array], float], x: Array, steps: Array) -> Array:
    """The gradient at `x`, from two values for each element."""
    return central_changes(value, x, steps) / ((x + steps) - (x - steps))


def central_changes(value: Callable[[Array], float], x: Array, steps: "Array | float") -> Array:
    """The change in value from `x - steps` to `x + steps`, for each element on its own."""
    pairs = zip(_with_each(x, x + steps), _with_each(x, x - steps), strict=True)
    return np.array([value(ahead) - value(behind) for ahead, behind in pairs])


def _with_each(x: Array, replacements: Array) -> Iterator[Array]:
    for index, replacement in enumerate(replacements.tolist()):
        point = x.copy()
        point[index] = replacement
        yield point
