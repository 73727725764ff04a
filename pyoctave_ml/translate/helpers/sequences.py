"""Text as numbers, and changes to a `str` or a list that Octave makes by subscripts."""

import copy
from typing import Any

import numpy as np


def codes(letters: str | list[str]) -> np.ndarray:
    """The code of each character. A list of rows gives a matrix."""
    if isinstance(letters, str):
        return np.array([ord(letter) for letter in letters], dtype=int)
    return np.array([codes(row) for row in letters], dtype=int)


def text(numbers: Any) -> str:
    """The characters that have these codes."""
    if isinstance(numbers, str):
        return numbers
    return "".join(chr(int(code)) for code in np.ravel(numbers, order="F"))


def with_letters(old: str, places: Any, letters: str) -> str:
    """The text with other letters at those places, which count from 0. It grows to fit them."""
    if isinstance(places, slice):
        places = np.arange(len(old))[places]
    places = np.ravel(places)
    places = np.flatnonzero(places) if places.dtype == bool else places.astype(int)
    if len(letters) == 1:
        letters *= len(places)
    new = list(old.ljust(places.max(initial=-1) + 1, "\0"))
    for place, letter in zip(places, letters, strict=True):
        new[place] = letter
    return "".join(new)


def without(items: Any, places: Any) -> Any:
    """A text or a list less the items at those places, which count from 0."""
    kept = [items[place] for place in np.delete(np.arange(len(items)), places)]
    return "".join(kept) if isinstance(items, str) else kept


def lengthen(items: list[Any], filler: Any, length: int, width: int | None = None) -> None:
    """Add copies of the filler to a list, or to a list of rows, until it is at least that large."""
    if width is None:
        items.extend(copy.deepcopy(filler) for _ in range(length - len(items)))
        return
    width = max(width, len(items[0]) if items else 0)
    lengthen(items, [], length)
    for row in items:
        lengthen(row, filler, width)
