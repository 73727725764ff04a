"""Long runs of an optimiser, which amplify rounding: within the reference's own measured noise."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.agreement.base import (
    ILL_CONDITIONED,
    NOT_FINITE,
    Agreement,
    Finding,
    Mismatch,
    Noise,
    Tolerance,
)
from pyoctave_ml.harness.agreement.nudging import coarse, nudge
from pyoctave_ml.harness.agreement.pairing import Unlike, line_up, stacked
from pyoctave_ml.harness.agreement.rounding import EPS, NOISE_BOUND
from pyoctave_ml.harness.literals import number
from pyoctave_ml.worker.values import Arguments, Array, Value, is_numeric

RERUNS = 5
HORIZON = 1e-6  # Beyond this much noise, runs take different branches.
# A cost that is right to the last bit fixes only about half the digits of the point.
POINT_FLOOR = 1e-5
# Below this, log(1 - h) is losing digits that no nudge reveals.
SMALL_COST = 1e-3
# How near a minimum SciPy's optimisers stop by default: in the cost, and in the point.
STOPPING_COST, STOPPING_POINT = 2e-6, 3e-3

ANOTHER_OPTIMISER = "it finds the same minimum, but not as the reference's run of fmincg does"


class _LongRun(Agreement):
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
    ) -> Finding:
        finding = Finding()
        if not noise or not np.isfinite(expected[0]).all():
            finding.moot = NOT_FINITE
            return finding
        try:
            point = line_up(expected[0], got[0], finding.notes)
        except Unlike as unlike:
            return Finding([unlike.in_output(0)])
        self.compare(arguments, expected, (point, *got[1:]), noise, _Bounds(finding, tolerance))
        return finding

    @abstractmethod
    def compare(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise,
        bounds: "_Bounds",
    ) -> None: ...


@dataclass
class _Bounds:
    """Holds figures to their bounds, and keeps the first that fails in each output."""

    finding: Finding
    tolerance: Tolerance

    def pardon(self) -> None:
        """Put a mismatch down to another optimiser, unless the user has set the bounds."""
        tolerance = self.tolerance
        if (
            self.finding.mismatches
            and tolerance.waives
            and not (tolerance.exact or tolerance.replaced)
        ):
            self.finding.mismatches = []
            self.finding.notes.add(ANOTHER_OPTIMISER)

    def hold(
        self, want: float, have: float, scale: float, allowed: float, output: int, where: str
    ) -> None:
        error = abs(want - have) / scale
        if self.tolerance.replaced:
            allowed = (self.tolerance.rtol or 0) + (self.tolerance.atol or 0) / scale
        self.finding.error = max(self.finding.error, error if np.isfinite(error) else 1.0)
        if not error <= allowed and all(m.output != output for m in self.finding.mismatches):
            text = f"off by {error:.1e} where the reference's noise allows {allowed:.1e}"
            wrong = Mismatch("value", text, output, where, number(want), number(have))
            self.finding.mismatches.append(wrong)

    def hold_cost(self, want: float, have: float, noise: float, output: int, where: str) -> None:
        """Past the horizon a thousand times the noise would allow anything."""
        allowed = max(min(NOISE_BOUND * noise, 0.1), 20 * noise, 1e-10)
        self.hold(want, have, max(abs(want), SMALL_COST), allowed, output, where)

    def hold_point(self, want: Array, have: Array, noise: float, row: str = "") -> None:
        if noise < HORIZON:
            worst = int(np.nan_to_num(np.abs(want - have), nan=np.inf).argmax())
            allowed = max(NOISE_BOUND * noise, POINT_FLOOR)
            self.hold(want[worst], have[worst], _size(want), allowed, 0, f"({row}{worst + 1})")


def _nudged(arguments: Arguments, rng: np.random.Generator, count: int) -> list[Arguments]:
    return [nudge(arguments, seed, 1) for seed in rng.integers(2**32, size=count).tolist()]


def _alike(want: Value, reruns: list[Arguments | None], output: int) -> list[Array]:
    return [run[output] for run in reruns if run and np.shape(run[output]) == np.shape(want)]


def _size(point: Array) -> float:
    return max(float(np.abs(point).max()), 0.1)


def _spread(want: Array, reruns: list[Array], scale: Array | float) -> Array:
    gaps = np.nan_to_num(np.abs(np.array(reruns) - want) / scale, nan=np.inf)
    return coarse(np.maximum(gaps.max(axis=0), EPS))


def costs_of(value: Value) -> Array:
    """A history of costs as a vector, whether it came as an array or as a list."""
    value = stacked(value)
    return np.asarray(value.real.ravel() if is_numeric(value) else [], float)


@dataclass(frozen=True)
class History(_LongRun):
    """For `[X, fX, i]`: each cost up to the horizon, then the last cost, and the point if the
    reference's own is steady."""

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
        by_iteration = _spread(costs, [_continued(h, costs.size) for h in histories], scale)
        last = _spread(costs[-1:], [history[-1:] for history in histories], scale[-1])
        point = _spread(expected[0], [run[0] for run in runs], _size(expected[0])).max(
            keepdims=True
        )
        return np.maximum.accumulate(by_iteration), last, point.ravel()

    def compare(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise,
        bounds: _Bounds,
    ) -> None:
        by_iteration, last, point = noise
        want, have = costs_of(expected[1]), costs_of(got[1])
        if not have.size:
            bounds.finding.mismatches.append(Mismatch("shape", "holds no costs", 1))
            return
        bounds.finding.reach = int((by_iteration < HORIZON).sum())
        for k, cost in enumerate(_continued(have, bounds.finding.reach)):
            allowed = NOISE_BOUND * by_iteration[k]
            bounds.hold(want[k], cost, max(abs(want[k]), SMALL_COST), allowed, 1, f"({k + 1})")
        bounds.hold_cost(want[-1], have[-1], max(last.item(), by_iteration[-1]), 1, "(end)")
        bounds.hold_point(expected[0].ravel(), got[0].ravel(), point.item())


def _continued(history: Array, length: int) -> Array:
    """A run that stopped early stays at its last cost."""
    return history[np.minimum(np.arange(length), history.size - 1)]


@dataclass(frozen=True)
class Classifier(_LongRun):
    """For `oneVsAll`, which gives no history: each class's cost, the predictions, and the weights
    where the reference's own are steady.

    With `any_optimiser`, weights that come about as near the minimum agree too, with a mention.
    """

    any_optimiser: bool = False

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        (weights,) = expected
        runs = _alike(weights, reruns, 0)
        if not (runs and self._fits(arguments, weights)):
            return ()
        costs, labels = self._assess(arguments, weights)
        others = [self._assess(arguments, run) for run in runs]
        sizes = np.array([[_size(row)] for row in weights])
        return (
            _spread(costs, [cost for cost, _ in others], np.maximum(costs, SMALL_COST)),
            _spread(weights, runs, sizes).max(axis=1),
            np.array([max((other != labels).sum() for _, other in others)], float),
        )

    def compare(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise,
        bounds: _Bounds,
    ) -> None:
        cost_noise, weight_noise, changed = noise
        costs, labels = self._assess(arguments, expected[0])
        own_costs, own_labels = self._assess(arguments, got[0])
        for k, cost in enumerate(costs):
            where = f"({k + 1},:), by its cost"
            if cost > SMALL_COST:
                bounds.hold_point(expected[0][k], got[0][k], weight_noise[k], f"{k + 1},")
                bounds.hold_cost(cost, own_costs[k], cost_noise[k], 0, where)
            else:  # An absent class has no minimum: any cost this small will do.
                bounds.hold(cost, own_costs[k], 1, SMALL_COST, 0, where)
        differing = int((labels != own_labels).sum())
        allowed = int(3 * changed.item() + max(2, 0.02 * labels.size))
        if differing > allowed and (costs > SMALL_COST).all() and not bounds.tolerance.replaced:
            text = f"{differing} predictions differ, where the reference's noise allows {allowed}"
            bounds.finding.mismatches = bounds.finding.mismatches or [Mismatch("value", text, 0)]
        if self.any_optimiser and bounds.finding.mismatches:
            left = NOISE_BOUND * self._left_to_gain(arguments, expected[0])
            allowed_costs = costs + np.maximum(left, STOPPING_COST)
            if (own_costs <= np.maximum(allowed_costs, SMALL_COST)).all():
                bounds.pardon()

    @staticmethod
    def _fits(arguments: Arguments, weights: Value) -> bool:
        X, _, classes, _ = arguments
        shapes = [(classes.item(), X.shape[1] + extra) for extra in (0, 1)]
        return is_numeric(weights) and weights.shape in shapes

    @staticmethod
    def _problem(arguments: Arguments, weights: Array) -> tuple[Array, Array, Array]:
        """X with its column of ones, each class's answers as 0 or 1, and each weight's penalty."""
        X, y, _, lambda_ = arguments
        if weights.shape[1] > X.shape[1]:
            X = np.hstack([np.ones((len(X), 1)), X])
        penalties = lambda_.item() * (np.arange(X.shape[1]) > 0)
        return X, y == np.arange(1, len(weights) + 1), penalties

    def _assess(self, arguments: Arguments, weights: Array) -> tuple[Array, Array]:
        """The judge's own costs and predictions, apart from the port that it may be judging."""
        X, answers, penalties = self._problem(arguments, weights)
        scores = X @ weights.real.T
        losses = np.logaddexp(0, np.where(answers, -scores, scores)).sum(axis=0)
        return (losses + weights.real**2 @ penalties / 2) / len(X), scores.argmax(axis=1)

    def _left_to_gain(self, arguments: Arguments, weights: Array) -> Array:
        """How far one Newton step would lower each class's cost."""
        X, answers, penalties = self._problem(arguments, weights)
        h = 1 / (1 + np.exp(-weights @ X.T))
        gradients = (h - answers.T) @ X + weights * penalties
        hessians = (X.T * (h * (1 - h))[:, None]) @ X + np.diag(penalties)
        gains = np.einsum("ki,kij,kj->k", gradients, np.linalg.pinv(hessians), gradients)
        return np.asarray(gains / (2 * len(X)))


@dataclass(frozen=True)
class Converged(Agreement):
    """For the results of training that converges. Where the reference is steady they must be
    close, and one that is only as close as another optimiser would stop agrees with a mention.

    An element counts as at least `floor` times the largest of all the outputs.
    """

    floor: float = 1.0

    def describe(self, largest_error: float) -> str:
        return "trained to the minimum"

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        return _nudged(arguments, rng, 3)

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        return tuple(
            _spread(want, [want, *_alike(want, reruns, k)], self._scale(want, expected))
            for k, want in enumerate(expected)
        )

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Finding:
        if not all(is_numeric(want) and np.isfinite(want).all() for want in expected):
            return Finding(moot=NOT_FINITE)
        bounds, is_near = _Bounds(Finding(), tolerance), True
        for k, want in enumerate(expected):
            try:
                have = line_up(want, got[k], bounds.finding.notes).ravel()
            except Unlike as unlike:
                bounds.finding.mismatches.append(unlike.in_output(k))
                is_near = False
                continue
            scale, want = self._scale(want, expected).ravel(), want.ravel()
            unsteady = NOISE_BOUND * noise[k].ravel() if noise else np.zeros(want.size)
            if (unsteady > 1).any():
                bounds.finding.moot = ILL_CONDITIONED
            for place, allowed in enumerate(np.maximum(unsteady, POINT_FLOOR)):
                bounds.hold(want[place], have[place], scale[place], allowed, k, f"({place + 1})")
            is_near &= (np.abs(want - have) <= np.maximum(unsteady, STOPPING_POINT) * scale).all()
        if is_near:
            bounds.pardon()
        return bounds.finding

    def _scale(self, want: Array, expected: Arguments) -> Array:
        largest = max(np.abs(output).max(initial=0) for output in expected)
        return np.asarray(np.maximum(np.abs(want), self.floor * largest or 1))
