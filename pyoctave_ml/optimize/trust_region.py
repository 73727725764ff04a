"""fminunc's iteration: try dogleg steps within a radius that follows how well the model predicts.

The sense of each comparison is part of the algorithm, since one with NaN is false.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.compat.extrema import larger, smaller
from pyoctave_ml.optimize.line_search import divide
from pyoctave_ml.optimize.quasi_newton import Hessian, dogleg, norm

# The exit flags.
OUT_OF_BUDGET, SMALL_GRADIENT, SMALL_STEP, SMALL_DECREASE = 0, 1, 2, 3
STOPPED_BY_CALLER, SMALL_RADIUS = -1, -3

GROWTH = 1.4142  # Not sqrt(2): the difference shows in the fifth digit of a step.
ACCEPTABLE = 1e-4  # The share of its predicted decrease that a step must achieve.


class Objective(Protocol):
    gradient_cost: int  # What one gradient adds to the count of evaluations.

    def value(self, x: Array) -> float: ...

    def gradient(self, x: Array, value: float) -> Array: ...


@dataclass(frozen=True)
class Settings:
    max_iterations: float
    max_evaluations: float
    tol_x: float
    tol_fun: float
    scale: "Array | None"  # Of each variable. None takes it from the Hessian at each iteration.
    should_stop: Callable[["TrustRegion", str], bool] | None


class TrustRegion:
    """One minimisation. After `run`, the attributes are fminunc's outputs."""

    def __init__(self, objective: Objective, x: Array, settings: Settings) -> None:
        self.x = x
        self.value = objective.value(x)
        self.gradient: Array = np.empty(0)
        self.hessian = Hessian(x.size)
        self.step: Array = np.zeros(x.size)  # The last one tried.
        self.iterations, self.successful, self.evaluations = 1, 0, 0
        self._objective, self._settings = objective, settings
        self._scale = np.ones(x.size) if settings.scale is None else settings.scale
        self._radius = 0.1 * larger(self._length(x), 1.0)
        self._last_ratio = 0.0

    def run(self) -> int:
        """Minimise, and return the exit flag."""
        settings = self._settings
        if self._stopped("init"):
            return STOPPED_BY_CALLER
        while (
            self.iterations < settings.max_iterations
            and self.evaluations < settings.max_evaluations
        ):
            self._measure_gradient()
            self.evaluations += self._objective.gradient_cost
            if settings.scale is None:
                self._scale = np.fmax(0.1 * self._scale, self.hessian.root_diagonal())
            if norm(self.gradient) <= settings.tol_fun * self.x.size * self._length(self.x):
                return SMALL_GRADIENT
            flag = self._advance()
            if flag in (SMALL_STEP, SMALL_DECREASE, STOPPED_BY_CALLER):
                self._measure_gradient()  # For the outputs alone, so it is not counted.
            if flag is not None:
                return flag
        return OUT_OF_BUDGET

    def _measure_gradient(self) -> None:
        gradient = self._objective.gradient(self.x, self.value)
        if self.gradient.size:
            self.hessian.update(self.step, gradient - self.gradient)
        self.gradient = gradient

    def _advance(self) -> int | None:
        """Try steps until one is accepted. Return an exit flag, or None to go on."""
        settings = self._settings
        newton = self.hessian.newton_step(self.gradient)
        shrink = 0.5
        while (
            self.iterations <= settings.max_iterations
            and self.evaluations < settings.max_evaluations
        ):
            self.step = dogleg(self.hessian, self.gradient, newton, self._scale, self._radius)
            length = self._length(self.step)
            if self.iterations == 1:
                self._radius = smaller(self._radius, length)
            trial = self.x + self.step
            value = self._objective.value(trial)
            self.evaluations += 1
            decrease, ratio = self._judge(value)

            if ratio < smaller(larger(0.1, 0.8 * self._last_ratio), 0.9):
                self._radius *= shrink
                shrink **= GROWTH
                if self._radius <= 10 * sys.float_info.epsilon * self._length(self.x):
                    return SMALL_RADIUS
            else:
                self._last_ratio, shrink = ratio, 0.5
                if abs(1 - ratio) <= 0.1:
                    self._radius = GROWTH * length
                elif ratio >= 0.5:
                    self._radius = larger(self._radius, GROWTH * length)

            self.iterations += 1
            accepted = ratio >= ACCEPTABLE
            if accepted:
                self.x, self.value = trial, value
                self.successful += 1
            if self._stopped("iter"):
                return STOPPED_BY_CALLER
            if accepted:
                if length <= settings.tol_x * self._length(self.x):
                    return SMALL_STEP
                return SMALL_DECREASE if decrease < settings.tol_fun else None
        return OUT_OF_BUDGET

    def _judge(self, value: float) -> tuple[float, float]:
        """The relative decrease to `value`, and its ratio to the one that the model predicts."""
        f = self.value
        decrease = (f - value) / (abs(value) + abs(f)) if value < f else -1.0
        change = self.hessian.curvature(self.step) / 2 + float(self.gradient.dot(self.step))
        if change < 0:
            return decrease, divide(decrease, -change / (abs(f) + abs(f + change)))
        return decrease, 0.0

    def _length(self, v: Array) -> float:
        return norm(self._scale * v)

    def _stopped(self, state: str) -> bool:
        should_stop = self._settings.should_stop
        return should_stop is not None and should_stop(self, state)
