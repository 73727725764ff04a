"""Arguments that are like a captured one, keeping what may have made it valid."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import IntEnum, auto

import numpy as np

from pyoctave_ml.harness.inputs.captured.size_relations import SizeRelations, is_option
from pyoctave_ml.harness.inputs.captured.structure import (
    DOMINANT,
    ORDERS,
    UNIT_DIAGONAL,
    is_geometric,
    look_like_labels,
)
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.domains import Columns, Domain, Numbers, OneOf, Range
from pyoctave_ml.harness.inputs.sizes import ONE, Formula, constant, named
from pyoctave_ml.harness.inputs.spec import Argument
from pyoctave_ml.runtime.protocol.values import Array, is_sparse
from pyoctave_ml.syntax.uses import Use

_ENOUGH = 200_000
_COUNTING = (Use.SUBSCRIPT, Use.SIZE, Use.DIMENSION, Use.MATCHED, Use.TESTED)


class Liberty(IntEnum):
    """A way of departing from the captured values that the reference must first tolerate."""

    SIGNED = auto()
    ZEROS = auto()
    FREE_TEXT = auto()
    LOOSE = auto()  # Without an order or a dominant diagonal.
    EXCESS = auto()  # A count beyond the size that bounded it.
    FRACTIONS = auto()  # For whole numbers that the code only computes with.
    WEIGHTS = auto()  # Any positive numbers for the ones of a matrix of zeros and ones.


def liberties(k: int, relations: SizeRelations, facts: CodeFacts) -> list[Liberty]:
    """The liberties that are worth trying on a leaf."""
    leaf, leaves = relations.leaves[k], relations.leaves
    if isinstance(leaf.samples[0], str):
        # Octave counts bytes where Python counts letters, so other text is not made up.
        is_text = any(leaf.samples) and not facts.modes_beside(leaf.samples)
        return [Liberty.FREE_TEXT] if is_text and "".join(leaf.samples).isascii() else []
    patterns = relations.patterns[k]
    if not leaf.arrays or is_geometric(patterns) or _is_labels(k, relations, facts):
        return []
    if leaf.is_scalar and leaf.is_whole and is_option(leaf, facts):
        return []
    if leaf.is_scalar and not all(other.is_scalar for other in leaves):
        # Beside arrays, a scalar is a parameter, and its sign has a meaning.
        return (
            [Liberty.EXCESS] if k in relations.scalars and facts.expects_excess(leaf.name) else []
        )
    is_alone = sum(bool(other.arrays) and not other.is_scalar for other in leaves) == 1
    # Of nodes and the values at them, only the first must be in order.
    follows_nodes = any(
        other.is_vector and other.arrays[0].shape == leaf.arrays[0].shape and {*ORDERS} & {*own}
        for other, own in zip(leaves[:k], relations.patterns, strict=False)
    )
    is_ordered = any(p in ORDERS for p in patterns) and not facts.needs_order(leaf.name)
    is_ordered &= is_alone or (follows_nodes and not facts.stops_by_itself)
    tried = []
    if is_ordered or (DOMINANT in patterns and not facts.has_use(leaf.name, Use.DIVISOR)):
        tried.append(Liberty.LOOSE)
    is_negative = leaf.numbers.size > 1 and (leaf.numbers < 0).all()
    if (is_negative or np.nanmin(leaf.numbers, initial=1) >= 0) and leaf.samples[
        0
    ].dtype.kind in "fi":
        if leaf.numbers.all() and k not in relations.scalars:
            tried.append(Liberty.ZEROS)
        if not (
            facts.has_use(leaf.name, Use.WEIGHT) or any("sum" in pattern for pattern in patterns)
        ):
            tried.append(Liberty.SIGNED)
    return tried


def fractions(k: int, relations: SizeRelations, facts: CodeFacts) -> Liberty | None:
    """People try their code on whole numbers, though it is seldom meant only for them."""
    leaf = relations.leaves[k]
    if not leaf.is_whole or leaf.samples[0].dtype != float:
        return None
    if _is_a_network(k, relations) and np.isin(leaf.numbers, (0, 1)).all():
        return Liberty.WEIGHTS if 0 in facts.usage(leaf.name).literals else None
    if facts.handles and _is_an_interval(k, relations, facts):
        return Liberty.FRACTIONS
    if facts.has_use(leaf.name, *_COUNTING) or facts.works_on_whole_numbers:
        return None
    if leaf.is_scalar:
        is_free = _is_a_quantity(k, relations, facts)
    else:
        patterns = relations.patterns[k]
        is_special = is_geometric(patterns) or "permutation" in patterns
        is_special = is_special or _is_labels(k, relations, facts)
        is_free = _is_an_interval(k, relations, facts) or not is_special
    return Liberty.FRACTIONS if is_free else None


def _is_a_quantity(k: int, relations: SizeRelations, facts: CodeFacts) -> bool:
    """A count may be only computed with too, as in `n * (n + 1) / 2`, and so may a flag that is
    seen both on and off. But 0 is seldom a count, and nor is a number beside a function."""
    leaf = relations.leaves[k]
    if not facts.has_use(leaf.name, Use.COMPUTED) or set(leaf.numbers) in ({0, 1}, {-1, 1}):
        return False
    sizes = {name for relation in relations.slots.values() for name in relation.factors}
    is_a_size = k in relations.scalars and sizes.intersection(relations.scalars[k].factors)
    return not is_a_size and (leaf.numbers.min() <= 0 or bool(facts.handles))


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
    dropped = {*ORDERS, DOMINANT} if Liberty.LOOSE in taken else set()
    if Liberty.SIGNED in taken:
        dropped.add("permutation")
    if facts.has_use(leaf.name, Use.DIVISOR):  # Code that divides by them expects other numbers.
        dropped.add(UNIT_DIAGONAL)
    patterns = tuple(pattern for pattern in relations.patterns[k] if pattern not in dropped)
    if _is_an_interval(k, relations, facts):
        ends = _numbers(leaf.numbers, {Liberty.FRACTIONS}.intersection(taken), ())
        return Argument(leaf.name, shape, ends, ("increasing",))
    return Argument(leaf.name, shape, _domain(k, relations, taken, facts), patterns, cast)


def column_domains(k: int, relations: SizeRelations, facts: CodeFacts) -> list[Domain]:
    """One for each column, if leaf k is a table with labels or indices beside measurements."""
    leaf = relations.leaves[k]
    if not leaf.arrays or leaf.is_vector or leaf.arrays[0].ndim > 2:
        return []
    widths = {array.shape[1] for array in leaf.arrays}
    if len(widths) > 1 or max(widths) > 20 or is_geometric(relations.patterns[k]):
        return []
    if leaf.arrays[0].dtype != float or leaf.is_scalar:
        return []
    has_indices = facts.has_use(leaf.name, Use.SUBSCRIPT)
    may_have_labels = not leaf.is_whole and len(leaf.arrays[0]) > max(widths)
    domains: list[Domain] = []
    kinds = set()
    for place, column in enumerate(np.vstack(leaf.arrays).T):
        is_index = has_indices and bool(((column >= 1) & (column % 1 == 0)).all())
        if is_index and (bound := relations.bound(k, [a[:, place] for a in leaf.arrays])):
            domains.append(Range(ONE, bound[0]))
        elif may_have_labels and look_like_labels(column):
            domains.append(OneOf(tuple(np.unique(column))))
        else:
            numbers = _numbers(column, (), facts.numbers)
            domains.append(replace(numbers, low=1.0, open_low=False) if is_index else numbers)
        kinds.add((type(domains[-1]), is_index))
    return domains if len(kinds) > 1 else []


def _is_a_network(k: int, relations: SizeRelations) -> bool:
    """Whether leaf k is a matrix with many zeros, in places that no pattern explains."""
    leaf = relations.leaves[k]
    if not leaf.arrays or leaf.samples[0].dtype != float or min(leaf.arrays[0].shape) < 4:
        return False
    is_scattered = set(relations.patterns[k]) <= {"symmetric", "zero diagonal"}
    return is_scattered and 1 / 3 <= np.mean(leaf.numbers == 0) < 1


def _is_an_interval(k: int, relations: SizeRelations, facts: CodeFacts) -> bool:
    """A row of two whole numbers that starts at 0 or below, such as `[0 1]`, is no labels."""
    leaf = relations.leaves[k]
    if not leaf.is_whole or leaf.samples[0].dtype != float:
        return False
    is_pair = all(array.shape == (1, 2) and array[0, 0] < array[0, 1] for array in leaf.arrays)
    # A solver may compare a time with the next, to see that its steps have become too small.
    is_counting = facts.has_use(leaf.name, Use.SIZE, *[Use.MATCHED] * (not facts.handles))
    return is_pair and leaf.arrays[0][0, 0] <= 0 and not is_counting


def _is_labels(k: int, relations: SizeRelations, facts: CodeFacts) -> bool:
    leaf = relations.leaves[k]
    if leaf.is_scalar or not leaf.is_whole:
        return False
    if leaf.samples[0].dtype == bool or (look_like_labels(leaf.numbers) and leaf.numbers.size > 2):
        return True
    repeats = np.unique(leaf.numbers).size < leaf.numbers.size
    uses = (Use.SUBSCRIPT, Use.MATCHED) if repeats else (Use.SUBSCRIPT,)
    return bool(facts.has_use(leaf.name, *uses) and leaf.numbers.min() >= 0 and relations.bound(k))


def _domain(
    k: int, relations: SizeRelations, taken: Collection[Liberty], facts: CodeFacts
) -> Domain:
    leaf, marks = relations.leaves[k], facts.numbers
    values = tuple(np.unique(leaf.numbers).tolist()) if leaf.is_whole else ()
    if leaf.samples[0].dtype == bool:
        return OneOf((0.0, 1.0))
    if Liberty.WEIGHTS in taken:
        return Numbers(low=0.0, zeros=float(np.mean(leaf.numbers == 0)))
    if Liberty.FRACTIONS in taken and leaf.is_scalar:
        numbers = _numbers(leaf.numbers, taken, marks)
        # A lone 0 may be a penalty that is off. Beside a function it is a place, of either sign.
        return numbers if leaf.numbers.any() or facts.handles else replace(numbers, low=0.0)
    if is_geometric(relations.patterns[k]):
        return Numbers(spread=float(np.sqrt(np.mean(leaf.numbers**2))))
    if leaf.is_scalar and leaf.is_whole and is_option(leaf, facts):
        return OneOf(tuple(sorted({*values, *(facts.choices(leaf.name) or ())})))
    if k in relations.scalars and Liberty.SIGNED not in taken:
        return Range(relations.scalars[k].formula(), relations.scalars[k].formula())
    if columns := column_domains(k, relations, facts):
        return Columns(tuple(columns))
    if (
        leaf.is_whole
        and not leaf.is_scalar
        and not {*taken} - {Liberty.LOOSE}
        and leaf.samples[0].dtype == float
    ):
        bound = relations.bound(k) if values[0] >= 0 else None
        if values in ((0, 1), (-1, 1)) or (_is_labels(k, relations, facts) and not bound):
            return OneOf(values)
        if bound and (bound[1] or values[0] > 0 or _is_labels(k, relations, facts)):
            # Counted from zero, the values stayed one short of their bound unless they reached it.
            short = values[0] == 0 and not bound[1]
            top = bound[0].combine("-", ONE) if short else bound[0]
            return Range(constant(min(int(values[0]), 1)), top)
    numbers = _numbers(leaf.numbers, taken, marks)
    if _is_a_network(k, relations):
        numbers = replace(numbers, zeros=float(np.mean(leaf.numbers == 0)))
    dtype = leaf.samples[0].dtype
    if dtype.kind in "iu" and dtype.itemsize <= 2:  # Small integers are there to saturate.
        low, high = float(np.iinfo(dtype).min), float(np.iinfo(dtype).max)
        numbers = replace(numbers, low=max(numbers.low, low), high=high, open_high=False)
    return numbers


def _numbers(sample: Array, taken: Collection[Liberty], marks: Sequence[float]) -> Numbers:
    is_finite = np.isfinite(sample)
    finite, oddities = sample[is_finite], tuple(np.unique(sample[~is_finite]).tolist())
    if finite.size > _ENOUGH:  # An even share of them tells as much, with the two ends.
        finite = np.r_[finite[:: 2 * (finite.size // _ENOUGH) + 1], finite.min(), finite.max()]
    if not finite.size:
        return Numbers(oddities=oddities)
    whole = bool((finite % 1 == 0).all() and finite.any()) and Liberty.FRACTIONS not in taken
    centre = float(finite.mean())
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
        numbers = replace(numbers, high=0.0, open_high=not closed)
    elif np.abs(finite).max() <= 1 and finite.any() and not whole:
        is_open = bool(np.abs(finite).max() < 1)
        numbers = replace(numbers, low=-1.0, high=1.0, open_low=is_open, open_high=is_open)
    # A threshold in the code is met exactly, and passed.
    scale = math.hypot(numbers.centre, numbers.spread)
    near = [mark for mark in marks if not mark or scale / 100 <= mark <= 10 * scale]
    near += [1.25 * mark for mark in near if mark > numbers.centre + 2 * numbers.spread]
    return replace(numbers, landmarks=tuple(near))
