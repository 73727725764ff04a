"""What it takes for two outcomes to agree. docs/agreement.md gives the reasons."""

from pyoctave_ml.harness.agreement.base import Agreement, Finding, Mismatch, Tolerance
from pyoctave_ml.harness.agreement.logic import Logic
from pyoctave_ml.harness.agreement.long_runs import Classifier, Converged, History
from pyoctave_ml.harness.agreement.randomness import RandomRows, RandomUniform
from pyoctave_ml.harness.agreement.rounding import Rounding

# Recordings store these names and each class's fields, so neither may change.
AGREEMENTS: dict[str, type[Agreement]] = {
    "rounding": Rounding,
    "logic": Logic,
    "history": History,
    "classifier": Classifier,
    "converged": Converged,
    "random uniform": RandomUniform,
    "random rows": RandomRows,
}

__all__ = [
    "AGREEMENTS",
    "Agreement",
    "Classifier",
    "Converged",
    "Finding",
    "History",
    "Logic",
    "Mismatch",
    "RandomRows",
    "RandomUniform",
    "Rounding",
    "Tolerance",
]
