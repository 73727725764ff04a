"""The functions that `Objective` values stand for; octave/m/pyoctave_objective.m is the twin."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..protocol.values import Array, Objective
from .handles import first_of

MAX_EVALUATIONS = 2000


class Scripted:
    """A one-dimensional objective whose answers were drawn, and which notes the points asked for.

    Row k of the script holds two ratios against the last finite answer: the change in value over
    the change that its gradient predicts, and the new gradient over the old. So a script can land
    on or beside each threshold of a line search, wherever the search has stepped. The first row
    holds the value and the gradient themselves, and extra parameters are added to that gradient.
    """

    def __init__(self, script: Array) -> None:
        self.script: list[list[float]] = script.tolist()
        self.asked: list[float] = []
        self.anchor = (0.0, 0.0, 0.0)

    def __call__(self, point: Any, *extra: Any) -> tuple[Any, Any]:
        count, x = len(self.asked), float(np.asarray(point).item())
        if count == MAX_EVALUATIONS:
            raise RuntimeError(f"the objective was evaluated {count} times")
        self.asked.append(x)
        if count == 0:
            value, gradient = self.script[0]
            for place, parameter in enumerate(extra, 1):
                gradient = gradient + place * float(parameter)
        else:
            gain, turn = self.script[1 + (count - 1) % (len(self.script) - 1)]
            x0, value0, gradient0 = self.anchor
            value, gradient = value0 + gain * ((x - x0) * gradient0), turn * gradient0
        if count == 0 or (math.isfinite(x + value + gradient) and gradient != 0):
            self.anchor = (x, value, gradient)
        return np.float64(value), np.full(np.shape(point), gradient)


def _softplus(A: Array, weights: Array, x: Array) -> tuple[Any, Array]:
    growth = np.exp(A @ x)
    value = np.log(1 + growth).sum() / len(A) + (weights * x * x).sum() / 2
    return value, A.T @ (1 - 1 / (1 + growth)) / len(A) + weights * x


def _quartic(A: Array, b: Array, x: Array) -> tuple[Any, Array]:
    r = A @ x - b
    return (r * r / 2 + r * r * r * r / 4).sum() + 1, A.T @ (r + r * r * r)


def build(objective: Objective) -> Callable[..., Any]:
    """Return the function. A kind that ends in " value" gives a number, not a pair."""
    if objective.kind == "scripted":
        return Scripted(*objective.parameters)
    formula = {"softplus": _softplus, "quartic": _quartic}[objective.kind.split()[0]]
    A, b = map(np.ascontiguousarray, objective.parameters)  # The layout decides a sum's order.

    def evaluate(x: Any) -> Any:
        value, gradient = formula(A, b, np.asarray(x).reshape(-1, 1))
        gradient = gradient.reshape(np.shape(x))
        return first_of(value, gradient) if objective.kind.endswith(" value") else (value, gradient)

    return evaluate
