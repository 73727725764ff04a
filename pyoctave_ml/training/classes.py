"""Turning labels, as a file writes them, into classes numbered from 1."""

import math
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from pyoctave_ml.compat.load.dialect import is_failed_formula
from pyoctave_ml.compat.load.limits import Unreadable
from pyoctave_ml.compat.load.values import Array

Label = int | str

MAX_CLASSES = 1000
_MISSING = {"", "?", "-", "n/a", "#n/a"}
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
_CHOOSE = "choose the labels with --label"


def number_classes(
    labels: Sequence[float | str], place: Callable[[int], str], match_case: bool
) -> tuple[list[Label], Array]:
    """Return the distinct labels in order, and the 1-based class of each row.

    `place` says where a row's label is, for messages.
    """
    first_rows: dict[Label, int] = {}
    for row, label in enumerate(labels):
        if label not in first_rows:
            first_rows[_checked(label, place(row))] = row
    _refuse_failed_formulas(first_rows, place)
    if len(first_rows) == 1:
        raise Unreadable(f"every label is {next(iter(first_rows))!r}, and two classes are needed")
    if len(first_rows) > min(MAX_CLASSES, max(20, len(labels) // 2)):
        raise Unreadable(
            f"{len(labels)} rows have {len(first_rows)} different labels, from {place(0)} on. "
            f"The limit is one class for two rows, and {MAX_CLASSES} in all: {_CHOOSE}"
        )
    last = labels[-1]
    if str(last).lower().rstrip(":") in _SUMMARIES and labels.count(last) == 1:
        raise Unreadable(f"{place(len(labels) - 1)}: {last!r} looks like a summary: delete its row")
    if not match_case:
        _refuse_two_spellings(first_rows, place)
    classes = sorted(first_rows, key=lambda label: (isinstance(label, str), label))
    number: dict[float | str, int] = {label: k for k, label in enumerate(classes, start=1)}
    return classes, np.array([number[label] for label in labels])


def _checked(label: float | str, place: str) -> Label:
    if label.lower() in _MISSING if isinstance(label, str) else math.isnan(label):
        raise Unreadable(f"{place}: the label is missing")
    if isinstance(label, str):
        if "\N{REPLACEMENT CHARACTER}" in label:
            raise Unreadable(
                f"{place}: the label has a letter that is not UTF-8. "
                'Save the file as UTF-8, which Excel calls "CSV UTF-8"'
            )
        return label
    if label % 1:
        raise Unreadable(f"{place}: {label} is neither a whole number nor a word: {_CHOOSE}")
    return int(label)


def _refuse_failed_formulas(first_rows: dict[Label, int], place: Callable[[int], str]) -> None:
    tags = {label: row for label, row in first_rows.items() if str(label).startswith("#")}
    for label, row in tags.items():
        # Among other tags, #AI is a class. Only #N/D or #REF! is surely an error there.
        tag = str(label)
        if is_failed_formula(tag) and (len(tags) == 1 or not tag[1:].isalpha()):
            raise Unreadable(
                f"{place(row)}: {tag!r} looks like a spreadsheet's error: "
                "fill in the label, or write it in small letters if it is one"
            )


def _refuse_two_spellings(first_rows: dict[Label, int], place: Callable[[int], str]) -> None:
    spellings: dict[str, Label] = {}
    for label, row in first_rows.items():
        plain = unicodedata.normalize("NFKC", str(label)).casefold().removesuffix(".")
        # Beside red, #red may be a row that was made a comment.
        other = spellings.setdefault(plain.lstrip("#%") or plain, label)
        if other != label:
            raise Unreadable(
                f"{place(row)}: {label!r} differs from {other!r} only in case or spelling. "
                "Spell them alike, or pass --match-case if they are two classes"
            )
