"""The fixed table of Octave's operators and functions that a formula may use, in NumPy.

A value is a NumPy scalar or a matrix, of doubles, complex numbers or logicals. docs/handles.md
lists the table, and a property test holds each entry to Octave.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from . import arithmetic, elementwise
from .values import Array, Value

Operation = Callable[..., Value]

MAX_ELEMENTS = 10**7


def matrix(value: Value) -> Array:
    return value if value.ndim else value.reshape(1, 1)  # type: ignore[no-any-return]


def tidy(value: Value) -> Value:
    """One element is a scalar, and a complex value that can be real is so."""
    if value.dtype.kind == "c" and not value.imag.any():
        value = value.real
    return value.flat[0] if value.ndim and value.size == 1 else value


def _is_real(value: Value) -> bool:
    return bool(value.dtype.kind != "c")


def _anywhere(condition: Value) -> bool:
    return bool(condition.any() if condition.ndim else condition)


def _quick_if_positive(name: str) -> Operation:
    """The plain function is far quicker for one number."""
    plain, extended = elementwise.PLAIN[name], elementwise.EXTENDED[name]
    return lambda x: plain(x) if type(x) is np.float64 and x > 0 else extended(x)


def _reciprocal(function: Operation) -> Operation:
    return lambda x: 1 / function(x)


def _each(function: Callable[[float], float]) -> Operation:
    each = np.vectorize(function, otypes=[float])
    return lambda x: each(x)[()]


def _gamma(x: float) -> float:
    try:
        return math.gamma(x)
    except (ValueError, OverflowError):  # A pole, or too large.
        return math.copysign(math.inf, x) if x == 0 else math.inf


def _power(base: Value, exponent: Value) -> Value:
    if _is_real(base) and _is_real(exponent) and _anywhere(exponent % 1 != 0):
        is_complex = (base < 0) & (exponent % 1 != 0)
        if _anywhere(is_complex):
            return np.where(is_complex, (base + 0j) ** exponent, base**exponent)
    return base**exponent


def _matrix_power(base: Value, exponent: Value) -> Value:
    if not (base.ndim or exponent.ndim):
        return _power(base, exponent)
    return np.linalg.matrix_power(base, _whole(exponent))


def _matrix_product(a: Value, b: Value) -> Value:
    return a @ b if a.ndim and b.ndim else a * b


def _left_division(a: Value, b: Value) -> Value:
    return arithmetic.dense_solution(a, matrix(b)) if a.ndim else b / a


def _right_division(a: Value, b: Value) -> Value:
    return _left_division(b.T, a.T).T if b.ndim else a / b


def _whole(value: Value) -> int:
    if value.ndim or value % 1 != 0:
        raise ValueError("a whole number is needed")
    return int(value)


def _shape(*sizes: Value) -> tuple[int, int]:
    lengths = [max(_whole(each), 0) for size in sizes for each in size.flat] or [1]
    if len(lengths) > 2 or math.prod(lengths * 2 if len(lengths) == 1 else lengths) > MAX_ELEMENTS:
        raise ValueError("the array would be too large")
    return lengths[0], lengths[-1]


def _range(first: Value, *rest: Value) -> Value:
    step, last = rest if len(rest) == 2 else (1.0, *rest)
    if step and (last - first) / step > MAX_ELEMENTS:
        raise ValueError("the array would be too large")
    return arithmetic.colon(first, step, last).reshape(1, -1)


def _joined(axis: int, *parts: Value) -> Value:
    if not any(part.ndim for part in parts) and parts:
        return np.array(parts).reshape((1, -1) if axis else (-1, 1))
    kept = [matrix(part) for part in parts if part.size]
    return np.concatenate(kept, axis) if kept else np.zeros((0, 0))


def _axis(x: Array, dimension: Value | None) -> int:
    return arithmetic.first_axis(x) if dimension is None else _whole(dimension) - 1


def _reduction(function: Operation) -> Operation:
    def reduced(x: Value, dimension: Value | None = None) -> Value:
        x = x.reshape(0, 1) if x.shape == (0, 0) and dimension is None else matrix(x)
        return function(x, axis=_axis(x, dimension), keepdims=True)

    return reduced


def _running(function: Operation) -> Operation:
    return lambda x, dimension=None: function(matrix(x), axis=_axis(matrix(x), dimension))


def _extreme(function: np.ufunc) -> Operation:
    def extreme(x: Value, other: Value | None = None, dimension: Value | None = None) -> Value:
        if other is not None and dimension is None:
            return function(x, other)
        return _reduction(function.reduce)(x, dimension)

    return extreme


def _norm(x: Value, order: Value | str = 2) -> Value:
    kind: Any = {"fro": "fro", "inf": np.inf, "Inf": np.inf}[order] if type(order) is str else order
    return arithmetic.norm(x, kind)


def _reshaped(x: Value, *sizes: Value) -> Value:
    lengths = [_whole(each) for size in sizes for each in (size.flat if size.size else _FREE)]
    return x.reshape(lengths, order="F")


def _size(x: Value, dimension: Value | None = None) -> Value:
    shape = np.array([matrix(x).shape], float)
    return shape if dimension is None else np.append(shape, 1.0)[min(_whole(dimension), 3) - 1]


_FREE = (np.float64(-1),)

# By their symbols, as a formula has them.
BINARY: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    ".*": operator.mul,
    "./": operator.truediv,
    ".\\": lambda a, b: b / a,
    ".^": _power,
    "*": _matrix_product,
    "/": _right_division,
    "\\": _left_division,
    "^": _matrix_power,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&": np.logical_and,
    "|": np.logical_or,
}
CONSTANTS = {name: value for name, (_, value) in elementwise.CONSTANTS.items()}
ELEMENTWISE: dict[str, Operation] = {
    **elementwise.PLAIN,
    **elementwise.EXTENDED,
    **{name: _quick_if_positive(name) for name in ("sqrt", "log", "log2", "log10", "log1p")},
    **{name: _reciprocal(elementwise.PLAIN[of]) for name, of in elementwise.RECIPROCALS.items()},
    "erf": _each(math.erf),
    "erfc": _each(math.erfc),
    "gamma": _each(_gamma),
    "double": operator.pos,
    "uminus": operator.neg,
    "not": np.logical_not,
}
# These give logicals for logicals. All others are given those as doubles.
REARRANGING: dict[str, Operation] = {
    "horzcat": functools.partial(_joined, 1),
    "vertcat": functools.partial(_joined, 0),
    "transpose": lambda x: x.T,
    "ctranspose": lambda x: x.T if _is_real(x) else x.T.conjugate(),
    "reshape": _reshaped,
}
FUNCTIONS: dict[str, Operation] = {
    **ELEMENTWISE,
    **REARRANGING,
    **{name: functools.partial(np.array, value) for name, value in CONSTANTS.items()},
    **{name: _reduction(getattr(np, name)) for name in ("sum", "prod", "mean", "all")},
    "any": _reduction(lambda x, **where: np.any(abs(x) > 0, **where)),  # NaN is not true to it.
    **{name: _running(getattr(np, name)) for name in ("cumsum", "cumprod")},
    "sumsq": _reduction(lambda x, **where: np.sum(abs(x) ** 2, **where)),
    "diff": lambda x: np.diff(x, axis=_axis(x, None)),
    "max": _extreme(np.fmax),
    "min": _extreme(np.fmin),
    "atan2": np.arctan2,
    "hypot": np.hypot,
    "power": _power,
    "mod": arithmetic.mod,
    "rem": arithmetic.rem,
    "norm": _norm,
    "dot": lambda a, b: arithmetic.dot(matrix(a), matrix(b)).reshape(1, -1),
    "cross": lambda a, b: np.cross(a.ravel(), b.ravel()).reshape(a.shape),
    "polyval": lambda p, x: np.polyval(p.ravel(), x),
    "det": lambda x: np.linalg.det(matrix(x)),
    "inv": lambda x: arithmetic.inv(matrix(x)),
    "trace": lambda x: np.trace(matrix(x)),
    "diag": lambda x: arithmetic.diag(matrix(x)),
    "colon": _range,
    "zeros": lambda *sizes: np.zeros(_shape(*sizes)),
    "ones": lambda *sizes: np.ones(_shape(*sizes)),
    "eye": lambda *sizes: np.eye(*_shape(*sizes)),
    "size": _size,
    "numel": lambda x: np.float64(x.size),
    "length": lambda x: np.float64(max(matrix(x).shape) if x.size else 0),
}


def indexed(value: Value, subscripts: list[Value | None]) -> Value:
    """`value(subscripts)`, where None is a colon."""
    if len(subscripts) == 2:
        rows, columns = (slice(None) if each is None else _places(each) for each in subscripts)
        return matrix(value)[rows][:, columns]
    (subscript,) = subscripts
    flat = value.ravel("F")
    if subscript is None:
        return flat.reshape(-1, 1)
    if not subscript.ndim and subscript.dtype.kind == "f" and subscript >= 1:
        return flat[_whole(subscript) - 1]
    chosen, shape = flat[_places(subscript)], matrix(subscript).shape
    is_vector = subscript.size in shape or subscript.dtype.kind == "b"
    if is_vector and value.ndim and 1 in value.shape:
        shape = value.shape
    elif subscript.dtype.kind != "b":
        return chosen.reshape(shape, order="F")
    return chosen.reshape((1, -1) if shape[0] == 1 else (-1, 1))


def _places(subscript: Value) -> Array:
    flat = subscript.ravel("F")
    if flat.dtype.kind == "b":
        return np.flatnonzero(flat)
    if ((flat < 1) | (flat % 1 != 0)).any():
        raise IndexError("subscripts must be whole numbers, from 1")
    return np.asarray(flat.astype(int) - 1)
