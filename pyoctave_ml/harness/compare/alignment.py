"""Lining two values up, element against element. Shapes and classes first; nothing broadcasts."""

import math
from collections.abc import Iterator

import numpy as np

from pyoctave_ml.harness.compare.agreement import Mismatch
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.runtime.literals import class_name, octave_literal, summary
from pyoctave_ml.runtime.protocol.values import (
    Array,
    Opaque,
    Sampled,
    StructArray,
    Value,
    cell,
    is_numeric,
    is_sparse,
)

MAX_DENSE = 25_000_000


class Unlike(Exception):
    """Two values differ in more than their numbers."""

    def __init__(self, fault: Fault, where: str, expected: Value, got: Value) -> None:
        self._mismatch = Mismatch(fault, "", None, where, summary(expected), summary(got))

    def in_output(self, output: int | None) -> Mismatch:
        return self._mismatch._replace(output=output)


def pair_up(
    expected: Value, got: Value, mentions: set[str], where: str = ""
) -> Iterator[tuple[str, Array, Array]]:
    """Yield the place and both arrays, in one shape, for each numeric part.

    Differences of form that do not change the meaning are added to `mentions`.
    """
    expected = _read_like(expected, got)
    got = _read_like(got, expected)
    if isinstance(expected, str) or isinstance(got, str):
        if not (isinstance(expected, str) and isinstance(got, str) and _is_same(expected, got)):
            raise Unlike(
                Fault.VALUE if type(got) is type(expected) else Fault.CLASS, where, expected, got
            )
    elif isinstance(expected, Sampled):
        if not (isinstance(got, Sampled) and len(got.results) == len(expected.results)):
            raise Unlike(Fault.CLASS, where, expected, got)
        for (_, *point), want, have in zip(
            expected.points, expected.results, got.results, strict=True
        ):
            if not isinstance(want, Opaque):
                yield from pair_up(
                    want, have, mentions, f"{where}({', '.join(map(_brief, point))})"
                )
    elif isinstance(expected, dict) or isinstance(got, dict):
        if not (isinstance(expected, dict) and isinstance(got, dict)):
            raise Unlike(Fault.CLASS, where, expected, got)
        if set(expected) != set(got):
            got = _respelt(expected, got, where)
            mentions.add("it spells its fields in another way")
        for name in expected:
            yield from pair_up(expected[name], got[name], mentions, f"{where}.{name}")
    elif not _are_arrays(expected, got) or (expected.dtype == object) != (got.dtype == object):
        raise Unlike(Fault.CLASS, where, expected, got)
    elif not _same_shape(expected.shape, got.shape, mentions):
        raise Unlike(Fault.SHAPE, where, expected, got)
    elif expected.dtype == object:
        opening, closing = "()" if isinstance(expected, StructArray) else "{}"
        for k, pair in enumerate(zip(expected.ravel("F"), got.ravel("F"), strict=True), 1):
            yield from pair_up(pair[0], pair[1], mentions, f"{where}{opening}{k}{closing}")
    elif not _same_class(expected, got, mentions):
        raise Unlike(Fault.CLASS, where, expected, got)
    elif is_sparse(expected) and is_sparse(got) and math.prod(got.shape) > MAX_DENSE:
        used = (abs(expected) + abs(got)).nonzero()
        yield f"{where}(used)", np.ravel(expected[used]), np.ravel(got[used])
    else:
        expected, got = (v.toarray() if is_sparse(v) else v for v in (expected, got))
        yield where, expected, got.reshape(expected.shape)


def _brief(value: Value) -> str:
    return octave_literal(value) if np.size(value) <= 4 else summary(value)


def line_up(expected: Value, got: Value, mentions: set[str]) -> Array:
    """Return `got` in the shape of `expected`, which is one array."""
    ((_, _, lined_up),) = pair_up(expected, got, mentions)
    return lined_up


def _respelt(expected: dict[str, Value], got: dict[str, Value], where: str) -> dict[str, Value]:
    """Fields pair as functions do, if that leaves no doubt."""
    names = {plain(name): name for name in expected if name not in got}
    respelt = {k if k in expected else names.get(plain(k), k): item for k, item in got.items()}
    if len(respelt) != len(got) or set(respelt) != set(expected):
        raise Unlike(Fault.CLASS, where, expected, got)
    return respelt


def is_diagonal(value: Value) -> bool:
    if not (is_numeric(value) and value.ndim == 2):
        return False
    return bool(np.count_nonzero(value) == np.count_nonzero(value.diagonal()))


def on_diagonal(got: Value, expected: Value) -> Value:
    """Read a vector as the diagonal of a matrix like `expected`. Leave all else as it is."""
    vector = stacked(got)
    if not (is_numeric(vector) and is_numeric(expected) and expected.ndim == 2):
        return got
    if not vector.size == max(vector.shape) == min(expected.shape):
        return got
    matrix = np.zeros(expected.shape, vector.dtype)
    np.fill_diagonal(matrix, vector.ravel())
    return matrix


def _are_arrays(*values: Value) -> bool:
    return all(hasattr(value, "dtype") for value in values)


def _is_same(expected: str, got: str) -> bool:
    """Octave keeps the bytes of a file that is not UTF-8. Python may have read them as Latin-1."""
    return expected == got or got == expected.translate({0xDC00 + k: k for k in range(128, 256)})


def _read_like(value: Value, other: Value) -> Value:
    """Python has lists where Octave has matrices, cells, struct arrays and char matrices."""
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind == "S":
        rows = value.reshape(len(value), math.prod(value.shape[1:]))
        return cell(row.tobytes().decode("utf-8", "replace") for row in rows)
    other_kind = other.dtype.kind if hasattr(other, "dtype") else ""
    if value.dtype == object and value.ndim == 1:
        if isinstance(other, dict) and value.size == 1:
            return value[0]
        if other_kind not in "OS" or (other_kind == "O" and other.ndim == 1):
            return stacked(value)
        if other_kind == "O" and other.ndim == 2 and value.size == len(other) != other.size:
            alike = [row for row in value if getattr(row, "shape", ()) == other.shape[1:]]
            return np.stack(alike) if len(alike) == value.size else value
    if is_numeric(value) and value.ndim == 1 and other_kind == "O" and other.ndim > 1:
        return cell(np.array([[number]]) for number in value)
    return value


def stacked(value: Value) -> Value:
    """Read a Python list of numbers, or of equal lists, as an array. Leave all else as it is."""
    if not (isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1):
        return value
    parts = [stacked(item) for item in value]
    if not all(map(is_numeric, parts)) or len({part.shape for part in parts}) > 1:
        return value
    if not parts:
        return np.zeros(0)
    return np.stack(parts).ravel() if parts[0].shape == (1, 1) else np.stack(parts)


def _same_shape(expected: tuple[int, ...], got: tuple[int, ...], mentions: set[str]) -> bool:
    if expected == got:
        return True
    if 0 in expected and 0 in got:
        if len(expected) > 1 and len(got) > 1:
            mentions.add("it gives an empty value of another shape")
        return True
    if [n for n in expected if n != 1] != [n for n in got if n != 1]:
        return False
    if len(expected) == len(got) == 2:
        mentions.add(
            "it gives a row for a column" if got[0] == 1 else "it gives a column for a row"
        )
    elif min(len(expected), len(got)) > 1 and any(a != b for a, b in zip(expected, got)):  # noqa: B905
        mentions.add("it gives dimensions of length one in other places")
    return True


def _same_class(expected: Value, got: Value, mentions: set[str]) -> bool:
    # Octave itself makes a 1x1 result full, and a complex one real if it can.
    if is_sparse(expected) != is_sparse(got) and math.prod(got.shape) > 1:
        mentions.add("it gives sparse for full" if is_sparse(got) else "it gives full for sparse")
    if (expected.dtype.kind == "c") != (got.dtype.kind == "c") and math.prod(got.shape) > 1:
        mentions.add(
            "it gives complex for real" if got.dtype.kind == "c" else "it gives real for complex"
        )
    wanted, given = class_name(expected), class_name(got)
    # int64 is how Python spells any whole number.
    if wanted == given or {wanted, given} == {"double", "int64"} or 0 in expected.shape:
        return True
    if "single" in (wanted, given) or (given == "double" and "int" in wanted):
        return False
    if "int" in wanted and "int64" not in (wanted, given):
        return False
    mentions.add(f"it gives {given} for {wanted}")
    return True
