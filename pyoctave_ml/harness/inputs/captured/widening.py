"""Calls that pass a vector where the script only ever passed one number.

People try a solver of systems on a single equation. Code that asks for an argument's length is
written for any length, so its port must take any too.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.runtime.protocol.values import Arguments, Value, handles_in, is_numeric
from pyoctave_ml.syntax.uses import Use

# These keep a number's sign, and keep it whole, or below 1, if it was.
_FOR_WHOLE, _FOR_FRACTION = (1.0, 3.0, 2.0, 5.0), (1.0, 0.4, 0.7, 0.2)


def with_a_vector(
    calls: Sequence[Arguments], facts: CodeFacts, is_valid: Callable[[Arguments], bool]
) -> Iterator[Arguments]:
    """The first call, once for each such argument: with a column there, or else with a row."""
    if not calls or not all(handle.usage.is_elementwise for handle in handles_in(calls[0])):
        return
    first = calls[0]
    for place, name in enumerate(facts.signature.inputs[: len(first)]):
        passed = [call[place] for call in calls if place < len(call)]
        if facts.has_use(name, Use.MEASURED) and all(map(_is_one_number, passed)):
            row = first[place] * (_FOR_FRACTION if first[place] % 1 else _FOR_WHOLE)
            tried = ((*first[:place], vector, *first[place + 1 :]) for vector in (row.T, row))
            if widened := next(filter(is_valid, tried), None):
                yield widened


def _is_one_number(value: Value) -> bool:
    is_real = is_numeric(value) and value.dtype == float
    return is_real and value.shape == (1, 1) and bool(np.isfinite(value))
