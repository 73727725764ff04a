"""Making and scaling features."""

import sys
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_count, as_matrix, as_vector, mismatch, size_of
from pyoctave_ml.compat.labels import as_labels
from pyoctave_ml.models.blocks import row_blocks

DEGREE = 6
VOCABULARY = 1899


class Normalized(NamedTuple):
    X_norm: Array
    mu: Array
    sigma: Array


@np.errstate(all="ignore")
def featureNormalize(X: Any) -> Normalized:
    """Scale each column to mean 0 and standard deviation 1, which divides by m - 1.

    `mu` and `sigma` are rows. A column whose `sigma` is 0 becomes NaN.

    >>> featureNormalize([1, 3, 4, 6]).sigma
    array([[2.081666]])
    """
    X = as_matrix("featureNormalize", "X", X)
    mu, squares = moments("featureNormalize", X)
    sigma = np.sqrt(squares / max(len(X) - 1, 1))
    X_norm = X - mu
    X_norm /= sigma
    return Normalized(X_norm, mu[None], sigma[None])


def moments(function: str, X: Array) -> tuple[Array, Array]:
    """Return each column's mean, and the sum of its squared deviations from it."""
    m = len(X)
    if not m:
        raise ValueError(f"{function}: X is {size_of(X)}; give at least one example")
    ones = np.ones(m)
    mu = ones @ X / m
    # The spread of a constant column is all rounding, so it is summed in Octave's order.
    flat = np.abs(mu - X[0]) < m * sys.float_info.epsilon * np.abs(mu)
    if np.count_nonzero(flat):
        mu[flat] = X[:, flat].cumsum(axis=0)[-1] / m
    squares = np.zeros_like(mu)
    for block in row_blocks(X.shape, least=64):
        deviations = X[block] - mu
        squares += ones[block] @ np.square(deviations, deviations)
    return mu, squares


@np.errstate(all="ignore")
def mapFeature(X1: Any, X2: Any) -> Array:
    """Return the m x 28 products of powers, up to degree 6: 1, X1, X2, X1^2, X1 X2, X2^2, ...

    >>> mapFeature(2, 3)[0, :6]
    array([1., 2., 3., 4., 6., 9.])
    """
    X1, X2 = as_vector("mapFeature", "X1", X1), as_vector("mapFeature", "X2", X2)
    if X1.size != X2.size:
        raise mismatch("mapFeature", "X1", X1, "X2", X2)
    terms = np.empty(((DEGREE + 1) * (DEGREE + 2) // 2, X1.size))
    terms[0] = 1
    for degree in range(1, DEGREE + 1):
        # A degree's terms are those of the degree before times X1, and its last one times X2.
        start = degree * (degree + 1) // 2
        np.multiply(terms[start - degree : start], X1, terms[start : start + degree])
        np.multiply(terms[start - 1], X2, terms[start + degree])
    return terms.T


@np.errstate(all="ignore")
def polyFeatures(X: Any, p: Any) -> Array:
    """Return the m x p matrix whose column k is the vector `X` to the power k."""
    x = as_vector("polyFeatures", "X", X)
    powers = np.empty((as_count("polyFeatures", "p", p), x.size))
    powers[:1] = x
    for lower, higher in pairwise(powers):
        np.multiply(lower, x, higher)
    return powers.T


def emailFeatures(word_indices: Any) -> Array:
    """Return a column for the vocabulary's 1899 words, with 1 at each of these 1-based indices."""
    words = as_labels("emailFeatures", "word_indices", word_indices, VOCABULARY, "the vocabulary")
    x = np.zeros(1 + VOCABULARY)
    x[words] = 1
    return x[1:, None]
