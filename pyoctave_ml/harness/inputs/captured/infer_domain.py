"""Arguments that are like a captured one, keeping what may have made it valid."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import IntEnum, auto

import numpy as np

from pyoctave_ml.harness.inputs.captured.flatten import Leaf
from pyoctave_ml.harness.inputs.captured.size_relations import SizeRelations, is_option
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.domains import Columns, Domain, Numbers, OneOf, Range
from pyoctave_ml.harness.inputs.patterns import has_pattern
from pyoctave_ml.harness.inputs.sizes import ONE, Formula, constant, named
from pyoctave_ml.harness.inputs.spec import Argument
from pyoctave_ml.runtime.protocol.values import Array, is_sparse


class Liberty(IntEnum):
    """A way of departing from the captured values that the reference must first tolerate."""

    SIGNED = auto()
    ZEROS = auto()
    FREE_TEXT = auto()
    LOOSE = auto()  # Without an order or a dominant diagonal.
    EXCESS = auto()  # A count beyond the size that bounded it.


_LABEL_NAME = re.compile(
    r"y(_?(true|pred|hat|val|test|train))?|g|.*(label|idx|index|indices|class|group|cluster|ids).*",
    re.I,
)
_DOMINANT = "diagonally dominant"
_ORDERS = ("increasing", "sorted", "descending")
_VECTOR_PATTERNS = (*_ORDERS, "permutation", "sums to one", "orthonormal")
_MATRIX_PATTERNS = (
    *("upper", "lower", "tridiagonal", "symmetric", "zero diagonal", _DOMINANT),
    *("positive definite", "rows sum to one", "columns sum to one", "sums to one", "one-hot"),
    *("orthonormal", "with ones"),
)


def liberties(k: int, relations: SizeRelations, facts: CodeFacts) -> list[Liberty]:
    """The liberties that are worth trying on a leaf."""
    leaf, leaves = relations.leaves[k], relations.leaves
    if isinstance(leaf.samples[0], str):
        # Octave counts bytes where Python counts letters, so other text is not made up.
        is_text = any(leaf.samples) and not facts.modes_beside(leaf.samples)
        return [Liberty.FREE_TEXT] if is_text and "".join(leaf.samples).isascii() else []
    if not leaf.arrays or _is_labels(k, relations) or (leaf.is_scalar and is_option(leaf)):
        return []
    if leaf.is_scalar and not all(other.is_scalar for other in leaves):
        # Beside arrays, a scalar is a parameter, and its sign has a meaning.
        return (
            [Liberty.EXCESS] if k in relations.scalars and facts.expects_excess(leaf.name) else []
        )
    patterns = _patterns(leaf)
    is_alone = sum(bool(other.arrays) and not other.is_scalar for other in leaves) == 1
    is_ordered = is_alone and not facts.needs_order and any(p in _ORDERS for p in patterns)
    tried = []
    if is_ordered or (_DOMINANT in patterns and not facts.needs_dominance):
        tried.append(Liberty.LOOSE)
    if np.nanmin(leaf.numbers, initial=1) >= 0 and leaf.samples[0].dtype.kind in "fi":
        if leaf.numbers.all() and k not in relations.scalars:
            tried.append(Liberty.ZEROS)
        if not (facts.is_amount(leaf.name) or any("sum" in pattern for pattern in patterns)):
            tried.append(Liberty.SIGNED)
    return tried


def like(
    k: int,
    relations: SizeRelations,
    shape: tuple[Formula, ...],
    taken: Collection[Liberty],
    facts: CodeFacts,
) -> Argument:
    """Describe leaf k."""
    leaf = relations.leaves[k]
    first = leaf.samples[0]
    if Liberty.FREE_TEXT in taken:
        text = "".join(leaf.samples)[:500]
        letters = OneOf(tuple(float(ord(c)) for c in text + text[:3].swapcase()))
        return Argument(leaf.name, (ONE, named(f"text{k}")), letters, cast="text")
    if isinstance(first, str):
        modes = facts.modes_beside(leaf.samples)
        return Argument(leaf.name, options=tuple(dict.fromkeys([*leaf.samples, *modes])))
    if not leaf.arrays or not np.isfinite(leaf.numbers).any():
        return Argument(leaf.name, options=leaf.samples)
    cast = "sparse" if is_sparse(first) else "complex" if first.dtype.kind == "c" else ""
    cast = cast or ("" if first.dtype == float else first.dtype.name)
    dropped = {*_ORDERS, _DOMINANT} if Liberty.LOOSE in taken else set()
    if Liberty.SIGNED in taken:
        dropped.add("permutation")
    patterns = tuple(pattern for pattern in _patterns(leaf) if pattern not in dropped)
    return Argument(leaf.name, shape, _domain(k, relations, taken, facts.numbers), patterns, cast)


def mixed_columns(leaf: Leaf) -> bool:
    """Whether a table has columns of labels beside columns of measurements."""
    if not leaf.arrays or leaf.is_vector or leaf.arrays[0].ndim > 2 or leaf.is_whole:
        return False
    if len({array.shape[1] for array in leaf.arrays}) > 1 or leaf.arrays[0].shape[1] > 20:
        return False
    table = np.vstack(leaf.arrays)
    is_table = table.dtype == float and len(leaf.arrays[0]) > table.shape[1]
    return is_table and any(_look_like_labels(column) for column in table.T)


def _patterns(leaf: Leaf) -> list[str]:
    if leaf.is_scalar or leaf.numbers.size > 10**7 or np.ptp(leaf.numbers) == 0:
        return []
    options: Sequence[str] = _VECTOR_PATTERNS if leaf.is_vector else _MATRIX_PATTERNS
    if leaf.arrays[0].dtype.kind == "c":
        options = () if leaf.is_vector else ("symmetric",)
    found = [
        name
        for name in options
        if name not in ("orthonormal", "positive definite") or max(leaf.arrays[0].shape) <= 2000
        if name != "tridiagonal" or min(leaf.arrays[0].shape) > 2
        if all(has_pattern(array, name) for array in leaf.arrays)
    ]
    if leaf.is_vector and _look_like_labels(leaf.numbers):
        return []
    if "one-hot" in found:
        return ["one-hot"]
    return found[:1] if found and found[0] in _ORDERS else found


def _look_like_labels(numbers: Array) -> bool:
    """Few values, repeated, counted without a gap from 0 or 1."""
    values = np.unique(numbers).tolist()
    counted = values in ([-1, 1], list(range(len(values))), list(range(1, len(values) + 1)))
    return counted and len(values) > 1 and (len(values) == 2 or 1.5 * len(values) <= numbers.size)


def _is_labels(k: int, relations: SizeRelations) -> bool:
    leaf = relations.leaves[k]
    if leaf.is_scalar or not leaf.is_whole:
        return False
    if leaf.samples[0].dtype == bool or (_look_like_labels(leaf.numbers) and leaf.numbers.size > 2):
        return True
    named_so = _LABEL_NAME.fullmatch(leaf.name) and leaf.numbers.min() >= 0
    repeats = np.unique(leaf.numbers).size < leaf.numbers.size
    return bool(named_so and (repeats or len(leaf.name) > 1) and relations.bound(k))


def _domain(
    k: int, relations: SizeRelations, taken: Collection[Liberty], marks: Sequence[float]
) -> Domain:
    leaf = relations.leaves[k]
    values = tuple(np.unique(leaf.numbers).tolist())
    if leaf.samples[0].dtype == bool:
        return OneOf((0.0, 1.0))
    if leaf.is_scalar and leaf.is_whole and is_option(leaf):
        return OneOf(values)
    if k in relations.scalars and Liberty.SIGNED not in taken:
        return Range(relations.scalars[k].formula(), relations.scalars[k].formula())
    if mixed_columns(leaf):
        columns = np.vstack(leaf.arrays).T
        return Columns(
            tuple(
                OneOf(tuple(np.unique(c))) if _look_like_labels(c) else _numbers(c, (), marks)
                for c in columns
            )
        )
    if (
        leaf.is_whole
        and not leaf.is_scalar
        and not {*taken} - {Liberty.LOOSE}
        and leaf.samples[0].dtype == float
    ):
        bound = relations.bound(k) if values[0] >= 0 else None
        if values in ((0, 1), (-1, 1)) or (_is_labels(k, relations) and not bound):
            return OneOf(values)
        if bound and (bound[1] or values[0] > 0 or _is_labels(k, relations)):
            # Counted from zero, the values stayed one short of their bound unless they reached it.
            short = values[0] == 0 and not bound[1]
            top = bound[0].combine("-", ONE) if short else bound[0]
            return Range(constant(min(int(values[0]), 1)), top)
    numbers = _numbers(leaf.numbers, taken, marks)
    dtype = leaf.samples[0].dtype
    if dtype.kind in "iu" and dtype.itemsize <= 2:  # Small integers are there to saturate.
        low, high = float(np.iinfo(dtype).min), float(np.iinfo(dtype).max)
        numbers = replace(numbers, low=max(numbers.low, low), high=high, open_high=False)
    return numbers


def _numbers(sample: Array, taken: Collection[Liberty], marks: Sequence[float]) -> Numbers:
    finite = sample[np.isfinite(sample)]
    oddities = tuple(np.unique(sample[~np.isfinite(sample)]).tolist())
    if not finite.size:
        return Numbers(oddities=oddities)
    whole, centre = bool((finite % 1 == 0).all() and finite.any()), float(finite.mean())
    spread = float(finite.std()) if finite.size > 2 else 0.0
    spread = spread if spread > 1e-12 * abs(centre) else max(abs(centre) / 2, np.ptp(finite)) or 1.0
    numbers = Numbers(
        centre=centre, spread=max(spread, 2.0 * whole), whole=whole, oddities=oddities
    )
    closed = Liberty.ZEROS in taken or Liberty.SIGNED in taken
    if Liberty.SIGNED in taken:
        numbers = replace(numbers, centre=0.0, spread=math.hypot(centre, numbers.spread))
    elif finite.any() and finite.min() >= 0:
        numbers = replace(numbers, low=0.0, open_low=not closed and finite.min() > 0)
        if finite.max() <= 1 and not whole:
            numbers = replace(numbers, high=1.0, open_high=finite.max() < 1)
    elif finite.max() < 0:
        numbers = replace(numbers, high=0.0, open_high=True)
    elif np.abs(finite).max() <= 1 and finite.any() and not whole:
        numbers = replace(numbers, low=-1.0, high=1.0, open_low=True, open_high=True)
    # A threshold in the code is met exactly, and passed.
    scale = math.hypot(numbers.centre, numbers.spread)
    near = [mark for mark in marks if not mark or scale / 100 <= mark <= 10 * scale]
    near += [1.25 * mark for mark in near if mark > numbers.centre + 2 * numbers.spread]
    return replace(numbers, landmarks=tuple(near))
