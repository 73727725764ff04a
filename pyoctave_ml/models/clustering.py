"""K-means. A cluster with no member has a centroid of NaN, and stays empty from then on."""

from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from pyoctave_ml.compat.arguments import Array, as_array, as_count, as_matrix, mismatch, size_of
from pyoctave_ml.compat.extrema import index_of_min
from pyoctave_ml.compat.labels import Labels, as_labels, label_column
from pyoctave_ml.models.blocks import row_blocks
from pyoctave_ml.models.randomness import Seed, distinct_places
from pyoctave_ml.models.threads import in_turn, on_blas_threads

THREADS_FROM = 2**21  # Differences to square. With fewer, waking threads costs more than it saves.
SPARSE_FROM = 10_000  # Elements of X. Below this, making a sparse matrix costs more than the sums.


class Clusters(NamedTuple):
    centroids: Array
    idx: Labels


def findClosestCentroids(X: Any, centroids: Any) -> Labels:
    """Return the 1-based index of the centroid nearest to each row of `X`, as an m x 1 column.

    The first of equally near centroids wins, and one that holds NaN is skipped.
    """
    return label_column(_closest(*_points("findClosestCentroids", X, "centroids", centroids)))


def computeCentroids(X: Any, idx: Any, K: Any) -> Array:
    """Return the K x n matrix whose row k is the mean of the rows of `X` whose `idx` is k."""
    X = as_matrix("computeCentroids", "X", X)
    K = as_count("computeCentroids", "K", K, least=1)
    members = as_labels("computeCentroids", "idx", idx, K, "K")
    if len(X) != members.size:
        raise mismatch("computeCentroids", "X", X, "idx", members, "give one index for each row")
    return _means(X, members, K)


def runkMeans(
    X: Any, initial_centroids: Any, max_iters: Any, plot_progress: Any = False
) -> Clusters:
    """Run `max_iters` rounds. `idx` is the assignment that the last centroids were computed from.

    `plot_progress` is accepted, and nothing is drawn.
    """
    X, centroids = _points("runkMeans", X, "initial_centroids", initial_centroids)
    X, centroids = np.ascontiguousarray(X), centroids.copy()
    idx = np.zeros(len(X), dtype=np.intp)
    for _ in range(as_count("runkMeans", "max_iters", max_iters)):
        before, idx = idx, _closest(X, centroids)
        if (idx == before).all():
            break  # Every later round would be the same.
        centroids = _means(X, idx, len(centroids))
    return Clusters(centroids, label_column(idx))


def kMeansInitCentroids(X: Any, K: Any, *, rng: Seed = None) -> Array:
    """Return `K` rows of `X`, drawn without replacement. `rng` is a seed or a Generator."""
    X = as_matrix("kMeansInitCentroids", "X", X)
    K = as_count("kMeansInitCentroids", "K", K)
    if len(X) < K:
        raise ValueError(f"kMeansInitCentroids: X is {size_of(X)}, too few rows for K = {K}")
    rows: Array = X[distinct_places(len(X), K, rng)]
    return rows


def _points(function: str, X: Any, name: str, centroids: Any) -> tuple[Array, Array]:
    centroids = as_array(function, name, centroids)
    X = as_matrix(function, "X", X, columns=centroids.shape[1] if centroids.ndim == 2 else 1)
    centroids = as_matrix(function, name, centroids, columns=X.shape[1])
    if X.shape[1] != centroids.shape[1] or not len(centroids):
        raise mismatch(function, "X", X, name, centroids, "give a row like X's for each centroid")
    return X, centroids


def _closest(X: Array, centroids: Array) -> NDArray[np.intp]:
    # Differences are squared, as in Octave. Expanding the square would break ties and lose digits.
    idx = np.empty(len(X), dtype=np.intp)

    def fill(block: slice) -> None:
        rows = np.ascontiguousarray(X[block])
        idx[block] = index_of_min(cdist(rows, centroids, "sqeuclidean"))

    centroids = np.ascontiguousarray(centroids)
    threaded = X.size * len(centroids) >= THREADS_FROM
    with on_blas_threads() if threaded else nullcontext(in_turn) as each:
        each(fill, row_blocks((len(X), max(centroids.shape))))
    return idx


@np.errstate(all="ignore")
def _means(X: Array, idx: NDArray[np.intp], K: int) -> Array:
    rows, (m, n) = idx - 1, X.shape
    sums: Array
    if X.size < SPARSE_FROM:
        cells = np.arange(0, n * K, K)[:, None] + rows
        sums = np.asarray(np.bincount(cells.ravel(), X.ravel("F"), n * K), float).reshape(n, K).T
    else:
        sums = np.asarray(csc_array((np.ones(m), rows, np.arange(m + 1)), shape=(K, m)) @ X)
    return sums / np.bincount(rows, minlength=K)[:, None]
