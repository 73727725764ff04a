"""The common wrong solutions of each function, each with what to tell its author.

They take Octave's shapes, and give each output with its elements in Octave's order. The messages
suit both languages. Where two give the same answers, the first counts.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.harness.suites.logistic import layer
from pyoctave_ml.runtime.protocol.values import Array


class WrongSolution(NamedTuple):
    name: str
    message: str
    outputs: Callable[..., Sequence[Any]]


def _sigmoid(z: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-z)))


def _one(name: str, message: str, output: Callable[..., Any]) -> WrongSolution:
    return WrongSolution(name, message, lambda *given: (output(*given),))


# Costs: a slip in the fit to the data, in the penalty, or in both.


class _Cost(NamedTuple):
    """The cost and gradient with no penalty, and what a penalty is made of."""

    J: Any
    grad: Array
    weights: Array
    is_penalised: Array
    m: int
    lambda_: float


def _regularised(J: Any, grad: Array, theta: Array, m: int, lambda_: Array | None) -> _Cost:
    is_penalised = (np.arange(theta.size) > 0)[:, None]
    return _Cost(J, grad, theta, is_penalised, m, 0.0 if lambda_ is None else lambda_.item())


def _linear(X: Array, y: Array, theta: Array, lambda_: Array | None = None) -> _Cost:
    errors = X @ theta - y
    return _regularised(np.mean(errors**2) / 2, X.T @ errors / len(X), theta, len(X), lambda_)


def _log_loss(h: Array, y: Array, epsilon: float = 0) -> Any:
    return -(y * np.log(h + epsilon) + (1 - y) * np.log(1 - h + epsilon)).sum() / len(h)


def _logistic(theta: Array, X: Array, y: Array, lambda_: Array | None = None) -> _Cost:
    h = _sigmoid(X @ theta)
    return _regularised(_log_loss(h, y), X.T @ (h - y) / len(X), theta, len(X), lambda_)


def _unrolled(*matrices: Array) -> Array:
    return np.concatenate([matrix.ravel("F") for matrix in matrices])[:, None]


def _rolled(vector: Array, rows: Array, columns: Array, second_rows: Array) -> tuple[Array, Array]:
    split = int(rows.item() * columns.item())
    first = vector[:split].reshape(int(rows.item()), -1, order="F")
    return first, vector[split:].reshape(int(second_rows.item()), -1, order="F")


def _network(
    weights: Array, n: Array, h: Array, k: Array, X: Array, y: Array, lambda_: Array
) -> _Cost:
    thetas = _rolled(weights, h, n + 1, k)
    hidden, Y = _sigmoid(layer(thetas[0], X)), y == np.arange(1, k.item() + 1)
    out = _sigmoid(layer(thetas[1], hidden))
    deltas = ((out - Y) @ thetas[1][:, 1:] * hidden * (1 - hidden), out - Y)
    grads = (d.T @ np.insert(a, 0, 1, axis=1) for d, a in zip(deltas, (X, hidden), strict=True))
    is_penalised = _unrolled(*(np.indices(theta.shape)[1] > 0 for theta in thetas))
    grad = _unrolled(*grads) / len(X)
    return _Cost(_log_loss(out, Y), grad, weights, is_penalised, len(X), lambda_.item())


def _ratings(
    params: Array, Y: Array, R: Array, users: Array, movies: Array, f: Array, lambda_: Array
) -> _Cost:
    X, Theta = _rolled(params, movies, f, users)
    errors = (X @ Theta.T - Y) * R
    grad = _unrolled(errors @ Theta, errors.T @ X)
    return _Cost((errors**2).sum() / 2, grad, params, np.ones_like(params), 1, lambda_.item())


class _Slip(NamedTuple):
    """`change` gives the factor of the fit, or the penalty's parts of the cost and gradient."""

    name: str
    message: str
    change: Callable[[_Cost], Any]


def _penalty(cost: _Cost, *, on: Any = None, times: float = 1) -> tuple[Any, Array]:
    weights = cost.weights * (cost.is_penalised if on is None else on)
    factor = times * cost.lambda_ / cost.m
    return factor / 2 * (weights**2).sum(), factor * weights


_NO_MEAN = _Slip(
    "no 1/m", "The sum over the examples is not divided by their number, m.", lambda cost: cost.m
)
_FITS = [
    _Slip("", "", lambda cost: 1),
    _Slip(
        "a flipped sign",
        "The sum over the examples has the wrong sign. Check each minus, and which is taken from "
        "which.",
        lambda cost: -1,
    ),
    _Slip("a stray 1/2", "The sum over the examples is halved once too often.", lambda cost: 1 / 2),
    _Slip("no 1/2", "The sum over the examples is twice what it should be.", lambda cost: 2),
    _NO_MEAN,
    _Slip(
        "m for 1/m",
        "The sum over the examples is multiplied by m, where it should be divided: 1/2*m is m/2.",
        lambda cost: cost.m**2,
    ),
]
_PENALTIES = [
    _Slip("", "", _penalty),
    _Slip("no penalty", "The term with lambda is missing.", partial(_penalty, times=0)),
    _Slip(
        "a doubled penalty",
        "The term with lambda is twice what it should be: the cost has a 1/2 there, which the "
        "derivative of the square cancels.",
        partial(_penalty, times=2),
    ),
    _Slip(
        "a halved penalty",
        "The term with lambda is half what it should be: the cost has one 1/2 there, and the "
        "gradient none.",
        partial(_penalty, times=1 / 2),
    ),
    _Slip(
        "a subtracted penalty", "The term with lambda must be added.", partial(_penalty, times=-1)
    ),
    _Slip(
        "a penalty that is not squared",
        "The penalty sums the weights, where it should sum their squares.",
        lambda cost: (_penalty(cost)[1].sum() / 2, _penalty(cost)[1]),
    ),
    _Slip(
        "a penalised bias",
        "The penalty includes the bias, which is the weight of the constant 1. Leave it out.",
        partial(_penalty, on=1),
    ),
    _Slip(
        "a penalty with no 1/m",
        "The term with lambda is not divided by the number of examples, m.",
        lambda cost: _penalty(cost, times=cost.m),
    ),
    _Slip(
        "a penalty multiplied by m",
        "The term with lambda is multiplied by m, where it should be divided: lambda/2*m is "
        "lambda*m/2.",
        lambda cost: _penalty(cost, times=cost.m**2),
    ),
    _Slip(
        "the second weight spared",
        "The penalty leaves out the second weight, where it should leave out the first.",
        lambda cost: _penalty(cost, on=(np.arange(cost.weights.size) != 1)[:, None]),
    ),
]


def _slipped(
    cost: Callable[..., _Cost], fit: _Slip, penalty: _Slip, *given: Array
) -> Sequence[Any]:
    parts = cost(*given)
    factor, (J, grad) = fit.change(parts), penalty.change(parts)
    return factor * parts.J + J, factor * parts.grad + grad


def _costs(
    cost: Callable[..., _Cost], fits: Sequence[_Slip], penalties: Sequence[_Slip]
) -> Iterator[WrongSolution]:
    """Each slip alone, and then each pair. The first of both lists is no slip."""
    pairs = sorted(product(fits, penalties), key=lambda pair: sum(bool(s.name) for s in pair))
    for pair in pairs[1:]:
        slips = [slip for slip in pair if slip.name]
        names, messages = " and ".join(s.name for s in slips), " ".join(s.message for s in slips)
        yield WrongSolution(names, messages, partial(_slipped, cost, *pair))


def _guarded(epsilon: float, theta: Array, X: Array, y: Array, *rest: Array) -> Sequence[Any]:
    cost = _logistic(theta, X, y, *rest)
    J, grad = _penalty(cost)
    return _log_loss(_sigmoid(X @ theta), y, epsilon) + J, cost.grad + grad


# The rest.


def _descent(
    step: Callable[[Array, Array, Array], Array], X: Array, y: Array, theta: Array, *rest: Array
) -> tuple[Array, list[Any]]:
    """`step` takes X, y and theta, and gives what alpha multiplies."""
    alpha, count, history = rest[0].item(), int(rest[1].item()), []
    for _ in range(count):
        theta = theta - alpha * step(X, y, theta)
        history.append(_linear(X, y, theta).J)
    return theta, history


def _one_at_a_time(X: Array, y: Array, theta: Array, alpha: Array, count: Array) -> Sequence[Any]:
    theta, history = theta.copy(), []
    for _ in range(int(count.item())):
        for k in range(theta.size):
            theta[k] -= alpha.item() * _linear(X, y, theta).grad[k]
        history.append(_linear(X, y, theta).J)
    return theta, history


def _cost_before_the_step(X: Array, y: Array, theta: Array, *rest: Array) -> Sequence[Any]:
    last, history = _descent(lambda *given: _linear(*given).grad, X, y, theta, *rest)
    return last, [_linear(X, y, theta).J, *history[:-1]]


def _last_cost_only(X: Array, y: Array, theta: Array, *rest: Array) -> Sequence[Any]:
    last, history = _descent(lambda *given: _linear(*given).grad, X, y, theta, *rest)
    return last, [0] * (len(history) - 1) + history[-1:]


def _normalised(spread: Callable[[Array], Any], X: Array) -> Sequence[Array]:
    return (X - X.mean(axis=0)) / spread(X), X.mean(axis=0), spread(X)


def _fit(X: Array, y: Array, lambda_: float) -> Array:
    penalties = np.diag(lambda_ * (np.arange(X.shape[1]) > 0))
    return np.asarray(np.linalg.pinv(X.T @ X + penalties) @ X.T @ y)


def _error(X: Array, y: Array, theta: Array, lambda_: float) -> Any:
    cost = _linear(X, y, theta, np.array(lambda_))
    return cost.J + _penalty(cost)[0]


def _learning(
    *given: Array,
    trains: bool = True,
    scores: bool = False,
    cuts: tuple[bool, bool] = (True, False),
) -> Sequence[Any]:
    """Whether it `trains` and `scores` with the penalty, and which of the two sets it `cuts`."""
    X, y, Xval, yval, lambda_ = given
    errors = []
    for k in range(1, len(X) + 1):
        theta = _fit(X[:k], y[:k], lambda_.item() * trains)
        own, other = (slice(k if cut else None) for cut in cuts)
        sets = (X[own], y[own]), (Xval[other], yval[other])
        errors.append([_error(*each, theta, lambda_.item() * scores) for each in sets])
    return list(np.transpose(errors))


def _over_the_other_count(X: Array, y: Array, Xval: Array, *rest: Array) -> Sequence[Any]:
    own, validation = _learning(X, y, Xval, *rest)
    return own, validation * len(Xval) / len(X)


def _validation(X: Array, y: Array, Xval: Array, yval: Array) -> Sequence[Any]:
    lambdas = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    sets = (X, y), (Xval, yval)
    return lambdas, *([_error(*each, _fit(X, y, k), k) for k in lambdas] for each in sets)


def best_threshold(
    yval: Array,
    pval: Array,
    flags: Callable[[Array, Array], Array] = np.less,
    *,
    last: bool = False,
) -> tuple[float, float]:
    """With the defaults, it is right."""
    epsilons = np.linspace(pval.min(), pval.max(), 1001)
    flagged = flags(pval, epsilons)
    F1 = 2 * (flagged * yval).sum(axis=0) / np.maximum(flagged.sum(axis=0) + yval.sum(), 1)
    best = np.flatnonzero(F1.max() == F1)[-1 if last else 0]
    return (float(epsilons[best]), float(F1[best])) if F1.any() else (0.0, 0.0)


def _kernel(divisor: Callable[[Array], Array], power: float, *given: Array) -> Array:
    x1, x2, sigma = given
    return np.asarray(np.exp(-(np.linalg.norm(x1 - x2) ** power) / divisor(sigma)))


def _gaps(X: Array, centroids: Array) -> Array:
    return np.asarray(X[:, None] - centroids)


def _members(X: Array, idx: Array, K: Array) -> Array:
    return np.asarray(np.arange(1, K.item() + 1)[:, None] == idx.T)


_NORMALISINGS: Sequence[Callable[[Array], Array]] = (
    lambda X: X - X.mean(axis=0),
    lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
    lambda X: (X - X.mean()) / X.std(),
)


def _covariance_after(normalised: Callable[[Array], Array], X: Array) -> Array:
    X = np.nan_to_num(normalised(X))
    return np.asarray(X.T @ X / len(X))


def _components(covariance: Callable[[Array], Array], X: Array) -> Sequence[Array]:
    U, S, _ = np.linalg.svd(covariance(X))
    return U, np.diag(S)


_SQUARED_ERROR = list(_costs(_linear, _FITS, _PENALTIES[:1]))
_EPSILONS = [
    WrongSolution(
        "an epsilon in the log",
        f"It adds {10.0**-k:g} inside each logarithm, which changes the cost.",
        partial(_guarded, 10.0**-k),
    )
    for k in range(5, 11)
]
_PENALISED_LOG_LOSS = [*_costs(_logistic, _FITS, _PENALTIES), *_EPSILONS]
_DESCENT = [
    WrongSolution(*_NO_MEAN[:2], partial(_descent, lambda X, *r: len(X) * _linear(X, *r).grad)),
    WrongSolution(
        "a flipped sign",
        "Each step goes up the gradient, where it should go down.",
        partial(_descent, lambda *given: -_linear(*given).grad),
    ),
    WrongSolution(
        "a stray 1/2",
        "The step is half what it should be: the derivative of the square cancels the cost's 1/2.",
        partial(_descent, lambda *given: _linear(*given).grad / 2),
    ),
    WrongSolution(
        "weights updated in turn",
        "Each weight's step uses the weights that were just changed. Compute the whole step from "
        "the old theta.",
        _one_at_a_time,
    ),
    WrongSolution(
        "the cost before the step",
        "The history should have the cost after each step.",
        _cost_before_the_step,
    ),
    WrongSolution(
        "only the last cost", "Save the cost inside the loop, after each step.", _last_cost_only
    ),
]
_WITH_PENALTY = (
    "a penalty in the errors",
    "Train with lambda, but measure both errors with lambda = 0.",
)
_FLIPPED = "a flipped sign"

MISTAKES: dict[str, list[WrongSolution]] = {
    "computeCost": _SQUARED_ERROR,
    "computeCostMulti": _SQUARED_ERROR,
    "gradientDescent": _DESCENT,
    "gradientDescentMulti": _DESCENT,
    "featureNormalize": [
        WrongSolution(
            "N for N - 1",
            "The standard deviation divides by N, where it should divide by N - 1.",
            partial(_normalised, partial(np.std, axis=0)),
        ),
        WrongSolution(
            "the range for the standard deviation",
            "It scales each feature by its range, where it should use its standard deviation.",
            partial(_normalised, partial(np.ptp, axis=0)),
        ),
        WrongSolution(
            "the variance for the standard deviation",
            "It scales each feature by its variance, where it should use the square root of that.",
            partial(_normalised, lambda X: X.var(axis=0) * len(X) / max(len(X) - 1, 1)),
        ),
    ],
    "sigmoid": [
        _one(_FLIPPED, "The exponent should be minus z.", lambda z: _sigmoid(-z)),
        _one(
            "missing brackets",
            "It computes 1/1 and then adds the exponential. Put the whole divisor in brackets.",
            lambda z: 1 + np.exp(-z),
        ),
    ],
    "costFunction": [*_costs(_logistic, _FITS, _PENALTIES[:1]), *_EPSILONS],
    "costFunctionReg": _PENALISED_LOG_LOSS,
    "lrCostFunction": _PENALISED_LOG_LOSS,
    "predict_ex2": [
        _one(
            "> for >=",
            "A probability of exactly 0.5 should give 1.",
            lambda theta, X: _sigmoid(X @ theta) > 0.5,
        ),
        _one(
            "no sigmoid",
            "It compares the score with 0.5. Compare the probability, the score's sigmoid.",
            lambda theta, X: X @ theta >= 0.5,
        ),
        _one(
            "a flipped comparison",
            "It gives 1 where the probability is below 0.5.",
            lambda theta, X: X @ theta < 0,
        ),
        _one(
            "probabilities for labels",
            "It returns the probability, where it should return 0 or 1.",
            lambda theta, X: _sigmoid(X @ theta),
        ),
        _one(
            "no zeros",
            "Where the probability is below 0.5 it returns that probability, and not 0.",
            lambda theta, X: np.where(X @ theta >= 0, 1, _sigmoid(X @ theta)),
        ),
    ],
    "predictOneVsAll": [
        _one(
            "scores for labels",
            "It returns the highest probability, where it should return the class that has it.",
            lambda all_theta, X: _sigmoid(layer(all_theta, X)).max(axis=1),
        )
    ],
    "predictOneVsAll_classifier": [],
    "predict": [
        _one(
            "no sigmoid in the hidden layer",
            "The hidden units should be the sigmoid of their scores.",
            lambda Theta1, Theta2, X: layer(Theta2, layer(Theta1, X)).argmax(axis=1) + 1,
        )
    ],
    "sigmoidGradient": [
        _one(
            "no sigmoid",
            "It computes z(1 - z), where it should compute g(1 - g), with g the sigmoid of z.",
            lambda z: z * (1 - z),
        )
    ],
    "nnCostFunction": list(_costs(_network, _FITS, _PENALTIES[:-1])),
    "linearRegCostFunction": list(_costs(_linear, _FITS, _PENALTIES)),
    "learningCurve": [
        WrongSolution(*_WITH_PENALTY, partial(_learning, scores=True)),
        WrongSolution(
            "a part of the validation set",
            "Measure the validation error on all of that set, however few examples it trains on.",
            partial(_learning, cuts=(True, True)),
        ),
        WrongSolution(
            "the wrong m",
            "Divide the validation error by the size of the validation set.",
            _over_the_other_count,
        ),
        WrongSolution(
            "all of the training set",
            "Measure the training error on the examples that it was trained on, and no others.",
            partial(_learning, cuts=(False, False)),
        ),
        WrongSolution(
            "no penalty",
            "It trains with lambda = 0. Only the errors are measured without the penalty.",
            partial(_learning, trains=False),
        ),
    ],
    "validationCurve": [WrongSolution(*_WITH_PENALTY, _validation)],
    "polyFeatures": [
        _one(
            "powers from 0",
            "The first column should be the first power.",
            lambda X, p: X ** np.arange(p.item()),
        ),
        _one(
            "a column of ones",
            "It has a column for the power 0. The caller adds the ones.",
            lambda X, p: X ** np.arange(p.item() + 1),
        ),
    ],
    "gaussianKernel": [
        _one(
            _FLIPPED, "The exponent should be negative.", partial(_kernel, lambda s: -2 * s**2, 2)
        ),
        _one("no 1/2", "The divisor is twice sigma squared.", partial(_kernel, np.square, 2)),
        _one(
            "sigma not squared",
            "The divisor is twice the square of sigma.",
            partial(_kernel, lambda sigma: 2 * sigma, 2),
        ),
        _one(
            "a distance that is not squared",
            "The exponent has the square of the distance.",
            partial(_kernel, lambda sigma: 2 * sigma**2, 1),
        ),
        _one(
            "missing brackets",
            "It divides by 2 and then multiplies by sigma squared. Put the divisor in brackets.",
            partial(_kernel, lambda sigma: 2 / sigma**2, 2),
        ),
    ],
    "emailFeatures": [
        _one(
            "counts for flags",
            "It counts each word, where it should give 1 however often the word occurs.",
            lambda words: np.bincount(words.ravel().astype(int), minlength=1900)[1:],
        )
    ],
    "findClosestCentroids": [
        _one(
            "the last of equals",
            "Of centroids that are equally near, take the first.",
            lambda X, c: len(c) - (_gaps(X, c) ** 2).sum(axis=2)[:, ::-1].argmin(axis=1),
        ),
        _one(
            "another distance",
            "It sums the sizes of the differences, where it should sum their squares.",
            lambda *given: np.abs(_gaps(*given)).sum(axis=2).argmin(axis=1) + 1,
        ),
        _one(
            "the square of the sum",
            "It squares the sum of the differences, where it should sum their squares.",
            lambda *given: np.abs(_gaps(*given).sum(axis=2)).argmin(axis=1) + 1,
        ),
    ],
    "computeCentroids": [
        _one(
            "a sum for a mean",
            "Divide each cluster's sum by the number of its members.",
            lambda X, *rest: _members(X, *rest) @ X,
        ),
        _one(
            "divided by all the examples",
            "Divide each cluster's sum by the number of its own members, and not by m.",
            lambda X, *rest: _members(X, *rest) @ X / len(X),
        ),
    ],
    "pca": [
        WrongSolution(*_NO_MEAN[:2], partial(_components, lambda X: X.T @ X)),
        WrongSolution(
            "N - 1 for N",
            "The covariance divides by m - 1, where it should divide by m.",
            partial(_components, lambda X: X.T @ X / max(len(X) - 1, 1)),
        ),
        *(
            WrongSolution(
                "normalised again",
                "It centres or scales X, which the caller has done already.",
                partial(_components, partial(_covariance_after, normalised)),
            )
            for normalised in _NORMALISINGS
        ),
    ],
    "projectData": [
        _one(
            "rows for columns",
            "The components are the first K columns of U, and not its rows.",
            lambda X, U, K: X @ U[: int(K.item())].T,
        )
    ],
    "recoverData": [
        _one(
            "rows for columns",
            "The components are the first K columns of U, and not its rows.",
            lambda Z, U, K: Z @ U[: int(K.item())],
        )
    ],
    "estimateGaussian": [
        WrongSolution(
            "N - 1 for N",
            "The variance divides by m - 1, where it should divide by m.",
            lambda X: (X.mean(axis=0), X.var(axis=0) * len(X) / max(len(X) - 1, 1)),
        ),
        WrongSolution(
            "the standard deviation for the variance",
            "It should return the variance, which is the square of this.",
            lambda X: (X.mean(axis=0), X.std(axis=0)),
        ),
        WrongSolution(*_NO_MEAN[:2], lambda X: (X.sum(axis=0), X.var(axis=0) * len(X))),
    ],
    "selectThreshold": [
        WrongSolution(
            "<= for <",
            "An example is flagged only if its density is below epsilon.",
            partial(best_threshold, flags=np.less_equal),
        ),
        WrongSolution(
            "a flipped comparison",
            "An anomaly has a density below epsilon, and not above it.",
            partial(best_threshold, flags=np.greater),
        ),
        WrongSolution(
            ">= for >",
            "Of thresholds that score alike, keep the first.",
            partial(best_threshold, last=True),
        ),
    ],
    "cofiCostFunc": [
        *_costs(_ratings, _FITS[:4], _PENALTIES[:6]),
        WrongSolution(
            "movies that were not rated",
            "It counts the errors where R is 0 too.",
            lambda params, Y, R, *rest: _slipped(
                _ratings, _FITS[0], _PENALTIES[0], params, Y, np.ones_like(Y), *rest
            ),
        ),
    ],
}
