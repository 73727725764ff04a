"""What can be said of a case's arguments, in the user's names."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.names import padded
from pyoctave_ml.runtime.literals import number, summary
from pyoctave_ml.runtime.protocol.roles import LABELS, MATRICES, Role
from pyoctave_ml.runtime.protocol.values import Array, Value, is_numeric

_FEW = 16


class Quantity(NamedTuple):
    """`phrase` has a place for a bound, as in "x has {} rows"."""

    phrase: str
    is_count: bool = False


class Traits:
    """`facts` are the sentences that hold of one case, the plainest of each argument first.

    `quantities` has the values of each thing that can be measured: one, or an array's elements.
    """

    def __init__(self, case: Case, names: Sequence[str]) -> None:
        self.facts: dict[str, None] = {}
        self.quantities: dict[Quantity, Array] = {}
        self.arrays: dict[str, Array] = {}
        given = padded(names, len(case.arguments), "input")
        self._add(*(f"{name} is not given" for name in names[len(given) :] if name != "varargin"))
        for name, value, role in zip(given, case.arguments, case.roles, strict=True):
            self._note(name, value, role)
        for (a, x), (b, y) in combinations(list(self.arrays.items())[:_FEW], 2):
            self._add(*_relations(a, x, b, y))

    def shape_of(self, name: str) -> tuple[int, ...]:
        return self.arrays[name].shape if name in self.arrays else ()

    def _add(self, *facts: str) -> None:
        self.facts |= dict.fromkeys(facts)

    def _note(self, name: str, value: Value, role: Role) -> None:
        if isinstance(value, dict):
            for field, item in value.items():
                self._note(f"{name}.{field}", item, Role.BY_SHAPE)
        elif isinstance(value, str):
            self._add(f"{name} is {summary(value)}")
            self.quantities[Quantity(f"{name} has {{}} characters", True)] = np.array([len(value)])
        elif is_numeric(value) and not value.size:
            self._add(f"{name} is empty")
        elif is_numeric(value):
            self._note_array(name, value * 1.0, role)

    def _note_array(self, name: str, value: Array, role: Role) -> None:
        self.arrays[name] = value
        is_matrix = role in MATRICES or value.size not in value.shape
        is_scalar = role in (Role.SCALAR, Role.COUNT) or (role is Role.BY_SHAPE and value.size == 1)
        if not is_scalar:
            self._add(*_of_shape(name, value, is_matrix))
            counts = {"rows": len(value), "columns": value.shape[1]} if is_matrix else {}
            for unit, count in (counts | {"elements": value.size}).items():
                self.quantities[Quantity(f"{name} has {{}} {unit}", True)] = np.array([count])
        if np.iscomplexobj(value):
            self._add(f"{name} is complex")
            return
        subject = name if is_scalar else f"an element of {name}"
        self._add(*_of_elements(subject, value))
        self.quantities[Quantity(f"{subject} is {{}}", role is Role.COUNT)] = value.ravel()
        self.quantities[Quantity(f"{subject} is {{}} in magnitude")] = np.abs(value.ravel())
        if not is_scalar:
            self._add(*_of_whole(name, value, role, is_matrix))
            self.quantities[Quantity(f"the norm of {name} is {{}}")] = np.array(
                [np.linalg.norm(value)]
            )


def _holding(facts: dict[str, object]) -> Iterator[str]:
    return (fact for fact, holds in facts.items() if holds)


def _of_shape(name: str, value: Array, is_matrix: bool) -> Iterator[str]:
    rows, columns = value.shape[:2]
    if not is_matrix:
        yield f"{name} has {'one' if value.size == 1 else 'more than one'} element"
        yield f"{name} has an {'odd' if value.size % 2 else 'even'} number of elements"
        return
    for line, count in (("row", rows), ("column", columns)):
        yield f"{name} has {'one' if count == 1 else 'more than one'} {line}"
    yield from _holding(
        {
            f"{name} has one row or one column": 1 in (rows, columns),
            f"{name} is square": rows == columns,
            f"{name} is not square": rows != columns,
            f"{name} has more rows than columns": rows > columns,
            f"{name} has more columns than rows": rows < columns,
            f"{name} has an {'odd' if rows % 2 else 'even'} number of rows": True,
        }
    )


def _of_elements(subject: str, value: Array) -> Iterator[str]:
    yield from _holding(
        {
            f"{subject} is NaN": np.isnan(value).any(),
            f"{subject} is infinite": np.isinf(value).any(),
            f"{subject} is negative": (value < 0).any(),
            f"{subject} is zero": (value == 0).any(),
            f"{subject} is zero or negative": (value <= 0).any(),
        }
    )
    distinct = np.unique(value[np.isfinite(value) & (value != 0)])
    if distinct.size <= _FEW**2:
        yield from (f"{subject} is {number(each)}" for each in distinct)
    yield from _holding(
        {
            f"{subject} ends in .5": (value % 1 == 0.5).any(),
            f"{subject} is not a whole number": (value % 1 > 0).any(),
        }
    )


def _of_whole(name: str, value: Array, role: Role, is_matrix: bool) -> Iterator[str]:
    distinct, counts = np.unique(value, return_counts=True)
    is_zero, is_labels = value.ravel("F") == 0, role in LABELS and distinct[0] >= 0
    yield from _holding(
        {
            f"{name} is zero": is_zero.all(),
            f"every element of {name} is negative": (value < 0).all(),
            f"a group in {name} has one member": is_labels and counts.min() == 1,
            f"all elements of {name} are equal": distinct.size == 1,
            f"two elements of {name} are equal": counts.max() > 1,
            f"the largest element of {name} is tied": counts[-1] > 1,
            f"the smallest element of {name} is tied": counts[0] > 1,
            f"{name} sums to zero": value.sum() == 0,
        }
    )
    if is_matrix:
        for line, axis in (("row", 1), ("column", 0)):
            yield from _holding(
                {
                    f"a {line} of {name} is zero": (value == 0).all(axis).any(),
                    f"a {line} of {name} is constant": (np.ptp(value, axis) == 0).any(),
                    f"a {line} of {name} sums to zero": (value.sum(axis) == 0).any(),
                }
            )
    elif value.size <= _FEW:
        places = [(a, b) for a, b in combinations(range(value.size + 1), 2) if is_zero[a:b].all()]
        for start, stop in sorted(places, key=lambda place: place[0] - place[1]):
            span = f"{start + 1}:{stop}" if stop > start + 1 else stop
            yield f"{name}({span}) is zero"


def _relations(a: str, x: Array, b: str, y: Array) -> Iterator[str]:
    if x.size == y.size == 1 and np.isrealobj(x + y):
        yield from _holding(
            {
                f"{a} equals {b}": x == y,
                f"{a} is less than {b}": x < y,
                f"{a} is more than {b}": x > y,
            }
        )
    if (x.size > 1 or y.size > 1) and np.isin(x, y).any():
        one, other = (n if v.size == 1 else f"an element of {n}" for n, v in ((a, x), (b, y)))
        yield f"{one} equals {other}"
