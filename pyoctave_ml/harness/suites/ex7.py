"""Exercise 7: K-means and principal components."""

import numpy as np

from pyoctave_ml.harness.compare import RandomRows, Rounding
from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.inputs.spec import Adjust
from pyoctave_ml.harness.suites.course import Waived, exercise
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value

_POINTS = "X: m x n, centroids: k x n"
_PIXELS = "X: m x n in [0, 255], centroids: k x n in [0, 255], k in 11..16, n = 3"
_MEMBERS = "X: m x n, idx: m x 1 in 1..K, K: count"
_ROUNDS = f"{_POINTS}, max_iters: in 1..6, plot_progress: = 0, m in 12..30, k in 1..4, n in 1..4"


def _nearest(X: Array, centroids: Array) -> tuple[Array, Array]:
    """The offsets' sizes (m x k x n), and which centroids are nearest within rounding (m x k)."""
    offsets = np.abs(X[:, None] - centroids)
    distances = np.nan_to_num((offsets**2).sum(axis=2), nan=np.inf)
    return offsets, distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-9)


def _waive_ties(arguments: Arguments) -> Waived | None:
    """Only equal offsets tie under every formula: `norm` may tell (3, 4) from (5, 0)."""
    offsets, nearest = _nearest(*arguments)
    first = offsets[np.arange(len(offsets)), nearest.argmax(axis=1)]
    return (
        Waived.TIED_DISTANCES if (nearest & (offsets != first[:, None]).any(axis=2)).any() else None
    )


def _mirrored(values: list[Value], rng: Rng) -> list[Value]:
    """Put the first example halfway between two centroids."""
    X, centroids = (np.rint(16 * value) / 16 + 0.0 for value in values)
    centroids[0], centroids[-1] = X[0] + 1 / 16, X[0] - 1 / 16
    return [X, centroids]


def _with_members(last: int) -> Adjust:
    """Give the last cluster so many members, and each of the others two or more."""

    def adjust(values: list[Value], rng: Rng) -> list[Value]:
        X, idx, K = values
        others = np.arange(len(idx) - last) % (K.item() - 1 or 1) + 1
        return [X, rng.arrays.permutation(np.append(others, [K.item()] * last))[:, None], K]

    return adjust


def _mishap(values: list[Value] | Arguments) -> Waived | None:
    """What makes a run of K-means depend on more than the algorithm, if anything does."""
    X, centroids, rounds = values[:3]
    for _ in range(int(rounds.item())):
        nearest = _nearest(X, centroids)[1]
        if nearest.sum() > len(X):
            return Waived.TIED_DISTANCES
        with np.errstate(invalid="ignore"):
            centroids = nearest.T @ X / nearest.sum(axis=0)[:, None]
    return Waived.EMPTY_CLUSTER if np.isnan(centroids).any() else None


def _one_far_away(values: list[Value], rng: Rng) -> list[Value]:
    values[1][0] += 64
    return values


def _has_distinct_variances(values: list[Value]) -> bool:
    """Directions of equal variance may be any basis of their space."""
    variances = np.linalg.eigvalsh(values[0].T @ values[0])
    return bool((np.diff(variances) > 1e-3 * variances[-1]).all())


EX7 = exercise(
    "ex7",
    Contract(
        "findClosestCentroids",
        [
            *[spec(_POINTS)] * 6,
            spec(_PIXELS, adjust=lambda values, rng: [value.round() for value in values]),
            spec(f"{_POINTS}, k in 2..5", adjust=_mirrored, edge="ties"),
        ],
        waiver=_waive_ties,
        labels=("idx",),
    ),
    Contract(
        "computeCentroids",
        [
            *[spec(f"{_MEMBERS}, m in 2*K+1..3*K+6", adjust=_with_members(3))] * 8,
            spec(f"{_MEMBERS}, m in 2*K-1..3*K", adjust=_with_members(1), edge="a cluster of one"),
            spec(f"{_MEMBERS}, m in 2*K..3*K", adjust=_with_members(0), edge="an empty cluster"),
        ],
        labels=("idx",),
    ),
    Contract(
        "runkMeans",
        [
            *[spec(_ROUNDS, accepts=lambda values: not _mishap(values))] * 15,
            spec(
                f"{_ROUNDS}, k in 2..4",
                adjust=_one_far_away,
                accepts=lambda values: _mishap(values) == Waived.EMPTY_CLUSTER,
                edge="an empty cluster",
            ),
        ],
        cost=4,
        waiver=_mishap,
        optional=("plot_progress",),  # It only draws.
        labels=("idx",),
    ),
    Contract(
        "kMeansInitCentroids",
        [*[spec("X: m x n, K: in 1..m")] * 9, spec("X: m x 2, K: in 20..30, m in 150..200")],
        RandomRows(),
        cost=2,
    ),
    Contract(
        "pca",
        [spec("X: m x n, n in 2..8, m in n-1..n+8", accepts=_has_distinct_variances)],
        Rounding(overall=1e-11, signless=(0,), label="to rounding, up to sign"),
    ),
    Contract("projectData", [spec("X: m x n, U: n x n orthonormal, K: in 1..n")]),
    Contract("recoverData", [spec("Z: m x K, U: n x n orthonormal, K: in 1..n")]),
)
