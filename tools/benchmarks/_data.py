"""Real data for the benchmarks, as X with its column of ones and 1-based labels."""

import gzip
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets

from pyoctave_ml.compat.arguments import Array

FASHION = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))

Data = tuple[Array, Array]


def bundled(name: str) -> Data:
    """One of scikit-learn's bundled sets, unscaled."""
    return _prepared(*getattr(datasets, f"load_{name}")(return_X_y=True))


def fashion(rows: int, side: int = 28) -> Data:
    """The middle `side` x `side` pixels of Fashion-MNIST's first images, scaled to 0..1."""
    images, labels = _fashion()
    middle = slice(14 - side // 2, 14 + side // 2)
    return _prepared(images[:rows, middle, middle] / 255, labels[:rows])


def fashion_pairs(rows: int) -> Data:
    """Two half-size images to a row, so that there are 100 classes."""
    images, labels = _fashion()
    pairs = labels[: 2 * rows].reshape(rows, 2)
    return _prepared(images[: 2 * rows, ::2, ::2] / 255, pairs @ [10, 1])


def fashion_strips(rows: int, length: int) -> Data:
    """`length` images to a row, labelled by the first, so that X is wide."""
    images, labels = _fashion()
    return _prepared(images[: rows * length] / 255, labels[: rows * length : length])


def _prepared(features: Any, labels: Any) -> Data:
    return np.column_stack([np.ones(len(labels)), features.reshape(len(labels), -1)]), labels + 1.0


@cache
def _fashion() -> tuple[Any, Any]:
    if not FASHION.is_dir():
        raise SystemExit(
            "Fashion-MNIST was not found: install Debian's dataset-fashion-mnist, or set "
            "FASHION_MNIST to the folder of its .gz files."
        )

    def read(name: str, header: int) -> Any:
        packed = (FASHION / f"train-{name}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=header)

    return read("images-idx3", 16).reshape(-1, 28, 28), read("labels-idx1", 8)
