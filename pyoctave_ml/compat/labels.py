"""Labels and indices, which are 1-based in and out."""

from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import as_vector, size_of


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
    """

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        operands = [_plain(operand) for operand in inputs]
        out = kwargs.get("out")
        if out:
            kwargs["out"] = tuple(map(_plain, out))
        if "where" in kwargs:
            kwargs["where"] = _plain(kwargs["where"])
        elementwise = method == "__call__" and not ufunc.signature
        if not elementwise or not _is_vector(self) or self.shape == (1,):  # p[0] is one label.
            return getattr(ufunc, method)(*operands, **kwargs)

        arrays = dict(enumerate(map(np.asarray, operands)))
        vectors = {at: each for at, each in arrays.items() if each.size != 1 and _is_vector(each)}
        shape = self.shape
        for at, vector in vectors.items():
            if vector.size != self.size:
                raise ValueError(
                    f"cannot pair {self.size} predictions with a vector that is "
                    f"{size_of(vector)}; to broadcast on purpose, use np.asarray(p)"
                )
            if not isinstance(inputs[at], Labels):
                shape = vector.shape
        for at, vector in vectors.items():
            operands[at] = vector.reshape(out[0].shape if out else shape)
        result = ufunc(*operands, **kwargs)
        if out:
            return out[0] if len(out) == 1 else out
        # `p - 1` and `p == 1` meet `y` next, so they need the same care.
        is_column = isinstance(result, np.ndarray) and result.shape == (self.size, 1)
        return result.view(Labels) if is_column else result


def label_column(values: Any) -> Labels:
    """Return predictions as an m x 1 column of integers."""
    return np.asarray(values, dtype=np.intp).reshape(-1, 1).view(Labels)


def _plain(operand: Any) -> Any:
    return operand.view(np.ndarray) if isinstance(operand, Labels) else operand


def _is_vector(array: "np.ndarray[Any, Any]") -> bool:
    return array.ndim == 1 or (array.ndim == 2 and 1 in array.shape)
