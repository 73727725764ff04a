"""When two runs of `oneVsAll` agree."""

from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.compare import Comparison, Mismatch, Noise
from pyoctave_ml.harness.compare.long_runs import (
    SMALL_COST,
    STOPPING_COST,
    Bounds,
    LongRun,
    of_like_shape,
    size_of,
    spread,
)
from pyoctave_ml.harness.compare.rounding import NOISE_BOUND
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value, is_numeric


@dataclass(frozen=True)
class Classifier(LongRun):
    """For `oneVsAll`, which gives no history: each class's cost, the predictions, and the weights
    where the reference's own are steady.

    With `any_optimiser`, weights that come about as near the minimum agree too, with a mention.
    """

    kind = "classifier"
    needs_a_solver = True

    any_optimiser: bool = False

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        (weights,) = expected
        runs = of_like_shape(weights, reruns, 0)
        if not (runs and self._fits(arguments, weights)):
            return ()
        costs, labels = self._assess(arguments, weights)
        others = [self._assess(arguments, run) for run in runs]
        sizes = np.array([[size_of(row)] for row in weights])
        return (
            spread(costs, [cost for cost, _ in others], np.maximum(costs, SMALL_COST)),
            spread(weights, runs, sizes).max(axis=1),
            np.array([max((other != labels).sum() for _, other in others)], float),
        )

    def compare(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise,
        bounds: Bounds,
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
            bounds.comparison.mismatches = bounds.comparison.mismatches or [
                Mismatch(Fault.VALUE, text, 0)
            ]
        if self.any_optimiser and bounds.comparison.mismatches:
            left = NOISE_BOUND * self._left_to_gain(arguments, expected[0])
            allowed_costs = costs + np.maximum(left, STOPPING_COST)
            is_near = own_costs <= np.maximum(allowed_costs, SMALL_COST)
            if is_near.all():
                bounds.waive_near_minimum()
            elif is_near.any():  # The other rows may differ only by their optimiser.
                k = int(is_near.argmin())
                own = Bounds(Comparison(), bounds.tolerance)
                own.hold_cost(costs[k], own_costs[k], cost_noise[k], 0, f"({k + 1},:), by its cost")
                bounds.comparison.mismatches = (
                    own.comparison.mismatches or bounds.comparison.mismatches
                )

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
