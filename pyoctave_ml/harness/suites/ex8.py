"""Exercise 8: anomaly detection and collaborative filtering."""

from functools import partial

import numpy as np

from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.harness.suites.course import Waived, exercise
from pyoctave_ml.runtime.protocol.values import Arguments, Value

_STEPS = 1000
_DENSITIES = "yval: m x 1 in {0,1}, pval: m x 1 in [0, 1], m in 2..30"
_RATINGS = "Y: movies x users, R: movies x users {}"
_FILTER = (
    f"params: (movies+users)*f x 1, {_RATINGS}, users: count, movies: count, f: count, lambda: >= 0"
)
_FACTORS = "num_movies x num_features; num_users x num_features"


def _spread(values: list[Value], rng: Rng) -> list[Value]:
    """A covariance that is far from singular."""
    root = values[2]
    return [*values[:2], root @ root.T / 4 + np.eye(len(root)) / 2]


def _close_call(values: list[Value] | Arguments) -> Waived | None:
    """Why rounding, in the steps or in F1, could choose another threshold."""
    anomalous, p = values[0].ravel() == 1, values[1].ravel()
    step = np.ptp(p) / _STEPS
    if not step:
        return Waived.EQUAL_DENSITIES
    places = (p - p.min()) / step
    inner = places[(p > p.min()) & (p < p.max())]
    if np.frexp(step)[0] != 0.5 and (np.abs(inner - np.rint(inner)) < 1e-6).any():
        return Waived.NEAR_A_STEP
    # A density is first flagged at the step after it. Some ranges run one step past the end.
    first_steps = np.floor(places + 1e-6) + 1
    steps = np.unique(first_steps)
    flagged = first_steps <= steps[:, None]
    F1 = (flagged & anomalous).sum(axis=1) / (flagged.sum(axis=1) + anomalous.sum())
    best = steps[F1.max() == F1]
    if anomalous.any() and (best.size > 1 or best[0] >= _STEPS):
        return Waived.TIED_THRESHOLDS
    return None


def _rare_when_low(values: list[Value], rng: Rng) -> list[Value]:
    p = values[1]
    anomalous = (p + rng.arrays.normal(0, 0.2, p.shape) < 0.3) | (p == p.min())
    return [anomalous * 1.0, p * rng.pick((1, 1, 2**-10, 2**-60))]


def _in_short_numbers(values: list[Value], rng: Rng) -> list[Value]:
    return _rare_when_low([values[0], values[1].round(4)], rng)


def _on_the_steps(values: list[Value], rng: Rng) -> list[Value]:
    p = np.rint(_STEPS * values[1]) / 1024
    p[:2, 0] = 0, _STEPS / 1024
    return _rare_when_low([values[0], p], rng)


def _all_normal(values: list[Value], rng: Rng) -> list[Value]:
    """The threshold is then 0, which no density here is."""
    return [0 * values[0], (values[1] + 1) / 2]


_threshold = partial(spec, _DENSITIES, accepts=lambda values: not _close_call(values))


def _rating_specs(text: str, place: int) -> list[Spec]:
    """Specs with Y at `place` and R after it. The course passes R both as logical and as double."""

    def tidy(values: list[Value], rng: Rng) -> list[Value]:
        Y, R = values[place : place + 2]
        R[np.arange(len(R)), rng.arrays.integers(R.shape[1], size=len(R))] = 1
        Y[R == 0] = 0
        return values

    return [
        *[spec(text.format(kind), adjust=tidy) for kind in ("logical", "in {0,1}")] * 3,
        spec(text.format("in {0,1}"), edge="unrated movies, and numbers where R is 0"),
    ]


EX8 = exercise(
    "ex8",
    Contract("estimateGaussian", [spec("X: m x n")]),
    Contract(
        "multivariateGaussian",
        [
            *[spec("X: m x n, mu: n x 1, Sigma2: n x 1 in [0.25, 4]")] * 3,
            *[spec("X: m x n, mu: n x 1, Sigma2: n x n positive definite", adjust=_spread)] * 3,
            spec("X: m x n, mu: 1 x n, Sigma2: 1 x n in [0.25, 4]", edge="rows for columns"),
        ],
    ),
    Contract(
        "selectThreshold",
        [
            *[_threshold(adjust=_in_short_numbers)] * 6,
            _threshold(adjust=_on_the_steps, edge="a density equal to a step"),
            _threshold(adjust=_all_normal, edge="no anomaly"),
        ],
        cost=16,
        waiver=_close_call,
    ),
    Contract(
        "cofiCostFunc", _rating_specs(_FILTER, 1), unrolled={"params": _FACTORS, "grad": _FACTORS}
    ),
    Contract("normalizeRatings", _rating_specs(_RATINGS, 0)),
)
