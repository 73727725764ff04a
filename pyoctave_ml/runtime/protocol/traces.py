"""What a watched call shows: the blocks of lines that ran, and how each comparison fell.

A watched call's outputs are a column with how often each block ran, a table with a row for each
comparison, and whether the function returned.
"""

from __future__ import annotations

import math
from typing import NamedTuple

# A row has both sides where the left was nearest below the right, then nearest above, and then
# their value where they were equal. NaN stands for never.
BELOW, ABOVE, TIE, COLUMNS = slice(0, 2), slice(2, 4), 4, 5
# A watched call is stopped after so many blocks. Unlike a time limit, that is the same in each run.
MAX_STEPS = 60_000
ALIKE = 1.02  # The sum over the gap of two numbers that are a factor of 100 apart.


def remoteness(left: float, right: float) -> float:
    """It orders pairs by how near they are. Those within a factor of 100 come first, measured
    against their own size, or the last steps of an iteration, which rounding decides, would always
    be nearest. Of the rest, an error of 1e-15 is nearer to a tolerance than one of 2 is."""
    gap, size = abs(left - right), abs(left + right)
    if gap == 0:
        return -math.inf
    return -size / gap if size > ALIKE * gap else gap


class Block(NamedTuple):
    """Lines that run together. Those that only raise or print are left out."""

    file: str
    lines: tuple[int, ...]
