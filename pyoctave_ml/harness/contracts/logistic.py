"""Inputs for anything that takes the sigmoid of scores.

Between the two limits below, 1 - h is losing its digits: right formulas disagree there, and no
nudge shows it. So scores stay under the first limit, or go past the second on purpose.
"""

from collections.abc import Callable

import numpy as np

from pyoctave_ml.harness.inputs.dice import Dice
from pyoctave_ml.worker.values import Array, Value

UNSATURATED, SATURATED = 12, 40

LOST_DIGITS = "the sigmoid is so near 0 or 1 that the reference has lost its digits"
TIED_SCORES = "the best scores tie within rounding, as they do when the sigmoid saturates"

Scores = Callable[[list[Value]], Array]
Adjust = Callable[[list[Value], Dice], list[Value]]


def unsaturated(place: int, scores: Scores) -> Adjust:
    """Halve the weights at `place`, which keeps ties exact, until all scores are moderate."""

    def adjust(values: list[Value], dice: Dice) -> list[Value]:
        while np.abs(scores(values)).max() > UNSATURATED:
            values[place] = values[place] / 2
        return values

    return adjust


def saturated(place: int, scores: Scores) -> Adjust:
    """Scale the weights at `place` until each score that is not zero rounds h to 0 or 1."""

    def adjust(values: list[Value], dice: Dice) -> list[Value]:
        sizes = np.abs(scores(values))
        least = sizes[sizes > 1e-9].min(initial=SATURATED)
        values[place] = values[place] * 2 ** np.ceil(np.log2(SATURATED / least))
        return values

    return adjust


def lost_digits(scores: Array) -> str:
    """Excuse a cost whose scores lie where right formulas disagree."""
    in_band = (np.abs(scores) > UNSATURATED) & (scores < SATURATED)
    return LOST_DIGITS if in_band.any() and scores.max() < SATURATED else ""


def tied_scores(scores: Array) -> str:
    """Excuse a label where a row's best scores differ, but their sigmoids hardly do."""
    best = scores.max(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        gaps = 1 / (1 + np.exp(-best)) - 1 / (1 + np.exp(-scores))
    return TIED_SCORES if ((gaps < 1e-13) & (scores != best)).any() else ""
