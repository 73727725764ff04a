"""Polak-Ribiere conjugate gradients, after Carl Edward Rasmussen.

The optimiser never calls an objective and does not hold the point. It asks a driver:

    descent = Descent(value, gradient, length, reduction)
    while descent.running:
        search = descent.search()
        move = next(search)
        while move is not None:
            move = search.send(value and slope after going `move` further along descent.direction)
        if descent.failed: go back to where the search began
        descent.turn(gradient at the last point tried)

`fmincg` answers from the user's function, and `oneVsAll` for all its classes together. A driver
silences NumPy's floating-point warnings, since NaN and Inf are ordinary answers here.
"""

import sys
from collections.abc import Generator
from typing import Any

from pyoctave_ml.compat.arguments import Array, as_vector
from pyoctave_ml.compat.extrema import smaller
from pyoctave_ml.optimize.line_search import divide, line_search

MAX_MOVES = 20.0  # In one line search, after its first step.
MAX_STEP_RATIO = 100.0  # Between the first step of a search and the whole of the one before.
REALMIN = sys.float_info.min

Search = Generator[float | None, tuple[float, float], None]


def as_length(function: str, max_iter: Any) -> tuple[float, float]:
    """Read the option MaxIter, a length or a pair [length, reduction]."""
    match as_vector(function, "MaxIter", max_iter).tolist():
        case [length]:
            return length, 1.0
        case [length, reduction]:
            return length, reduction
    raise ValueError(f"{function}: MaxIter must be a number or a pair [length, red]")


class Descent:
    """One minimisation, from a point with this value and gradient.

    A positive `length` limits the line searches, and a negative one the evaluations. `reduction`
    is the fall in value that the first step aims at.
    """

    direction: Array
    _gradient: Array
    _square: float  # Of the gradient's length.
    _slope: float  # Along the direction, where the search starts.
    _step: float

    def __init__(self, value: float, gradient: Array, length: float, reduction: float) -> None:
        self.history: list[float] = []  # The value after each successful search.
        self.count = int(length < 0)  # How much of `length` is used.
        self.failed = False  # Whether the last search failed.
        self.running = self.count < abs(length)
        self.value = value
        self._length = length
        self._restart(gradient, reduction)

    def search(self) -> Search:
        """Yield moves along `direction`, each answered by a value and a slope, and then None."""
        self.count += 1
        counts_evaluations = self._length < 0
        allowed = abs(self._length)
        budget = smaller(MAX_MOVES, allowed - self.count) if counts_evaluations else MAX_MOVES
        succeeded, self._step, value, moves = yield from line_search(
            self.value, self._slope, self._step, budget
        )
        if counts_evaluations:
            self.count += moves
        if succeeded:
            self.value = value
            self.history.append(value)
        self.running = self.count < allowed and (succeeded or not self.failed)
        self.failed = not succeeded
        yield None

    def turn(self, gradient: Array) -> None:
        """Choose the next direction and first step. `gradient` is kept, so do not write to it."""
        if self.failed:
            # The gradient is that of the last point tried, not of the point returned to.
            self._restart(gradient, 1.0)
            return
        square = float(gradient.dot(gradient))
        beta = divide(square - float(self._gradient.dot(gradient)), self._square)
        direction = beta * self.direction - gradient
        slope = float(gradient.dot(direction))
        if slope > 0:
            direction, slope = -gradient, -square
        self._step *= smaller(MAX_STEP_RATIO, divide(self._slope, slope - REALMIN))
        self.direction, self._slope = direction, slope
        self._gradient, self._square = gradient, square

    def _restart(self, gradient: Array, reduction: float) -> None:
        self._gradient, self._square = gradient, float(gradient.dot(gradient))
        self.direction = -gradient
        self._slope = -self._square
        self._step = reduction / (1 - self._slope)
