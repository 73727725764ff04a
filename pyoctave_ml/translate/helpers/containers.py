"""Cells, structs and handles."""

from collections.abc import Callable
from typing import Any

import numpy as np


def cell2mat(rows: list[list[Any]], *, columns: bool = False) -> np.ndarray:
    """One matrix from rows of blocks. A 1-D block is a row, unless they are `columns`."""
    blocks = [
        [np.c_[x] if columns else np.atleast_2d(x) for x in row if np.size(x)] for row in rows
    ]
    return np.block([row for row in blocks if row]) if any(blocks) else np.zeros((0, 0))


def func2str(function: Callable[..., Any]) -> str:
    """A function's name. For a `lambda`, its parameters and the names that it uses."""
    if function.__name__ != "<lambda>":
        return function.__name__
    code = function.__code__
    return f"@({', '.join(code.co_varnames[: code.co_argcount])}) {' '.join(code.co_names)} ..."
