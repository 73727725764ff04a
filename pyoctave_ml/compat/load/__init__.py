"""Octave's `load`, without Octave. Each format is one file, imported when a file needs it."""

import os
from typing import Any


def load(path: str | os.PathLike[str]) -> Any:
    """Read a table of numbers, or a file that Octave's or MATLAB's `save` wrote.

    A table gives a 2-D float array, and saved variables give a dict with Octave's shapes and
    classes. The content decides the format, and none of it is run. As in Octave, `load("data")`
    also finds data.mat. A file that cannot be read whole is a `ValueError` that says why.

    >>> from pyoctave_ml import load
    >>> data = load("ex2data1.txt")  # doctest: +SKIP
    >>> X, y = data[:, :2], data[:, 2:]  # doctest: +SKIP
    """
    from pyoctave_ml.compat.load.formats import reading

    with reading(path) as content:
        return content if isinstance(content, dict) else content.numbers()
