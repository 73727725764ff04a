"""Fitting the classifier, and judging it on rows that it has and has not seen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyoctave_ml.compat.load.values import Array
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.models.one_vs_all import predict_one_vs_all, train_one_vs_all
from pyoctave_ml.training.examples import Examples


@dataclass(frozen=True)
class Model:
    """Weights for `[ones(m, 1) X]`, with the examples and the costs that led to them."""

    examples: Examples
    held_out: Array
    all_theta: Array
    histories: list[list[float]]

    def predict(self, X: Any) -> Array:
        """The 1-based class of each row."""
        return np.asarray(predict_one_vs_all(X, self.all_theta, add_ones=True)).ravel()

    def confusion(self) -> Array:
        """Counts by whether a row was held out, by its true class, and by its predicted class."""
        counts = np.zeros((2, len(self.all_theta), len(self.all_theta)), int)
        predicted = self.predict(self.examples.X)
        np.add.at(counts, (self.held_out.astype(int), self.examples.y - 1, predicted - 1), 1)
        return counts


def hold_out(y: Array, share: float, seed: int) -> Array:
    """Mark this share of each class's rows at random. Every class keeps a row to train on."""
    held_out = np.zeros(len(y), bool)
    generator = np.random.default_rng(seed)
    for label in np.unique(y):
        rows = generator.permutation(np.flatnonzero(y == label))
        held_out[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    if share and not held_out.any():
        raise CannotRun(f"train: --holdout {share:g} of these {len(y)} rows is none: raise it")
    return held_out


def fit(
    examples: Examples,
    held_out: Array,
    lambda_: float,
    iterations: int,
    normalize: bool,
    progress: Callable[[int, list[float]], None],
) -> Model:
    """Run `oneVsAll` on the rows that are not held out."""
    X, y = examples.X, examples.y
    if held_out.any():
        X, y = X[~held_out], y[~held_out]
    if normalize:
        X, mean, scale = _normalized(X)
    all_theta, histories = train_one_vs_all(
        X,
        y,
        len(examples.classes),
        lambda_,
        iterations=iterations,
        progress=progress,
        add_ones=True,
    )
    if normalize:  # The saved weights then fit the features as the file has them.
        all_theta[:, 1:] /= scale
        all_theta[:, 0] -= all_theta[:, 1:] @ mean
    return Model(examples, held_out, all_theta, histories)


def _normalized(X: Any) -> tuple[Any, Array, Array]:
    if not isinstance(X, np.ndarray):  # Centring would fill a sparse matrix.
        scale = abs(X).max(axis=0).toarray().ravel()
        scale[scale == 0] = 1
        return X.multiply(1 / scale).tocsc(), np.zeros_like(scale), scale
    mean = X.mean(axis=0)
    scale = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), 1)
    return (X - mean) / scale, mean, scale
