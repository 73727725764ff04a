"""A call of each function of the course's exercises, on small inputs or on large ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks._timing import Row, beside_m_file
from pyoctave_ml.compat.arguments import Array, size_of
from pyoctave_ml.course import ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.runtime.octave.signatures import read_signature

Rng = np.random.Generator
_NOTES = {"emailFeatures": "Octave checks the indices in the first of the repeated calls only"}


class Call(NamedTuple):
    exercise: str
    size: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def timed(self, folder: Path | None = None) -> Row:
        """Beside its .m file, which is asked for every output."""
        folder, name = folder or OCTAVE_REF / self.exercise, self.function.__name__
        signature = read_signature(folder / f"{name}.m")
        assert signature
        row = beside_m_file(
            f"{self.exercise}, {self.size}",
            self.function,
            *self.arguments,
            outputs=len(signature.outputs),
            folders=(folder, OCTAVE_REF),
        )
        return replace(row, note=_NOTES.get(name, ""))


def calls(exercise: str, *, large: bool) -> Iterator[Call]:
    return EXERCISES[exercise](np.random.default_rng(0), large)


def _call(exercise: str, size: str, function: Callable[..., Any], *arguments: Any) -> Call:
    return Call(exercise, size, function, arguments)


def _regression(rng: Rng, m: int, n: int) -> tuple[Array, Array, Array]:
    """X with its column of ones, noisy answers, and the weights behind them."""
    X, theta = rng.normal(size=(m, n)), rng.normal(size=n) / np.sqrt(n)
    X[:, 0] = 1
    return X, X @ theta + rng.normal(size=m), theta


def _ex1(rng: Rng, large: bool) -> Iterator[Call]:
    X, y, theta = _regression(rng, *((100_000, 30) if large else (97, 2)))
    call = partial(_call, "ex1", size_of(X))
    for cost in (ex1.computeCost, ex1.computeCostMulti):
        yield call(cost, X, y, theta)
    for descend in (ex1.gradientDescent, ex1.gradientDescentMulti):
        yield _call("ex1", f"{size_of(X)}, 400 steps", descend, X, y, 0 * theta, 0.01, 400)
    yield call(ex1.featureNormalize, X + y[:, None])
    yield call(ex1.normalEqn, X, y)


def _ex2(rng: Rng, large: bool) -> Iterator[Call]:
    X, y, theta = _regression(rng, *((100_000, 28) if large else (100, 3)))
    yield _call("ex2", size_of(X), ex2.costFunction, theta, X, 1.0 * (y > 0))
    yield _call("ex2", size_of(X), ex2.predict, theta, X)
    yield _call("ex2", f"{len(X)} rows", ex2.mapFeature, X[:, 1].copy(), y)


def _network(rng: Rng, large: bool) -> tuple[Array, Any, Array, Array]:
    """Examples, their labels, and two layers of weights."""
    m, n, hidden, labels = (5000, 400, 25, 10) if large else (20, 3, 5, 3)
    X = rng.random((m, n))
    y = ((X - 0.5) @ rng.normal(size=(n, labels))).argmax(axis=1) + 1
    Theta1 = ex4.randInitializeWeights(n, hidden, rng=rng)
    return X, y, Theta1, ex4.randInitializeWeights(hidden, labels, rng=rng)


def _ex3(rng: Rng, large: bool) -> Iterator[Call]:
    X, y, Theta1, Theta2 = _network(rng, large)
    call = partial(_call, "ex3", size_of(X))
    yield call(ex3.lrCostFunction, Theta1[0, 1:], X, 1.0 * (y == 1), 0.1)
    yield call(ex3.oneVsAll, X, y, len(Theta2), 0.1)
    yield call(ex3.predictOneVsAll, Theta1[: len(Theta2)], X)
    yield call(ex3.predict, Theta1, Theta2, X)


def _ex4(rng: Rng, large: bool) -> Iterator[Call]:
    X, y, Theta1, Theta2 = _network(rng, large)
    params = np.concatenate([Theta1.ravel("F"), Theta2.ravel("F")])
    sizes = X.shape[1], len(Theta1), len(Theta2)
    yield _call("ex4", size_of(X), ex4.nnCostFunction, params, *sizes, X, y, 1)
    yield _call("ex4", size_of(X), ex4.sigmoidGradient, X)
    n = 1000 if large else 5
    yield _call("ex4", f"{n}x{n + 1}", ex4.randInitializeWeights, n, n)
    yield _call("ex4", f"{n}x{n + 1}", ex4.debugInitializeWeights, n, n)


def _ex5(rng: Rng, large: bool) -> Iterator[Call]:
    X, y, theta = _regression(rng, *((50_000, 20) if large else (12, 2)))
    call = partial(_call, "ex5", size_of(X))
    yield call(ex5.linearRegCostFunction, X, y, theta, 1)
    yield call(ex5.trainLinearReg, X, y, 1)
    yield call(ex5.validationCurve, X, y, X, y)
    yield _call("ex5", size_of(X[:200]), ex5.learningCurve, X[:200], y[:200], X, y, 1)
    yield _call("ex5", f"{len(y)} rows, 8 powers", ex5.polyFeatures, y, 8)


def _ex6(rng: Rng, large: bool) -> Iterator[Call]:
    n = 1_000_000 if large else 3
    x1, x2 = rng.normal(size=(2, n))
    yield _call("ex6", f"{n} features", ex6.gaussianKernel, x1, x2, np.sqrt(n))
    yield _call("ex6", f"{n} features", ex6.linearKernel, x1, x2)
    words = rng.integers(1, 1900, 100_000 if large else 53)
    yield _call("ex6", f"{words.size} words", ex6.emailFeatures, words)


def _ex7(rng: Rng, large: bool) -> Iterator[Call]:
    m, n, K = (100_000, 10, 16) if large else (300, 2, 3)
    X = rng.normal(size=(m, n))
    call = partial(_call, "ex7", f"{size_of(X)}, K = {K}")
    yield call(ex7.findClosestCentroids, X, X[:K])
    yield call(ex7.computeCentroids, X, rng.integers(1, K + 1, m), K)
    yield call(ex7.runkMeans, X, X[:K], 10, False)
    yield call(ex7.kMeansInitCentroids, X, K)
    m, n, K = (5000, 400, 100) if large else (50, 2, 1)
    X = rng.normal(size=(m, n))
    U, _ = ex7.pca(X)
    yield _call("ex7", size_of(X), ex7.pca, X)
    call = partial(_call, "ex7", f"{size_of(X)}, K = {K}")
    yield call(ex7.projectData, X, U, K)
    yield call(ex7.recoverData, ex7.projectData(X, U, K), U, K)


def _ex8(rng: Rng, large: bool) -> Iterator[Call]:
    X = rng.normal(size=(100_000, 11) if large else (307, 2))
    mu, sigma2 = map(np.ravel, ex8.estimateGaussian(X))
    yield _call("ex8", size_of(X), ex8.estimateGaussian, X)
    for kind, Sigma2 in (("variances", sigma2), ("covariances", np.cov(X.T))):
        yield _call("ex8", f"{size_of(X)}, {kind}", ex8.multivariateGaussian, X, mu, Sigma2)
    p = np.ravel(ex8.multivariateGaussian(X, mu, sigma2))
    yield _call("ex8", f"{len(p)} rows", ex8.selectThreshold, 1.0 * (X[:, 0] > 2), p)

    movies, users, features = (1682, 943, 10) if large else (5, 4, 3)
    R = 1.0 * (rng.random((movies, users)) < (0.06 if large else 0.6))
    Y, params = rng.integers(1, 6, R.shape) * R, rng.normal(size=(movies + users) * features)
    yield _call("ex8", size_of(Y), ex8.cofiCostFunc, params, Y, R, users, movies, features, 1.5)
    yield _call("ex8", size_of(Y), ex8.normalizeRatings, Y, R)


EXERCISES = {each.__name__[1:]: each for each in (_ex1, _ex2, _ex3, _ex4, _ex5, _ex6, _ex7, _ex8)}
