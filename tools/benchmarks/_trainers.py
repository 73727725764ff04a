"""`oneVsAll` beside its peers, for an equal result.

It and Octave take 50 iterations for each class. A Python peer stops as soon as its cost is as low.
"""

import os
import time
import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from joblib import parallel_config
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from threadpoolctl import threadpool_limits

from benchmarks._timing import Row, in_octave, in_python
from pyoctave_ml import oneVsAll, predictOneVsAll
from pyoctave_ml.compat.arguments import Array, size_of
from pyoctave_ml.models.one_vs_all import ITERATIONS
from pyoctave_ml.models.products import products_with

LAMBDA = 0.1
CORES = os.cpu_count() or 1
# BLAS threads, and classes trained at once.
THREAD_SETTINGS = [(CORES, 1), (1, 1), (1, CORES)]


def beside_peers(
    name: str, X: Array, y: Array, octave_target: float, peer_target: float
) -> Iterator[Row]:
    """Time training beside Octave, scikit-learn, SciPy and its own matrix products."""
    classes = int(y.max())
    work = f"{name}, {size_of(X)}, {classes} classes"
    time.sleep(0.3)  # BLAS's threads spin for a while after a peer's last call.
    ours, all_theta = in_python(lambda: oneVsAll(X, y, classes, LAMBDA), budget=1.5)
    floor = _products_alone(X, all_theta)

    def row(beside: str, target: float, seconds: float, theirs: Array) -> Row:
        (cost, right), (their_cost, their_right) = _reached(X, y, all_theta), _reached(X, y, theirs)
        note = f"cost {cost:.4f} / {their_cost:.4f}, right {right:.1%} / {their_right:.1%}"
        return Row(work, ours, beside, seconds, target, note)

    call = f"result = oneVsAll(X, y, {classes}, {LAMBDA})"
    yield row("Octave", octave_target, *in_octave(call, {"X": X, "y": y}))
    features = np.array(X[:, 1:], order="K")
    goal = _reached(X, y, all_theta)[0]
    peers = {
        "scikit-learn": partial(_scikit_learn, features, y),
        "SciPy CG": partial(_scipy_cg, X, y),
    }
    for peer, train in peers.items():
        iterations, seconds, theirs = _at_its_best(
            train, lambda own: _reached(X, y, own)[0] <= goal
        )
        found = row(peer, peer_target, seconds, theirs)
        yield replace(found, note=f"{found.note}, after {iterations} of its iterations")
    yield Row(work, ours, "its products alone", floor)


def _at_its_best(
    train: Callable[[int, int], Array], is_as_low: Callable[[Array], bool]
) -> tuple[int, float, Array]:
    """A peer's fewest iterations, and their time under the thread setting that wins a trial."""

    def timed(iterations: int, budget: float, setting: tuple[int, int]) -> tuple[float, Array]:
        with threadpool_limits(setting[0]):
            return in_python(lambda: train(iterations, setting[1]), budget)

    setting = min(THREAD_SETTINGS, key=lambda each: timed(4, 0, each)[0])
    with threadpool_limits(setting[0]):
        counts = range(1, 2 * ITERATIONS)
        fewest = 1 + bisect_left(counts, True, key=lambda n: is_as_low(train(n, setting[1])))
    return fewest, *timed(fewest, 0.5, setting)


def _scikit_learn(features: Array, y: Array, iterations: int, jobs: int) -> Array:
    model = LogisticRegression(C=1 / LAMBDA, max_iter=iterations, tol=0)
    with warnings.catch_warnings(), parallel_config(backend="threading"):
        warnings.simplefilter("ignore", ConvergenceWarning)
        fitted = OneVsRestClassifier(model, n_jobs=jobs).fit(features, y).estimators_
    all_theta = np.array([[*each.intercept_, *each.coef_[0]] for each in fitted])
    # For two classes it trains one model, whose opposite is the other.
    return np.vstack([-all_theta, all_theta]) if len(fitted) == 1 else all_theta


def _scipy_cg(X: Array, y: Array, iterations: int, jobs: int) -> Array:
    def train(label: int) -> Any:
        start, answers = np.zeros(X.shape[1]), (y == label).astype(float)
        options: Any = {"maxiter": iterations, "gtol": 0}
        return minimize(_stable_cost, start, (X, answers), "CG", jac=True, options=options).x

    with ThreadPoolExecutor(jobs) as pool:
        return np.array([*pool.map(train, range(1, int(y.max()) + 1))])


def _stable_cost(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """The same cost, written so that it never gives the NaN that would stop SciPy early."""
    scores, penalised = X @ theta, np.concatenate([[0], theta[1:]])
    loss = (np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))).sum() - y @ scores
    gradient = (expit(scores) - y) @ X + LAMBDA * penalised
    return float(loss + LAMBDA / 2 * (penalised @ penalised)) / len(y), gradient / len(y)


def _reached(X: Array, y: Array, all_theta: Array) -> tuple[float, float]:
    """The mean cost of the classes, and the share of the examples that are predicted right."""
    costs = [_stable_cost(theta, X, y == label)[0] for label, theta in enumerate(all_theta, 1)]
    return float(np.mean(costs)), float(np.mean(predictOneVsAll(X, all_theta) == y))


def _products_alone(X: Array, all_theta: Array) -> float:
    with products_with(X, len(all_theta)) as products:
        return ITERATIONS * in_python(lambda: products.sums(products.scores(all_theta)))[0]
