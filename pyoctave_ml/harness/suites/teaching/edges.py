"""The edges of each function at which a fair teacher takes nothing off.

Each test takes the function's arguments. What the exercise itself calls for is never among them:
`learningCurve` fits one example, so one example is no edge of `linearRegCostFunction`.
"""

from collections.abc import Callable, Mapping

import numpy as np

from pyoctave_ml.harness.contracts import CommonEdge
from pyoctave_ml.harness.suites.course import with_ones
from pyoctave_ml.harness.suites.logistic import SATURATED, layer, output_scores
from pyoctave_ml.harness.suites.teaching.mistakes import best_threshold
from pyoctave_ml.runtime.protocol.values import Array

Edges = Mapping[str, Callable[..., object]]

_SATURATION = "a sigmoid that rounds to 0 or 1"
_OWN_CLASSES = 10


def _shapes(place: int, *, ones: bool) -> Edges:
    """Of the examples at `place`, which may already have their column of `ones`."""
    return {
        CommonEdge.ONE_EXAMPLE: lambda *given: len(given[place]) == 1,
        CommonEdge.NO_FEATURES if ones else CommonEdge.ONE_FEATURE: (
            lambda *given: given[place].shape[1] == 1
        ),
        CommonEdge.WIDE: lambda *given: len(given[place]) < given[place].shape[1],
    }


def _classes(count: Callable[..., float]) -> Edges:
    return {
        "one class": lambda *given: count(*given) == 1,
        "more than ten classes": lambda *given: count(*given) > _OWN_CLASSES,
    }


def _has_a_tie(scores: Array) -> bool:
    """For the first place, in any row."""
    return bool((np.diff(np.sort(scores)[:, -2:]) < 1e-9).any())


def _labelling(scores: Callable[..., Array]) -> Edges:
    return {
        CommonEdge.TIE: lambda *given: _has_a_tie(scores(*given)),
        _SATURATION: lambda *given: not (np.abs(scores(*given)) < SATURATED).all(),
        **_classes(lambda *given: scores(*given).shape[1]),
    }


def _lacks_a_label(y: Array, count: Array) -> bool:
    return bool(np.unique(y).size < count.item())


def _sizes_of_clusters(X: Array, idx: Array, K: Array) -> Array:
    return np.bincount(idx.ravel().astype(int), minlength=int(K.item()) + 1)[1:]


def _nearness(X: Array, centroids: Array, *rest: Array) -> Array:
    return np.asarray(-((X[:, None] - centroids) ** 2).sum(axis=2))


def _is_on_a_step(yval: Array, pval: Array) -> bool:
    return best_threshold(yval, pval) != best_threshold(yval, pval, flags=np.less_equal)


_LOGISTIC = {
    **_shapes(1, ones=True),
    _SATURATION: lambda theta, X, *rest: np.abs(X @ theta).max() >= SATURATED,
}
_TRAINING = {
    **_classes(lambda X, y, count, lambda_: count.item()),
    "an absent label": lambda X, y, count, lambda_: _lacks_a_label(y, count),
}
_WITH_ONES, _WITHOUT_ONES = _shapes(0, ones=True), _shapes(0, ones=False)
_CLUSTERING = {
    **_WITHOUT_ONES,
    CommonEdge.TIE: lambda *given: _has_a_tie(_nearness(*given)),
    "one cluster": lambda X, centroids, *rest: len(centroids) == 1,
}


def _ratings(place: int) -> Edges:
    return {
        "one movie or one user": lambda *given: 1 in given[place].shape,
        "a rating where R is 0": lambda *given: given[place][given[place + 1] == 0].any(),
    }


EDGES: dict[str, Edges] = {
    "computeCost": _WITH_ONES,
    "computeCostMulti": _WITH_ONES,
    "gradientDescent": _WITH_ONES,
    "gradientDescentMulti": _WITH_ONES,
    "featureNormalize": {
        **_WITHOUT_ONES,
        "a constant feature": lambda X: not np.ptp(X, axis=0).all(),
    },
    "normalEqn": {
        **_WITH_ONES,
        CommonEdge.SINGULAR: lambda X, y: np.linalg.matrix_rank(X) < X.shape[1],
    },
    "costFunction": _LOGISTIC,
    "costFunctionReg": _LOGISTIC,
    "lrCostFunction": _LOGISTIC,
    "predict_ex2": {
        **_shapes(1, ones=True),
        CommonEdge.TIE: lambda theta, X: (np.abs(X @ theta) < 1e-9).any(),
    },
    "oneVsAll": {**_WITHOUT_ONES, **_TRAINING},
    "oneVsAll_classifier": {**_WITH_ONES, **_TRAINING},
    "predictOneVsAll": {**_shapes(1, ones=False), **_labelling(layer)},
    "predictOneVsAll_classifier": {
        **_WITH_ONES,
        **_labelling(lambda X, all_theta: with_ones(X) @ all_theta.T),
    },
    "predict": {
        **_shapes(2, ones=False),
        **_labelling(output_scores),
        "one hidden unit": lambda Theta1, *rest: len(Theta1) == 1,
    },
    "nnCostFunction": {
        **_shapes(4, ones=False),
        **_classes(lambda *given: given[3].item()),
        "one hidden unit": lambda *given: given[2].item() == 1,
        "an absent label": lambda *given: _lacks_a_label(given[5], given[3]),
    },
    "randInitializeWeights": {"one unit": lambda L_in, L_out: min(L_in, L_out) == 1},
    "linearRegCostFunction": {CommonEdge.NO_FEATURES: _WITH_ONES[CommonEdge.NO_FEATURES]},
    "trainLinearReg": {CommonEdge.NO_FEATURES: _WITH_ONES[CommonEdge.NO_FEATURES]},
    "polyFeatures": {CommonEdge.ONE_EXAMPLE: _WITH_ONES[CommonEdge.ONE_EXAMPLE]},
    "gaussianKernel": {CommonEdge.ONE_FEATURE: lambda x1, *rest: x1.size == 1},
    "emailFeatures": {"no words": lambda word_indices: not word_indices.size},
    "findClosestCentroids": _CLUSTERING,
    "runkMeans": _CLUSTERING,
    "computeCentroids": {
        **_WITHOUT_ONES,
        "a cluster of one": lambda *given: 1 in _sizes_of_clusters(*given),
        "an empty cluster": lambda *given: 0 in _sizes_of_clusters(*given),
    },
    "kMeansInitCentroids": _WITHOUT_ONES,
    "pca": _WITHOUT_ONES,
    "projectData": _WITHOUT_ONES,
    "recoverData": {
        CommonEdge.ONE_EXAMPLE: lambda Z, U, K: len(Z) == 1,
        CommonEdge.ONE_FEATURE: lambda Z, U, K: len(U) == 1,
        CommonEdge.WIDE: lambda Z, U, K: len(Z) < len(U),
    },
    "estimateGaussian": _WITHOUT_ONES,
    "multivariateGaussian": _WITHOUT_ONES,
    "selectThreshold": {
        CommonEdge.TIE: _is_on_a_step,
        "no anomaly": lambda yval, pval: not yval.any(),
    },
    "cofiCostFunc": {**_ratings(1), CommonEdge.ONE_FEATURE: lambda *given: given[5].item() == 1},
    "normalizeRatings": _ratings(0),
}
