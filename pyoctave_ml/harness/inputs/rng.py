"""Randomness for a batch of cases.

A Hypothesis example costs more than a whole checked case may. So Hypothesis draws one example for
each batch, and NumPy spreads it into hundreds of cases.
"""

import random
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

FIRST_BATCH, LARGEST_BATCH = 100, 800


class ValueEdge(StrEnum):
    """How a case's values are drawn. All but the first are edges, and use few binary digits so
    that a tie stays a tie in any order of summation."""

    ORDINARY = ""
    WHOLE = "whole numbers"
    HALVES = "exact fractions"
    TIES = "ties"
    ZEROS = "zeros"
    NEGATIVE = "negative values"
    BOUNDS = "values at a bound"


class Rng:
    """Python's generator is the quicker for one choice, and NumPy's for an array."""

    def __init__(self, *entropy: int) -> None:
        self.arrays = np.random.default_rng(entropy)
        self.random = random.Random(int(self.arrays.integers(2**63))).random
        self.value_edge = ValueEdge.ORDINARY
        self.seen: list[float] = []  # Values already in this case, for others to tie with.

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]


def batch_sizes(count: int) -> list[int]:
    """Sizes double, so that a difference shows early and a long run pays for few round trips."""
    sizes: list[int] = []
    while count > 0:
        sizes.append(min(count, 2 * sizes[-1] if sizes else FIRST_BATCH, LARGEST_BATCH))
        count -= sizes[-1]
    return sizes


def batch_rngs(seed: int, count: int) -> Iterator[tuple[Rng, int]]:
    """Yield rng and a size for each batch."""
    from hypothesis import strategies as st

    sizes = batch_sizes(count)
    # Booleans, because Hypothesis mixes the constants of loaded modules into its other draws, and
    # a recording must not depend on what was imported.
    examples = draw_examples(st.tuples(*[st.booleans()] * 32), seed, len(sizes))
    for index, size in enumerate(sizes):
        yield Rng(seed, index, *examples[index % len(examples)]), size


def draw_examples(strategy: Any, seed: int, count: int) -> list[Any]:
    """Return up to `count` of a strategy's examples."""
    examples: list[Any] = []
    explore(strategy, seed, count, examples.append)
    return examples


def explore(strategy: Any, seed: int, count: int, test: Any) -> None:
    """Run `test` under Hypothesis, quietly and whatever profile the user has loaded."""
    import hypothesis as hp

    @hp.seed(seed)
    @hp.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hp.Phase.generate, hp.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hp.HealthCheck),
        verbosity=hp.Verbosity.quiet,
    )
    @hp.given(strategy)
    def run(example: Any) -> None:
        test(example)

    run()
