"""The random numbers of the functions that take `rng`. Without one, they are Octave's."""

from typing import Any, TypeAlias

import numpy as np

from pyoctave_ml.compat.random import current

Seed: TypeAlias = int | np.random.Generator | None


def uniform_within(bound: float, shape: tuple[int, int], rng: Seed) -> Any:
    if rng is None:
        return bound * (2 * current.source.uniform(shape) - 1)
    return np.random.default_rng(rng).uniform(-bound, bound, shape)


def distinct_places(count: int, taken: int, rng: Seed) -> Any:
    if rng is None:
        return current.source.permutation(count, taken)
    return np.random.default_rng(rng).choice(count, taken, replace=False)
