"""Whether a tall matrix must keep its rank, as it must for Gram-Schmidt or the normal equations.

Such code seldom raises if the columns depend on each other. It divides by a rounding error, and
two right versions then give different rubbish.
"""

from collections.abc import Callable, Sequence

import numpy as np

from pyoctave_ml.harness.compare.nudging import nudge
from pyoctave_ml.harness.inputs.captured.flatten import Group
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.protocol.outcomes import SINGULAR, Outcome
from pyoctave_ml.runtime.protocol.roles import by_shape
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value, is_numeric

_ULPS, _APART, _MOST_ELEMENTS = 32, 1e-3, 20_000
_TRIES = 10  # `chol` gets through a singular matrix every other time.


def has_full_rank(array: Value) -> bool:
    is_plain = is_numeric(array) and array.ndim == 2 and np.isfinite(array).all()
    return not is_plain or np.linalg.matrix_rank(array * 1.0) == array.shape[1]


def needs_full_rank(
    group: Group, k: int, probe: Callable[[Sequence[Case]], list[Outcome]], most: int
) -> bool:
    """Leaf k does if the reference is steady on it, but not once its last column is a mix of the
    others. That is tried at `most` so many times."""
    values = [leaf.samples[0] for leaf in group.leaves]
    if not all(map(_is_tall, group.leaves[k].samples)):
        return False
    mixed = values[k].copy()
    mixed[:, -1] = mixed[:, :-1] @ np.cos(np.arange(1, mixed.shape[1]))

    def is_steady(call: Arguments, runs: int) -> bool:
        nudged = (nudge(call, seed, _ULPS) for seed in range(1, runs + 1))
        first, *others = probe([Case(each, by_shape(len(call))) for each in nudged])
        return all(_are_alike(first, other) for other in others)

    dependent = group.assemble(*values[:k], mixed, *values[k + 1 :])
    return not is_steady(dependent, min(_TRIES, most)) and is_steady(group.calls[0], 2)


def _is_tall(value: Value) -> bool:
    is_matrix = is_numeric(value) and value.dtype == float and value.ndim == 2
    is_small = is_matrix and value.size <= _MOST_ELEMENTS
    return is_small and len(value) > value.shape[1] > 1 and has_full_rank(value)


def _are_alike(first: Outcome, second: Outcome) -> bool:
    """A decomposition may choose any signs."""
    if not (first.outputs and second.outputs) or SINGULAR in (first.flag, second.flag):
        return False
    return all(
        a.shape == b.shape and np.allclose(a, b, 0, _APART * a.max(initial=0))
        for a, b in zip(_sizes(first.outputs), _sizes(second.outputs), strict=False)
    )


def _sizes(outputs: Arguments) -> list[Array]:
    return [np.abs(each * 1.0) for each in outputs if is_numeric(each)]
