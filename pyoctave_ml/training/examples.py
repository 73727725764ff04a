"""Finding the features and the labels in a table or among saved variables."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pyoctave_ml.compat.load.formats import reading
from pyoctave_ml.compat.load.limits import Unreadable
from pyoctave_ml.compat.load.table import NotANumber, Table
from pyoctave_ml.compat.load.values import Array
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.training.classes import Label, number_classes

_INDEX_NAMES = {"", "id", "index", "row", "no", "unnamed: 0"}


@dataclass(frozen=True)
class Choice:
    """What the user says about the file. Columns go by name or by number from 1."""

    label: str | None = None
    ignore: Sequence[str] = ()
    features: str | None = None
    match_case: bool = False


@dataclass(frozen=True)
class Examples:
    """Features without a column of ones, dense or sparse, and the 1-based class of each row."""

    X: Any
    y: Array
    features: list[str]
    classes: list[Label]
    notes: list[str] = field(default_factory=list)


def read_examples(path: Path, choice: Choice) -> Examples:
    """Read a file as `load` does, except that a table's labels may be words."""
    try:
        with reading(path, "train") as content:
            if isinstance(content, Table):
                return _from_table(content, choice)
            return _from_variables(content, choice)
    except Unreadable as error:
        raise CannotRun(str(error)) from error
    except OSError as error:
        raise CannotRun(f"train: cannot read {path}: {error.strerror}") from error


def _from_table(table: Table, choice: Choice) -> Examples:
    if choice.features:
        raise Unreadable("--features names a saved variable: leave columns out with --ignore")
    names = table.names or _numbered(table.width)
    label, kept = _label_and_features(names, choice)
    first_row = table.cells(0)
    worded = [k for k in kept if table.number(first_row[k].strip()) is None]
    if len(worded) > 1:  # One may be a feature with a fault in its first row.
        last_row = table.cells(len(table) - 1)
        worded = [k for k in worded if table.number(last_row[k].strip()) is None]
    if not choice.label and len(worded) == 1 and _has_fractions(table, label):
        label, kept = worded[0], sorted({*kept, label} - {*worded})
    if 0 not in kept and table.comments_like_rows:
        raise Unreadable(
            f"line {table.comments_like_rows[0]} may be a comment or a row. Put a space after "
            "the mark that starts a comment, or put the first cell of a row in quotes"
        )
    try:
        X = table.numbers(skipping=set(range(table.width)) - set(kept))
    except NotANumber as error:
        raise Unreadable(
            f"{error}. If this column is no feature, pass --label {error.column + 1} "
            f"or --ignore {error.column + 1}"
        ) from None
    words = table.words(label)
    meanings = {word: _meaning(word, table.number(word)) for word in set(words)}
    labels = [meanings[word] for word in words]
    return _examples(
        X,
        [names[column] for column in kept],
        lambda row, k: table.place(row, kept[k]),
        number_classes(labels, lambda row: table.place(row, label), choice.match_case),
    )


def _from_variables(variables: dict[str, Any], choice: Choice) -> Examples:
    """The labels are a variable of their own, or else a column of the features' matrix."""
    y_name = choice.label or next((name for name in ("y", "Y") if name in variables), None)
    X_name = choice.features or _features_name(variables, y_name)
    if not _is_matrix(variables.get(X_name)):
        raise Unreadable(f"it has no real matrix {X_name!r}. {_listing(variables)}")
    X = variables[X_name].astype(float, copy=False)
    names = _numbered(X.shape[1])
    if y_name is None and len(variables) > 1:
        raise Unreadable(f"choose the labels with --label. {_listing(variables)}")
    if y_name in variables:
        kept = _kept(names, choice)
        labels = _labels_in(y_name, variables[y_name])
    elif y_name is None or y_name.isdecimal():
        label, kept = _label_and_features(names, choice)
        y_name = f"{X_name}(:, {label + 1})"
        labels = _labels_in(y_name, X[:, [label]])
    else:
        raise Unreadable(f"it has no variable {y_name!r}. {_listing(variables)}")
    if len(labels) != X.shape[0]:
        raise Unreadable(f"{X_name} has {X.shape[0]} rows, but {y_name} has {len(labels)} labels")
    return _examples(
        X if len(kept) == len(names) else X[:, kept],
        [names[column] for column in kept],
        lambda row, k: f"{X_name}({row + 1}, {kept[k] + 1})",
        number_classes(labels, lambda row: f"row {row + 1} of {y_name}", choice.match_case),
    )


def _examples(
    X: Any, names: list[str], place: Callable[[int, int], str], labels: tuple[list[Label], Array]
) -> Examples:
    """Check the features, and leave out a first column that is not one."""
    for row, column in zip(*_not_finite(X), strict=True):
        raise Unreadable(f"{place(row, column)} is {X[row, column]}: fill it in or delete the row")
    notes = []
    first = _dense(X[:, :1]).ravel()
    if len(names) > 1 and np.all(first == 1):
        notes.append("The first column is all ones, and serves as the intercept.")
    elif names and names[0].lower() in _INDEX_NAMES and np.all(np.diff(first) == 1):
        # Files are often sorted by class, and then the row's number gives its label away.
        notes.append("The first column only numbers the rows, and is left out.")
    if notes:
        X, names = X[:, 1:], names[1:]
    if not names:
        raise Unreadable("it has no column of features beside the labels")
    classes, y = labels
    return Examples(X, y, names, classes, notes)


def _has_fractions(table: Table, column: int) -> bool:
    """Such a column cannot be the labels."""
    return any((table.number(word) or 0) % 1 > 0 for word in table.words(column))


def _label_and_features(names: list[str], choice: Choice) -> tuple[int, list[int]]:
    kept = _kept(names, choice)
    label = _column(names, choice.label) if choice.label else max(kept, default=0)
    return label, [column for column in kept if column != label]


def _kept(names: list[str], choice: Choice) -> list[int]:
    ignored = {_column(names, name) for name in choice.ignore}
    return [column for column in range(len(names)) if column not in ignored]


def _column(names: list[str], wanted: str) -> int:
    matches = [k for k, name in enumerate(names) if name == wanted]
    matches = matches or [k for k, name in enumerate(names) if _loose(name) == _loose(wanted)]
    if len(matches) > 1:
        raise Unreadable(f"{len(matches)} columns are named {wanted!r}: give the number of one")
    if matches:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise Unreadable(
        f"it has no column {wanted!r}. Give a number from 1 to {len(names)}, "
        f"or one of: {', '.join(names[:30])}"
    )


def _loose(name: str) -> str:
    return _tidy(name.replace("_", " ")).casefold()


def _tidy(word: str) -> str:
    """One spelling for words that look the same."""
    return unicodedata.normalize("NFC", " ".join(word.replace("\N{ZERO WIDTH SPACE}", "").split()))


def _meaning(word: str, number: float | None) -> float | str:
    return _tidy(word) if number is None else number


def _numbered(count: int) -> list[str]:
    return [f"column {k}" for k in range(1, count + 1)]


def _features_name(variables: dict[str, Any], y_name: str | None) -> str:
    matrices = [name for name, value in variables.items() if name != y_name and _is_matrix(value)]
    candidates = [name for name in ("X", "x") if name in matrices][:1] or matrices
    if len(candidates) != 1:
        raise Unreadable(f"choose the matrix with --features. {_listing(variables)}")
    return candidates[0]


def _labels_in(name: str, value: Any) -> Sequence[float | str]:
    """A vector of numbers, a cell of strings, or a char matrix with a label in each row."""
    array = np.asarray(_dense(value))
    if array.ndim == 2 and array.dtype.kind == "S":
        return [_word(row.tobytes()) for row in array]
    if array.ndim == 2 and 1 in array.shape:
        if _is_matrix(array):
            return list(array.ravel().tolist())
        if all(isinstance(item, str) for item in array.flat):
            return [_word(item.encode(errors="surrogateescape")) for item in array.flat]
    raise Unreadable(f"{name} must be a vector of numbers, a cell of strings or a char matrix")


def _word(raw: bytes) -> str:
    return _tidy(raw.decode(errors="replace"))


def _is_matrix(value: Any) -> bool:
    return getattr(value, "ndim", 0) == 2 and value.dtype.kind in "biuf" and 0 not in value.shape


def _dense(value: Any) -> Any:
    return value.toarray() if hasattr(value, "toarray") else value


def _not_finite(X: Any) -> tuple[Array, ...]:
    if isinstance(X, np.ndarray):
        return np.nonzero(~np.isfinite(X))
    entries = X.tocoo()
    return tuple(index[~np.isfinite(entries.data)] for index in entries.coords)


def _listing(variables: dict[str, Any]) -> str:
    return f"Its variables are: {', '.join(variables)}"
