"""Calls of a form that the script never made, and that the code is plainly written for.

People try a solver of systems on a single equation, and leave an option as `[]`. Code that asks
for an argument's length, or whether it is empty, has more to it, and so must its port.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.runtime.protocol.values import Arguments, Value, handles_in, is_numeric
from pyoctave_ml.syntax.uses import Use

# These keep a number's sign, and keep it whole, or below 1, if it was. Their length is seldom tied
# to another size by chance.
_FOR_WHOLE = (1.0, 3.0, 2.0, 5.0, 4.0, 1.0, 2.0)
_FOR_FRACTION = (1.0, 0.4, 0.7, 0.2, 0.9, 0.5, 0.3)
_FOR_EMPTY = 2.0  # It serves as a count, a subscript or an amount.


def widened(
    calls: Sequence[Arguments], facts: CodeFacts, is_valid: Callable[[Arguments], bool]
) -> Iterator[tuple[Arguments, Edge]]:
    """The first call, with one argument changed at a time."""
    first = calls[0] if calls else ()
    takes_vectors = all(handle.usage.is_elementwise for handle in handles_in(first))
    for place, name in enumerate(facts.signature.inputs[: len(first)]):
        passed = [call[place] for call in calls if place < len(call)]
        if takes_vectors and facts.has_use(name, Use.MEASURED) and _all_are((1, 1), passed):
            row = first[place] * (_FOR_FRACTION if first[place] % 1 else _FOR_WHOLE)
            values, edge = [row.T, row], Edge.VECTOR
        elif facts.may_be_left_empty(name) and _all_are((0, 0), passed):
            values, edge = [np.full((1, 1), _FOR_EMPTY)], Edge.FILLED
        else:
            continue
        tried = ((*first[:place], value, *first[place + 1 :]) for value in values)
        if call := next(filter(is_valid, tried), None):
            yield call, edge


def _all_are(shape: tuple[int, int], values: Sequence[Value]) -> bool:
    return all(
        is_numeric(v) and v.dtype == float and v.shape == shape and np.isfinite(v).all()
        for v in values
    )
