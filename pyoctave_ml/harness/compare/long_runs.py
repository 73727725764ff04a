"""Long runs of an optimiser, which amplify rounding: within the reference's own measured noise."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.compare.agreement import (
    Agreement,
    Comparison,
    Mismatch,
    Noise,
    Tolerance,
)
from pyoctave_ml.harness.compare.alignment import Unlike, line_up, stacked
from pyoctave_ml.harness.compare.nudging import coarse, nudge
from pyoctave_ml.harness.compare.rounding import EPS, NOISE_BOUND
from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.runtime.literals import number
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value, is_numeric

RERUNS = 5
HORIZON = 1e-6  # Beyond this much noise, runs take different branches.
# A cost that is right to the last bit fixes only about half the digits of the point.
POINT_FLOOR = 1e-5
# Below this, log(1 - h) is losing digits that no nudge reveals.
SMALL_COST = 1e-3
# How near a minimum SciPy's optimisers stop by default: in the cost, and in the point.
STOPPING_COST, STOPPING_POINT = 2e-6, 3e-3

ANOTHER_OPTIMISER = "it finds the same minimum, but not as the reference's optimiser does"


class LongRun(Agreement):
    always_measures = True
    separable = False

    def describe(self, largest_error: float) -> str:
        return "long run, within noise"

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        return _nudged(arguments, rng, RERUNS)

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        comparison = Comparison()
        if not noise or not np.isfinite(expected[0]).all():
            comparison.discard = Discard.NOT_FINITE
            return comparison
        try:
            point = line_up(expected[0], got[0], comparison.mentions)
        except Unlike as unlike:
            return Comparison([unlike.in_output(0)])
        self.compare(arguments, expected, (point, *got[1:]), noise, Bounds(comparison, tolerance))
        return comparison

    @abstractmethod
    def compare(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise,
        bounds: "Bounds",
    ) -> None: ...


@dataclass
class Bounds:
    """Holds figures to their bounds, and keeps the first that fails in each output."""

    comparison: Comparison
    tolerance: Tolerance

    def waive_near_minimum(self) -> None:
        """Put a mismatch down to another optimiser, unless the user has set the bounds."""
        tolerance = self.tolerance
        if (
            self.comparison.mismatches
            and tolerance.waives
            and not (tolerance.exact or tolerance.replaced)
        ):
            self.comparison.mismatches = []
            self.comparison.mentions.add(ANOTHER_OPTIMISER)

    def hold(
        self, want: float, have: float, scale: float, allowed: float, output: int, where: str
    ) -> None:
        error = abs(want - have) / scale
        if self.tolerance.replaced:
            allowed = (self.tolerance.rtol or 0) + (self.tolerance.atol or 0) / scale
        self.comparison.error = max(self.comparison.error, error if np.isfinite(error) else 1.0)
        if not error <= allowed and all(m.output != output for m in self.comparison.mismatches):
            text = f"off by {error:.1e} where the reference's noise allows {allowed:.1e}"
            wrong = Mismatch(Fault.VALUE, text, output, where, number(want), number(have))
            self.comparison.mismatches.append(wrong)

    def hold_cost(self, want: float, have: float, noise: float, output: int, where: str) -> None:
        """Past the horizon a thousand times the noise would allow anything."""
        allowed = max(min(NOISE_BOUND * noise, 0.1), 20 * noise, 1e-10)
        self.hold(want, have, max(abs(want), SMALL_COST), allowed, output, where)

    def hold_point(self, want: Array, have: Array, noise: float, row: str = "") -> None:
        if noise < HORIZON:
            worst = int(np.nan_to_num(np.abs(want - have), nan=np.inf).argmax())
            allowed = max(NOISE_BOUND * noise, POINT_FLOOR)
            self.hold(want[worst], have[worst], size_of(want), allowed, 0, f"({row}{worst + 1})")


def _nudged(arguments: Arguments, rng: np.random.Generator, count: int) -> list[Arguments]:
    return [nudge(arguments, seed, 1) for seed in rng.integers(2**32, size=count).tolist()]


def of_like_shape(want: Value, reruns: list[Arguments | None], output: int) -> list[Array]:
    return [run[output] for run in reruns if run and np.shape(run[output]) == np.shape(want)]


def size_of(point: Array) -> float:
    return max(float(np.abs(point).max()), 0.1)


def spread(want: Array, reruns: list[Array], scale: Array | float) -> Array:
    gaps = np.nan_to_num(np.abs(np.array(reruns) - want) / scale, nan=np.inf)
    return coarse(np.maximum(gaps.max(axis=0), EPS))


def costs_of(value: Value) -> Array:
    """A history of costs as a vector, whether it came as an array or as a list."""
    value = stacked(value)
    return np.asarray(value.real.ravel() if is_numeric(value) else [], float)


@dataclass(frozen=True)
class History(LongRun):
    """For `[X, fX, i]`: each cost up to the horizon, then the last cost, and the point if the
    reference's own is steady."""

    kind = "history"
    reach_unit = "iterations"

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        costs = costs_of(expected[1])
        runs = [run for run in reruns if run and costs_of(run[1]).size]
        if not (runs and costs.size and np.isfinite(costs).all()):
            return ()
        histories = [costs_of(run[1]) for run in runs]
        scale = np.maximum(np.abs(costs), SMALL_COST)
        by_iteration = spread(costs, [_continued(h, costs.size) for h in histories], scale)
        last = spread(costs[-1:], [history[-1:] for history in histories], scale[-1])
        point = spread(expected[0], [run[0] for run in runs], size_of(expected[0])).max(
            keepdims=True
        )
        return np.maximum.accumulate(by_iteration), last, point.ravel()

    def compare(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise,
        bounds: Bounds,
    ) -> None:
        by_iteration, last, point = noise
        want, have = costs_of(expected[1]), costs_of(got[1])
        if not have.size:
            bounds.comparison.mismatches.append(Mismatch(Fault.SHAPE, "holds no costs", 1))
            return
        bounds.comparison.reach = int((by_iteration < HORIZON).sum())
        for k, cost in enumerate(_continued(have, bounds.comparison.reach)):
            allowed = NOISE_BOUND * by_iteration[k]
            bounds.hold(want[k], cost, max(abs(want[k]), SMALL_COST), allowed, 1, f"({k + 1})")
        bounds.hold_cost(want[-1], have[-1], max(last.item(), by_iteration[-1]), 1, "(end)")
        bounds.hold_point(expected[0].ravel(), got[0].ravel(), point.item())


def _continued(history: Array, length: int) -> Array:
    """A run that stopped early stays at its last cost."""
    return history[np.minimum(np.arange(length), history.size - 1)]


@dataclass(frozen=True)
class Converged(Agreement):
    """For the results of training that converges. Where the reference is steady they must be
    close, and one that is only as close as another optimiser would stop agrees with a mention.

    An element counts as at least `floor` times the largest of all the outputs.
    """

    kind = "converged"
    needs_a_solver = True

    floor: float = 1.0

    def describe(self, largest_error: float) -> str:
        return "trained to the minimum"

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        return _nudged(arguments, rng, 3)

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        return tuple(
            spread(want, [want, *of_like_shape(want, reruns, k)], self._scale(want, expected))
            for k, want in enumerate(expected)
        )

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        if not all(is_numeric(want) and np.isfinite(want).all() for want in expected):
            return Comparison(discard=Discard.NOT_FINITE)
        bounds, is_near = Bounds(Comparison(), tolerance), True
        for k, want in enumerate(expected):
            try:
                have = line_up(want, got[k], bounds.comparison.mentions).ravel()
            except Unlike as unlike:
                bounds.comparison.mismatches.append(unlike.in_output(k))
                is_near = False
                continue
            scale, want = self._scale(want, expected).ravel(), want.ravel()
            unsteady = NOISE_BOUND * noise[k].ravel() if noise else np.zeros(want.size)
            if (unsteady > 1).any():
                bounds.comparison.discard = Discard.ILL_CONDITIONED
            for place, allowed in enumerate(np.maximum(unsteady, POINT_FLOOR)):
                bounds.hold(want[place], have[place], scale[place], allowed, k, f"({place + 1})")
            is_near &= (np.abs(want - have) <= np.maximum(unsteady, STOPPING_POINT) * scale).all()
        if is_near:
            bounds.waive_near_minimum()
        return bounds.comparison

    def _scale(self, want: Array, expected: Arguments) -> Array:
        largest = max(np.abs(output).max(initial=0) for output in expected)
        return np.asarray(np.maximum(np.abs(want), self.floor * largest or 1))
