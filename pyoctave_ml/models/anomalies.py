"""Anomaly detection: fit a normal density, and choose how low a density is an anomaly."""

import math
from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_array, as_matrix, as_vector, mismatch
from pyoctave_ml.models.blocks import row_blocks
from pyoctave_ml.models.features import moments
from pyoctave_ml.models.linear_algebra import pinv

THRESHOLD_STEPS = 1000


class Gaussian(NamedTuple):
    mu: Array
    sigma2: Array


class Threshold(NamedTuple):
    bestEpsilon: float
    bestF1: float


@np.errstate(all="ignore")
def estimateGaussian(X: Any) -> Gaussian:
    """Return the mean and the variance of each column of `X`, as columns. It divides by m."""
    X = as_matrix("estimateGaussian", "X", X)
    mu, squares = moments("estimateGaussian", X)
    return Gaussian(mu[:, None], squares[:, None] / len(X))


@np.errstate(all="ignore")
def multivariateGaussian(X: Any, mu: Any, Sigma2: Any) -> Array:
    """Return the column of normal densities at the rows of `X`.

    `Sigma2` is a covariance matrix, or a vector of the variances of independent features.
    """
    name = "multivariateGaussian"
    mu, Sigma2 = as_vector(name, "mu", mu), as_array(name, "Sigma2", Sigma2)
    n = mu.size
    X = as_matrix(name, "X", X, columns=n)
    if X.shape[1] != n or not n:
        raise mismatch(name, "X", X, "mu", mu, "give one mean for each column")
    if Sigma2.size == n:
        variances = as_vector(name, "Sigma2", Sigma2)
        # Octave's pinv of a diagonal matrix has no cutoff.
        precision = np.where(variances == 0, 0, 1 / variances)
        determinant = math.prod(variances.tolist())
    elif Sigma2.shape == (n, n):
        precision, determinant = pinv(Sigma2), np.linalg.det(Sigma2)
    else:
        raise mismatch(
            name, "X", X, "Sigma2", Sigma2, f"give {n} variances, or {n}x{n} covariances"
        )
    if determinant < 0:
        raise ValueError(
            f"{name}: the determinant of Sigma2 is negative ({determinant:g}), so the density is "
            "not real; drop features that depend on others, and check the variances' signs"
        )

    p = np.empty(len(X))
    for block in row_blocks(X.shape, least=256):
        p[block] = _squared_distances(X[block] - mu, precision)
    p *= -0.5
    np.exp(p, p)
    p *= (2 * math.pi) ** (-n / 2) / np.sqrt(determinant)
    return p[:, None]


def _squared_distances(deviations: Array, precision: Array) -> Array:
    if precision.ndim == 1:
        return np.square(deviations, deviations) @ precision
    distances: Array = np.einsum("ij,ij->i", deviations @ precision, deviations)
    return distances


@np.errstate(all="ignore")
def selectThreshold(yval: Any, pval: Any) -> Threshold:
    """Return the threshold under which a density best marks an anomaly (`yval` 1), and its F1.

    It tries 1000 equal steps from the least density to the greatest, and keeps the first best.
    Both outputs are 0 if no threshold finds an anomaly.

    >>> selectThreshold([1, 0, 1, 0], [0, 100, 200, 1000])
    Threshold(bestEpsilon=201.0, bestF1=0.8)
    """
    y, p = as_vector("selectThreshold", "yval", yval), as_vector("selectThreshold", "pval", pval)
    if y.size != p.size:
        raise mismatch("selectThreshold", "yval", y, "pval", p)
    anomalous = y == 1
    if not (anomalous | (y == 0)).all():
        raise ValueError("selectThreshold: yval must be 1 for an anomaly and 0 for the rest")
    low, high = np.fmin.reduce(p, initial=np.inf), np.fmax.reduce(p, initial=-np.inf)
    step = (high - low) / THRESHOLD_STEPS
    if not 0 < step < np.inf:
        return Threshold(0.0, 0.0)
    # As in Octave's range low:step:high, rounding never takes the last one past the end.
    epsilons = np.minimum(low + np.arange(THRESHOLD_STEPS + 1) * step, high)
    flagged = np.sort(p).searchsorted(epsilons)
    found = np.sort(p[anomalous]).searchsorted(epsilons)
    F1 = 2 * found / (flagged + np.count_nonzero(anomalous))
    best = F1.argmax()
    return Threshold(float(epsilons[best]), float(F1[best])) if found[-1] else Threshold(0.0, 0.0)
