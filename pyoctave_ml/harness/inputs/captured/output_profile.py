"""How the reference behaved in the script. Behaving otherwise is a sign of invalid input."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from pyoctave_ml.harness.compare.rounding import magnitude
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.reasons import Discard, Edge
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.values import Arguments, is_numeric, leaves


class _Trait(Enum):
    COMPLEX = auto()
    NAN = auto()
    HUGE = auto()
    INFINITE = auto()


_VAST = {_Trait.HUGE, _Trait.INFINITE}


class OutputProfile:
    """Inf is an answer like any other if the code `writes_infinity`, as for a node out of reach."""

    def __init__(self, answers: Sequence[Arguments], *, writes_infinity: bool = False) -> None:
        # Dividing by a rounding error gives a number about this much too large.
        self._huge = 1e12 * max([1.0, *map(magnitude, answers)])
        self._traits = {trait for outputs in answers for trait in _traits(outputs, self._huge)}
        if self._traits & _VAST:  # Rounding decides which of the two a pole gives.
            self._traits |= _VAST
        if writes_infinity:
            self._traits.add(_Trait.INFINITE)
        # By output, the sizes that it had.
        self._sizes = [set(map(np.size, output)) for output in zip(*answers, strict=False)]

    def discard(self, case: Case, outputs: Arguments) -> Discard | None:
        """NaN is an answer that a port must give too, but for an interval that needs a length."""
        new = _traits(outputs, self._huge) - self._traits
        if _Trait.COMPLEX in new:
            return Discard.NEWLY_COMPLEX
        if new & _VAST:
            return Discard.NEWLY_HUGE
        if _Trait.NAN in new and case.edge == Edge.EMPTY_INTERVAL:
            return Discard.NOT_FINITE
        is_emptied = case.edge == Edge.NEW_SIGNS and {1} in self._emptied(outputs)
        return Discard.NEWLY_EMPTY if is_emptied else None

    def is_usual(self, outcome: Outcome, *, may_be_empty: bool = True) -> bool:
        """An empty result is never usual in place of a scalar."""
        return (
            outcome.status is CallStatus.RETURNED
            and _traits(outcome.outputs, self._huge) <= self._traits
            and all(may_be_empty and sizes != {1} for sizes in self._emptied(outcome.outputs))
        )

    def _emptied(self, outputs: Arguments) -> list[set[int]]:
        """The former sizes of each output that is empty for the first time."""
        pairs = zip(outputs, self._sizes, strict=False)
        return [sizes for output, sizes in pairs if 0 not in sizes and not np.size(output)]


def _traits(outputs: Arguments, huge: float) -> set[_Trait]:
    traits = set()
    for array in (leaf for output in outputs for leaf in leaves(output) if is_numeric(leaf)):
        if array.dtype.kind == "c":
            traits.add(_Trait.COMPLEX)
        if array.dtype.kind in "fc" and not float(np.abs(array).max(initial=0)) < huge:
            if np.isnan(array).any():
                traits.add(_Trait.NAN)
            if np.isinf(array).any():
                traits.add(_Trait.INFINITE)
            if (np.abs(array[np.isfinite(array)]).astype(float) >= huge).any():
                traits.add(_Trait.HUGE)
    return traits
