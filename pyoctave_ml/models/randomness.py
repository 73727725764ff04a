"""The source of random numbers for the functions that take `rng`."""

from typing import TypeAlias

import numpy as np

Seed: TypeAlias = int | np.random.Generator | None

_SHARED = np.random.default_rng()  # Making one takes longer than a small draw.


def generator(rng: Seed) -> np.random.Generator:
    return _SHARED if rng is None else np.random.default_rng(rng)
