"""Functions that draw random numbers cannot match Octave's: their shape, range and variation do."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.agreement.base import Agreement, Finding, Mismatch, Noise, Tolerance
from pyoctave_ml.harness.agreement.pairing import Unlike, line_up
from pyoctave_ml.worker.values import Arguments, Array


class _Random(Agreement):
    random = True

    def describe(self, largest_error: float) -> str:
        return "shape, range, variation"

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Finding:
        finding = Finding()
        try:
            fault = self.fault(arguments, line_up(expected[0], got[0], finding.notes))
        except Unlike as unlike:
            return Finding([Mismatch(unlike.kind, "", 0, "", unlike.expected, unlike.got)])
        if fault:
            finding.mismatches.append(Mismatch("value", fault, 0))
        return finding

    @abstractmethod
    def fault(self, arguments: Arguments, drawn: Array) -> str: ...


@dataclass(frozen=True)
class RandomUniform(_Random):
    """Numbers spread evenly within `bound` of zero."""

    bound: float

    def fault(self, arguments: Arguments, drawn: Array) -> str:
        if not (np.abs(drawn) <= self.bound).all():
            return f"has an element further than {self.bound} from zero"
        if np.unique(drawn).size <= drawn.size // 2:
            return "repeats its elements"
        # The chance that n even draws miss a given quarter of the range is 0.75^n: 3e-13 at 100.
        counts, _ = np.histogram(drawn.real, 4, (-self.bound, self.bound))
        if drawn.size >= 100 and not counts.all():
            return f"does not cover the range from {-self.bound} to {self.bound}"
        return ""


@dataclass(frozen=True)
class RandomRows(_Random):
    """Rows of the first argument, none taken more often than it is there."""

    def fault(self, arguments: Arguments, drawn: Array) -> str:
        available = arguments[0].tolist()
        for row in drawn.tolist():
            if row not in available:
                return "has a row that is not an example, or takes one example twice"
            available.remove(row)
        return ""
