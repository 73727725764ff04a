"""The built-in contracts, by suite."""

from pyoctave_ml.harness.contracts.classifier import CLASSIFIER
from pyoctave_ml.harness.contracts.contract import Contract, Suite
from pyoctave_ml.harness.contracts.ex1 import EX1
from pyoctave_ml.harness.contracts.ex2 import EX2
from pyoctave_ml.harness.contracts.ex3 import EX3
from pyoctave_ml.harness.contracts.ex4 import EX4
from pyoctave_ml.harness.contracts.ex5 import EX5
from pyoctave_ml.harness.contracts.ex6 import EX6
from pyoctave_ml.harness.contracts.ex7 import EX7
from pyoctave_ml.harness.contracts.ex8 import EX8

SUITES: dict[str, Suite] = {
    suite.name: suite for suite in (CLASSIFIER, EX1, EX2, EX3, EX4, EX5, EX6, EX7, EX8)
}

__all__ = ["CLASSIFIER", "SUITES", "Contract", "Suite"]
