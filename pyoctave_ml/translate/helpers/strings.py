"""Octave's functions of text. A list stands for a cell of texts, and places count from 1."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np


def strcmp(a: Any, b: Any, length: int | None = None, *, any_case: bool = False) -> Any:
    """Whether two texts are the same, or their first `length` letters are. Lists give an array."""
    if isinstance(a, list) or isinstance(b, list):
        a, b = (each if isinstance(each, list) else [each] for each in (a, b))
        pairs = zip(a * len(b) if len(a) == 1 else a, b * len(a) if len(b) == 1 else b, strict=True)
        return np.array([strcmp(*pair, length, any_case=any_case) for pair in pairs], dtype=bool)
    if not (isinstance(a, str) and isinstance(b, str)):
        return False
    return a[:length].lower() == b[:length].lower() if any_case else a[:length] == b[:length]


def strtok(words: str, delimiters: str = " \t\n\v\f\r") -> tuple[str, str]:
    """The first token, and the rest from the delimiter that ends it."""
    words = words.lstrip(delimiters)
    end = next((k for k, letter in enumerate(words) if letter in delimiters), len(words))
    return words[:end], words[end:]


def strsplit(words: str, delimiters: str | list[str] = " ", *, collapse: bool = True) -> list[str]:
    """The pieces between delimiters. With `collapse`, several in a row count as one."""
    choices = [delimiters] if isinstance(delimiters, str) else sorted(delimiters, key=len)[::-1]
    return re.split(f"(?:{'|'.join(map(re.escape, choices))}){'+' * collapse}", words)


def strfind(words: str, part: str) -> np.ndarray:
    """Each place at which the part starts, even inside another match."""
    found = re.finditer(f"(?={re.escape(part)})", words) if part else ()
    return np.array([each.start() + 1 for each in found], dtype=int)


def strrep(words: str, old: str, new: str) -> str:
    """Like `str.replace`, but matches that overlap are each replaced."""
    pieces, end = [], 0
    for start in strfind(words, old) - 1:
        pieces += [words[end:start], new]
        end = start + len(old)
    return "".join(pieces) + words[end:]


def str2double(words: Any) -> Any:
    """The number that a text spells, or NaN. A list gives an array."""
    if isinstance(words, list):
        return np.array([str2double(each) for each in words])
    if not isinstance(words, str):
        return np.nan
    real = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[iI]nf)"
    words = re.sub(r"\s*([-+])\s*", r"\1", words.replace(",", "").strip())
    if re.fullmatch(rf"[-+]?{real}", words):
        return float(words)
    if re.fullmatch(rf"(?:[-+]?{real}(?=[-+]))?[-+]?{real}?[ij]", words):
        return complex(words[:-1] + "j")
    return np.nan


def letters_that(test: Callable[[str], bool], words: Any) -> np.ndarray:
    """Whether each character passes the test."""
    if not isinstance(words, str):
        return np.zeros(np.shape(words), dtype=bool)
    return np.array([test(letter) for letter in words], dtype=bool)


def char_matrix(rows: list[str]) -> Any:
    """Texts padded to one length. Just one is a `str`."""
    width = max(map(len, rows), default=0)
    return [row.ljust(width) for row in rows] if len(rows) > 1 else "".join(rows)
