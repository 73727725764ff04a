"""Labels and indices, which are 1-based in and out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import as_vector, size_of

# These give positions or counts, which are no predictions however many there are.
_ABOUT_LABELS = {np.argwhere, np.bincount, np.flatnonzero, np.histogram, np.nonzero}
# These give more elements than they are given. vstack, append and the like call concatenate.
_JOINING = {np.block, np.concatenate, np.pad}


def as_labels(
    function: str, name: str, value: Any, count: int, count_name: str = "the number of classes"
) -> "np.ndarray[Any, np.dtype[np.intp]]":
    """Return a vector of whole numbers from 1 to `count` as 1-D integers, still 1-based."""
    labels = as_vector(function, name, value)
    valid = (labels >= 1) & (labels <= count) & (labels == np.floor(labels))
    if valid.all():
        return labels.astype(np.intp)
    where = int(valid.argmin())
    found = float(labels[where])
    if found == 0:
        remedy = f"if they start at 0, pass {name} + 1"
    elif found > count and found.is_integer():
        remedy = f"{count_name} is {count}, so raise it or renumber them"
    else:
        remedy = f"renumber them with np.unique({name}, return_inverse=True)[1] + 1"
    raise ValueError(
        f"{function}: {name} must hold whole numbers from 1 to {count}, "
        f"but element {where + 1} of {labels.size} is {found:.15g}; {remedy}"
    )


class Labels(np.ndarray[Any, np.dtype[Any]]):
    """An m x 1 column of predictions that pairs up with any vector of m elements.

    NumPy would broadcast `p == y` to m x m when `y` is 1-D, and its mean would pass for an
    accuracy. Here the result has the shape of `y`, and a vector of another length is an error.
    What NumPy's operators and functions derive from it does the same, since it meets `y` next.
    """

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        out = kwargs.get("out")
        if out:
            kwargs["out"] = tuple(map(_plain, out))
        if "where" in kwargs:
            kwargs["where"] = _plain(kwargs["where"])
        elementwise = method == "__call__" and not ufunc.signature
        operands = _paired(inputs, out[0].shape if out else None) if elementwise else inputs
        result = getattr(ufunc, method)(*map(_plain, operands), **kwargs)
        if out:
            return out[0] if len(out) == 1 else out
        # With a flat `y`, `p == y` is as plain as `y` is.
        first = result[0] if isinstance(result, tuple) else result
        is_reshaped = elementwise and np.shape(first) not in {self.shape, (self.size, 1)}
        return result if ufunc.signature or is_reshaped else _guarded(result, self)

    def __array_function__(
        self,
        func: Callable[..., Any],
        types: Iterable[type],
        args: Iterable[Any],
        kwargs: Mapping[str, Any],
    ) -> Any:
        args = tuple(args)
        result = super().__array_function__(func, types, _paired_arguments(func, args), kwargs)
        if func in _ABOUT_LABELS or (func is np.where and len(args) == 1) or "out" in kwargs:
            return result
        if func in _JOINING and type(result) is np.ndarray and _is_vector(result):
            return result.view(Labels)
        return _guarded(result, self)


def label_column(values: Any) -> Labels:
    """Return predictions as an m x 1 column of integers."""
    return np.asarray(values, dtype=np.intp).reshape(-1, 1).view(Labels)


def _paired(operands: Sequence[Any], shape: tuple[int, ...] | None = None) -> Sequence[Any]:
    """Give the vectors among the operands one shape, by default that of the last plain one."""
    arrays = dict(enumerate(map(np.asanyarray, operands)))
    vectors = {at: each for at, each in arrays.items() if each.size != 1 and _is_vector(each)}
    # A single label, such as p[0], is no vector. Beside a matrix, broadcasting is what is meant.
    labels = next((each for each in vectors.values() if isinstance(each, Labels)), None)
    if labels is None or any(each.size != 1 and at not in vectors for at, each in arrays.items()):
        return operands
    for vector in vectors.values():
        if vector.size != labels.size:
            raise ValueError(
                f"cannot pair {labels.size} predictions with a vector that is "
                f"{size_of(vector)}; to broadcast on purpose, use np.asarray(p)"
            )
    plain = [each for each in vectors.values() if not isinstance(each, Labels)]
    shape = shape or (plain[-1] if plain else labels).shape
    return [vectors[at].reshape(shape) if at in vectors else x for at, x in enumerate(operands)]


def _paired_arguments(function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Pair the vectors for the functions that broadcast without a ufunc."""
    if function is np.where:
        return tuple(_paired(args))
    if function is np.select and len(args) >= 2:
        conditions, choices, *default = args
        paired, count = _paired([*conditions, *choices, *default]), len(conditions)
        return paired[:count], paired[count : count + len(choices)], *paired[count + len(choices) :]
    if function is np.choose and len(args) >= 2:
        index, *choices = _paired([args[0], *args[1]])
        return index, choices, *args[2:]
    return args


def _guarded(result: Any, source: Labels) -> Any:
    """Keep the guard on each result that has one element for each prediction."""
    if type(result) is tuple:
        return tuple(_guarded(each, source) for each in result)
    if type(result) is not np.ndarray or not _is_vector(result) or result.size != source.size:
        return result
    return result.view(Labels)


def _plain(operand: Any) -> Any:
    return operand.view(np.ndarray) if isinstance(operand, Labels) else operand


def _is_vector(array: "np.ndarray[Any, Any]") -> bool:
    return array.ndim == 1 or (array.ndim == 2 and 1 in array.shape)
