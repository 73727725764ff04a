"""The ways to call a port that could be a bug, and so count only if the user declares them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding, Part, is_vector, sizes_in, without_lead
from pyoctave_ml.harness.calling.signatures import orders_by_name, reorderings
from pyoctave_ml.harness.calling.ways import is_matrix, subsets
from pyoctave_ml.harness.checks import Check, ExpectedCase
from pyoctave_ml.harness.compare.alignment import stacked
from pyoctave_ml.harness.inputs.language import NO_SIZE_NAMES
from pyoctave_ml.runtime.protocol.roles import LABELS, SCALARS, Role
from pyoctave_ml.runtime.protocol.values import Value, is_numeric

_DECLARATIONS = 128
_LABELS_AND_COUNT = (Role.LABEL_VECTOR, Role.COUNT)


def declarations(port: Binding, check: Check, cases: Sequence[ExpectedCase]) -> list[Binding]:
    """The port as it is, and then with all that these cases allow. The fewest changes are first."""
    counted = [(), *subsets(labels_of(port, check, cases))]
    if check.unrolled:
        layouts = [dict(some) for some in subsets(list(check.unrolled.items()))]
    else:
        layouts = list(_layouts(port, cases))
    layouts = [{}, *(layout for layout in layouts if not layout.keys() & port.row_major)]
    ways = [
        replace(
            port,
            parts=parts,
            zero_based=port.zero_based.union(names),
            row_major={**port.row_major, **layout},
        )
        for parts, layout, names in product(_arrangements(port, cases), layouts, counted)
    ]
    return sorted(ways, key=lambda way: count_changes(port, way))[:_DECLARATIONS]


def labels_of(port: Binding, check: Check, cases: Sequence[ExpectedCase]) -> list[str]:
    """The arguments and outputs that might yet be declared 0-based."""
    labels = check.labels if check.suite else _labels(port, cases)
    return [name for name in labels if name not in port.zero_based]


def count_changes(port: Binding, way: Binding) -> int:
    rearranged = sum(a != b for a, b in zip(port.parts[0], way.parts[0], strict=True))
    return rearranged + (way.zero_based != port.zero_based) + (way.row_major != port.row_major)


def _arrangements(port: Binding, cases: Sequence[ExpectedCase]) -> Iterator[tuple[Part, ...]]:
    """A mapping gives arguments and outputs by name, so each needs one."""
    signature, first = port.signature, port.parts[0]
    orders, with_ones, outputs = [first.order], [first.with_ones], [first.outputs]
    one_hot = [first.one_hot]
    if all(map(_is_usable, signature.inputs)):
        count = max(len(expected.case.arguments) for expected in cases)
        if first.order is None:
            # If the names leave only one order, that needs no declaring.
            by_name = orders_by_name(first.function.signature, signature.inputs[:count])
            orders += [o for o in by_name if len(by_name) > 1 and list(o) != sorted(o)]
        lacking = [k for k in range(count) if all(_may_lack_ones(each, k) for each in cases)]
        if matrices := [k for k in lacking if any(_has_matrix_at(each, k) for each in cases)]:
            with_ones += [first.with_ones.union(some) for some in subsets(matrices)]
        one_hot += [] if first.one_hot else _labels_and_their_count(cases, count)
    if len(port.parts) == 1 and all(map(_is_usable, signature.outputs)):
        outputs += list(reorderings(len(signature.outputs)))[1:]
        if not (first.led or first.outputs) and (led := _leads(port, cases[0])):
            yield (first._replace(led=led),)
    # Orders are many and seldom right, so they change last.
    for order, output_order, hot, ones in product(orders, outputs, one_hot, with_ones):
        yield tuple(
            part._replace(
                order=part.order or order,
                with_ones=part.with_ones | ones,
                outputs=output_order,
                one_hot=hot,
            )
            for part in port.parts
        )


def _leads(port: Binding, expected: ExpectedCase) -> tuple[tuple[int, int], ...]:
    """The outputs that are the right size without a 0, or ones, in front."""
    (outcome,) = port.run([expected.case])
    pairs = enumerate(zip(expected.outputs, outcome.outputs, strict=False))
    return tuple(
        (place, first)
        for place, (want, have) in pairs
        for first in (0, 1)
        if is_numeric(want) and is_numeric(whole := stacked(have))
        if whole.size > want.size == without_lead(whole, first).size
    )


def _labels_and_their_count(cases: Sequence[ExpectedCase], count: int) -> list[tuple[int, ...]]:
    """The places of a vector of labels, and of a number that their largest reached."""

    def reaches(expected: ExpectedCase, labels: int, classes: int) -> bool:
        values, roles = expected.case.arguments, expected.case.roles
        if roles[labels : labels + 1] + roles[classes : classes + 1] != _LABELS_AND_COUNT:
            return False
        return bool(values[labels].max(initial=0) == values[classes].item())

    pairs = permutations(range(count), 2)
    return [pair for pair in pairs if 2 * sum(reaches(e, *pair) for e in cases) > len(cases)]


def _is_usable(name: str) -> bool:
    return name.isidentifier() and not name.startswith("vararg")


def _has_matrix_at(expected: ExpectedCase, place: int) -> bool:
    return any(map(is_matrix, expected.case.arguments[place : place + 1]))


def _may_lack_ones(expected: ExpectedCase, place: int) -> bool:
    given = expected.case.arguments[place : place + 1]
    return all(is_numeric(v) and v.ndim == 2 and not (v[:, :1] == 1).all() for v in given)


def _by_name(port: Binding, expected: ExpectedCase) -> Iterator[tuple[str, Value, Role]]:
    case, signature = expected.case, port.signature
    yield from zip(signature.inputs, case.arguments, case.roles, strict=False)
    for name, value in zip(signature.outputs, expected.outputs, strict=False):
        yield name, value, Role.BY_SHAPE


def _labels(port: Binding, cases: Sequence[ExpectedCase]) -> list[str]:
    """The arguments and outputs that always hold whole numbers from 1. A lone number must also be
    a place in some argument."""
    could_be: dict[str, bool] = {}
    for expected in cases:
        longest = max((np.size(value) for value in expected.case.arguments), default=0)
        for name, value, role in _by_name(port, expected):
            is_whole = is_numeric(value) and value.dtype.kind in "fiu" and not (value % 1).any()
            is_label = is_whole and (role in LABELS or (value >= 1).all())
            if is_label and role in SCALARS:
                is_label = (value <= longest).all()
            could_be[name] = could_be.get(name, _is_usable(name)) and bool(is_label)
    return [name for name, is_label in could_be.items() if is_label]


def _layouts(port: Binding, cases: Sequence[ExpectedCase]) -> Iterator[dict[str, str]]:
    """For the vectors whose length is always the product of the same two sizes, and the outputs
    that are matrices of two given sizes, which may have been filled by rows."""
    shapes: dict[str, list[str]] = {}
    unrolled = set()
    stated = [sizes_in(port.signature.inputs, expected.case.arguments) for expected in cases]
    # One row reads the same either way, and declaring it would only excuse a result too short.
    plural = {size for known in stated for size, count in known.items() if count > 1}
    for expected, known in zip(cases, stated, strict=True):
        for name, value, role in _by_name(port, expected):
            is_filled = is_matrix(value) and name not in port.signature.inputs
            if (is_filled or is_vector(value, role)) and _is_usable(name):
                unrolled.add(name)
            sizes = {
                size: count
                for size, count in known.items()
                if size in plural and (size in port.signature.inputs or not is_filled)
                if size not in (f"{name}_rows", f"{name}_columns", *NO_SIZE_NAMES)
            }
            fitting = list(_shapes_of(np.size(value), sizes))
            shapes[name] = [shape for shape in shapes.get(name, fitting) if shape in fitting]
    for names in subsets([name for name in shapes if name in unrolled and shapes[name]]):
        for shape in shapes[names[0]]:
            if all(shape in shapes[name] for name in names):
                yield dict.fromkeys(names, shape)


def _shapes_of(length: int, sizes: Mapping[str, int]) -> Iterator[str]:
    """Either side may have one more, for a bias."""
    for (rows, m), (columns, n) in permutations(sizes.items(), 2):
        if m * n == length:
            yield f"{rows} x {columns}"
        if m * (n + 1) == length:
            yield from (f"{rows} x {columns}+1", f"{columns}+1 x {rows}")
