"""Inputs for anything that takes the sigmoid of scores.

Between the two limits below, 1 - h is losing its digits: right formulas disagree there, and no
nudge shows it. So scores stay under the first limit, or go past the second on purpose.
"""

from collections.abc import Callable

import numpy as np

from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.inputs.spec import Adjust, Spec
from pyoctave_ml.harness.suites.course import Waived, with_ones
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value

UNSATURATED, SATURATED = 12, 40
TRAINING_ROLES = (Role.MATRIX, Role.LABEL_VECTOR, Role.COUNT, Role.SCALAR)


Scores = Callable[[list[Value]], Array]


def unsaturated(place: int, scores: Scores) -> Adjust:
    """Halve the weights at `place`, which keeps ties exact, until all scores are moderate."""

    def adjust(values: list[Value], rng: Rng) -> list[Value]:
        while np.abs(scores(values)).max() > UNSATURATED:
            values[place] = values[place] / 2
        return values

    return adjust


def saturated(place: int, scores: Scores) -> Adjust:
    """Scale the weights at `place` until each score that is not zero rounds h to 0 or 1."""

    def adjust(values: list[Value], rng: Rng) -> list[Value]:
        sizes = np.abs(scores(values))
        least = sizes[sizes > 1e-9].min(initial=SATURATED)
        values[place] = values[place] * 2 ** np.ceil(np.log2(SATURATED / least))
        return values

    return adjust


def lost_digits(scores: Array) -> Waived | None:
    """Waive a cost whose scores lie where right formulas disagree."""
    in_band = (np.abs(scores) > UNSATURATED) & (scores < SATURATED)
    return Waived.LOST_DIGITS if in_band.any() and scores.max() < SATURATED else None


def _waive_label(scores: Array) -> Waived | None:
    """Waive a label where a row's best scores differ, but their sigmoids hardly do."""
    if np.isnan(scores).any():
        return Waived.NAN_SCORE
    best = scores.max(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        gaps = 1 / (1 + np.exp(-best)) - 1 / (1 + np.exp(-scores))
    return Waived.TIED_SCORES if ((gaps < 1e-13) & (scores != best)).any() else None


def layer(weights: Array, inputs: Array) -> Array:
    """The scores of units whose first weight is a bias."""
    return np.asarray(inputs @ weights[:, 1:].T + weights[:, 0])


def output_scores(Theta1: Array, Theta2: Array, X: Array) -> Array:
    return layer(Theta2, 0.5 + np.tanh(layer(Theta1, X) / 2) / 2)


def _cost_scores(values: list[Value]) -> Array:
    return np.asarray(with_ones(values[1]) @ values[0])


def cost_specs(rest: str) -> list[Spec]:
    """Specs for `(theta, X, y, ...)`."""
    text = "theta: n x 1, X: m x n with ones, y: m x 1 in {0,1}" + rest
    moderate = unsaturated(0, _cost_scores)
    return [
        *[spec(text, adjust=moderate)] * 12,
        spec(text.replace(" with ones", ""), adjust=moderate, edge="no column of ones"),
        spec(text, adjust=saturated(0, _cost_scores), edge="saturation"),
    ]


def waive_cost(arguments: Arguments) -> Waived | None:
    theta, X = arguments[:2]
    return lost_digits(X @ theta) if (X[:, 0] == 1).all() else Waived.NO_ONES


def _examples(apart: float, scales: Callable[[Rng, int], Array], absent: bool = False) -> Adjust:
    """Draw examples about a centre for each class, and scale their features."""

    def adjust(values: list[Value], rng: Rng) -> list[Value]:
        (m, n), classes = values[0].shape, int(values[2].item())
        y = rng.arrays.permutation(m) % (classes - absent)
        y += absent & (y >= rng.between(0, classes - 1))
        X = rng.arrays.normal(size=(m, n)) + rng.arrays.normal(0, apart, (classes, n))[y]
        return [X * scales(rng, n), y[:, None] + 1.0, *values[2:]]

    return adjust


def _rounded(adjust: Adjust) -> Adjust:
    """In numbers that a student can read."""
    return lambda values, rng: [value.round(2) + 0.0 for value in adjust(values, rng)]


def _alike(rng: Rng, count: int) -> Array:
    return np.asarray(2 ** rng.arrays.uniform(-1, 0.5, count))


def _unequal(rng: Rng, count: int) -> Array:
    return np.asarray(2 ** rng.arrays.uniform(-1, 3, count))


def _graded(rng: Rng, count: int) -> Array:
    """With many such features, fmincg neither converges nor amplifies rounding much, so the
    weights show whether it ran for 49 iterations or 50."""
    return np.asarray(2 * np.sin(np.linspace(0.01, np.pi / 2, count)))


def training_specs(features: str, *, any_optimiser: bool = False) -> list[Spec]:
    """Specs for `(X, y, classes, lambda)`, given the shape of X.

    Where any optimiser will do, only a problem that converges late shows one that stops too soon.
    """

    def family(rest: str, adjust: Adjust, edge: str = "") -> Spec:
        text = f"X: {features}, y: m x 1 in 1..k, k: count, m in 16..40, k in 2..3, lambda: {rest}"
        adjust = _rounded(adjust) if any_optimiser else adjust
        return spec(text, adjust=adjust, edge=edge, roles=TRAINING_ROLES)

    near = _examples(0.7, _alike)
    many = "m in 150..180, n in 50..60, k = 3"
    of_the_course = [
        family(f"in [2, 3], {many}", _examples(0, _graded)),
        family("in [1, 8], n in 2..3, k = 10, m in 30..40", near),
    ]
    return [
        family("in [1, 8], n in 2..8", near),
        family("in [0.05, 0.5], n in 2..8", _examples(0.7, _unequal)),
        family(f"in [0.02, 0.1], {many}", _examples(0, _graded)),
        *(of_the_course if any_optimiser else []),
        family("in [1, 8], n in 2..3, k = 11, m in 33..44", near, "more than 10 labels"),
        family("in [1, 8], k = 3", _examples(0.7, _alike, absent=True), "an absent label"),
        family("= 0, n = 1, m in 40..50", _examples(0, _alike), "one feature and no penalty"),
    ]


def _with_twin_classes(weights: Array, rng: Rng) -> Array:
    """Where values are exact, make two classes equal, so that the first of equals must win."""
    if rng.value_edge and not (weights * 8 % 1).any() and rng.random() < 0.5:
        weights[rng.between(0, len(weights) - 1)] = weights[0]
    return weights


def prediction(text: str, place: int, scores: Scores) -> Contract:
    """The contract of a `predictOneVsAll` whose weights are at `place`."""

    def moderate(values: list[Value], rng: Rng) -> list[Value]:
        values[place] = _with_twin_classes(values[place], rng)
        return unsaturated(place, scores)(values, rng)

    def spoilt(values: list[Value], rng: Rng) -> list[Value]:
        values = moderate(values, rng)
        values[place][rng.between(0, len(values[place]) - 1)] = np.nan
        return values

    return Contract(
        "predictOneVsAll",
        [
            *[spec(text, adjust=moderate)] * 11,
            spec(f"{text}, k = 10, m in 10..20", adjust=moderate),
            spec(f"{text}, k in 11..14", adjust=moderate),
            spec(text, adjust=saturated(place, scores), edge="saturation"),
        ],
        waived_specs=[spec(f"{text}, k in 2..8", adjust=spoilt, edge="weights of NaN")],
        waiver=lambda arguments: _waive_label(scores(list(arguments))),
        labels=("p",),
    )
