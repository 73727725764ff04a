"""Functions that draw random numbers cannot match Octave's: their shape, range and variation do."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.compare.agreement import Agreement, Comparison, Mismatch, Noise, Tolerance
from pyoctave_ml.harness.compare.alignment import Unlike, line_up
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.runtime.protocol.values import Arguments, Array, is_numeric

# A right function breaks each rule below with a chance of about exp(-SURPRISE), or 1e-13.
SURPRISE = 30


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
    ) -> Comparison:
        comparison = Comparison()
        try:
            fault = self.fault(arguments, line_up(expected[0], got[0], comparison.mentions))
        except Unlike as unlike:
            return Comparison([unlike.in_output(0)])
        if fault:
            comparison.mismatches.append(Mismatch(Fault.VALUE, fault, 0))
        return comparison

    def unsuited(self, arguments: Arguments, expected: Arguments) -> str:
        return self.fault(arguments, expected[0]) if is_numeric(expected[0]) else "is no array"

    @abstractmethod
    def fault(self, arguments: Arguments, drawn: Array) -> str: ...


@dataclass(frozen=True)
class RandomUniform(_Random):
    """Numbers spread evenly within `bound` of zero."""

    kind = "random uniform"

    bound: float

    def fault(self, arguments: Arguments, drawn: Array) -> str:
        if not (np.abs(drawn) <= self.bound).all():
            return f"has an element further than {self.bound} from zero"
        if np.unique(drawn).size < 0.9 * drawn.size:
            return "repeats its elements"
        shares = np.sort(drawn.real, axis=None) / (2 * self.bound) + 0.5
        if max(shares[0], 1 - shares[-1]) > SURPRISE / drawn.size:
            return f"does not cover the range from {-self.bound} to {self.bound}"
        # The Dvoretzky-Kiefer-Wolfowitz inequality.
        unevenness = np.abs(shares - np.linspace(0, 1, drawn.size)).max()
        return "is not spread evenly" if 2 * drawn.size * unevenness**2 > SURPRISE else ""


@dataclass(frozen=True)
class RandomRows(_Random):
    """Rows from all over the first argument, none taken more often than it is there."""

    kind = "random rows"

    def fault(self, arguments: Arguments, drawn: Array) -> str:
        examples = arguments[0].tolist()
        available = examples.copy()
        for row in drawn.tolist():
            if row not in available:
                return "has a row that is not an example, or takes one example twice"
            available.remove(row)
        if drawn.size and len(np.unique(arguments[0], axis=0)) == len(examples):
            places = [examples.index(row) for row in drawn.tolist()]
            share = (max(places) - min(places) + 1) / len(examples)
            if np.log(len(examples)) + len(places) * np.log(share) < -SURPRISE:
                return "takes its rows from one small part of the examples"
        return ""
