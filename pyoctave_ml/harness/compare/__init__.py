"""What it takes for two outcomes to agree. docs/agreement.md gives the reasons."""

from pyoctave_ml.harness.compare.agreement import Agreement, Comparison, Mismatch, Noise, Tolerance
from pyoctave_ml.harness.compare.logic import Logic
from pyoctave_ml.harness.compare.long_runs import Converged, History
from pyoctave_ml.harness.compare.randomness import RandomRows, RandomUniform
from pyoctave_ml.harness.compare.rounding import Rounding
from pyoctave_ml.harness.compare.steps import Steps

__all__ = [
    "Agreement",
    "Comparison",
    "Converged",
    "History",
    "Logic",
    "Mismatch",
    "Noise",
    "RandomRows",
    "RandomUniform",
    "Rounding",
    "Steps",
    "Tolerance",
]
