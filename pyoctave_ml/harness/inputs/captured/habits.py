"""How the reference behaved in the script. Behaving otherwise is a sign of invalid input."""

from collections.abc import Sequence

import numpy as np

from pyoctave_ml.harness.agreement.rounding import magnitude
from pyoctave_ml.harness.inputs.cases import NEW_SIGNS, Case
from pyoctave_ml.worker.outcomes import Outcome, Status
from pyoctave_ml.worker.values import Arguments, is_numeric, leaves


class Habits:
    def __init__(self, answers: Sequence[Arguments]) -> None:
        # Dividing by a rounding error gives a number about this much too large.
        self._huge = 1e12 * max([1.0, *map(magnitude, answers)])
        self._traits = {trait for outputs in answers for trait in _traits(outputs, self._huge)}
        # By output, the sizes that it had.
        self._sizes = [set(map(np.size, output)) for output in zip(*answers, strict=False)]

    def doubt(self, case: Case, outputs: Arguments) -> str:
        """Why a case is no evidence. NaN is an answer that a port must give too."""
        new = sorted(_traits(outputs, self._huge) - self._traits - {"NaN"})
        new += ["nothing for a number"] * (case.edge == NEW_SIGNS and {1} in self._emptied(outputs))
        return f"the reference gives {new[0]}, as it never did in the script" if new else ""

    def is_usual(self, outcome: Outcome, *, may_be_empty: bool = True) -> bool:
        """An empty result is never usual in place of a scalar."""
        return (
            outcome.status is Status.RETURNED
            and _traits(outcome.outputs, self._huge) <= self._traits
            and all(may_be_empty and sizes != {1} for sizes in self._emptied(outcome.outputs))
        )

    def _emptied(self, outputs: Arguments) -> list[set[int]]:
        """The former sizes of each output that is empty for the first time."""
        pairs = zip(outputs, self._sizes, strict=False)
        return [sizes for output, sizes in pairs if 0 not in sizes and not np.size(output)]


def _traits(outputs: Arguments, huge: float) -> set[str]:
    traits = set()
    for array in (leaf for output in outputs for leaf in leaves(output) if is_numeric(leaf)):
        if array.dtype.kind == "c":
            traits.add("complex numbers")
        if array.dtype.kind in "fc" and not float(np.abs(array).max(initial=0)) < huge:
            traits |= {"NaN"} if np.isnan(array).any() else set()
            traits |= (
                {"infinite or huge numbers"}
                if (np.abs(array).astype(float) >= huge).any()
                else set()
            )
    return traits
