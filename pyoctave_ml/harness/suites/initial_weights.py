"""When two runs of `randInitializeWeights` agree."""

import math
from dataclasses import dataclass

from pyoctave_ml.harness.compare import Comparison, Noise, RandomUniform, Tolerance
from pyoctave_ml.runtime.protocol.values import Arguments, Array


@dataclass(frozen=True)
class InitialWeights(RandomUniform):
    """The exercise also offers a bound that follows the layers' sizes. The suite waives that."""

    kind = "initial weights"

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        fixed = super().judge(arguments, expected, got, noise, tolerance)
        if not (fixed.mismatches and tolerance.waives):
            return fixed
        units = sum(size.item() for size in arguments)
        scaled = RandomUniform(math.sqrt(6 / units)).judge(
            arguments, expected, got, noise, tolerance
        )
        scaled.mentions.add("its range follows the sizes of the layers")
        return fixed if scaled.mismatches else scaled

    def fault(self, arguments: Arguments, drawn: Array) -> str:
        if drawn.any() and (drawn.real >= 0).all():
            return "is never negative, so it is not centred on zero"
        return super().fault(arguments, drawn)
