"""What both sides of the wire know of a script's run. docs/scripts.md states the limits."""

from __future__ import annotations

from enum import Enum

# The name by which a whole file is asked for, in place of one of its functions.
SCRIPT = "pyoctave_run_script"

MAX_ELEMENTS, MAX_IN_ALL = 4_000_000, 16_000_000
MAX_TEXT = 2_000_000
# A series counts for some points more than it has.
MAX_POINTS, POINTS_A_SERIES, TOO_MANY = 2_000_000, 400, "more points than the limit"
# Where a run makes its own copy of a read-only folder, it links to larger files.
MAX_COPIED = 2**20

# In printed text, these enclose the number of the statement that printed what follows.
MARK, END_OF_MARK = "\x01", "\x02"
# A notebook's line is numbered `cell * LINES_A_CELL + line`.
LINES_A_CELL = 1_000_000


class Printer(str, Enum):
    """Whose code printed, in Python. The letter follows the number in a mark."""

    SCRIPT = ""
    HELPER = "h"
    LIBRARY = "l"
    NOTEBOOK = "n"  # It shows the value of a cell's last expression.
