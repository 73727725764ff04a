"""The built-in contracts, by suite."""

from pyoctave_ml.harness.contracts.classifier import CLASSIFIER
from pyoctave_ml.harness.contracts.contract import Contract, Suite
from pyoctave_ml.harness.contracts.ex2 import EX2

SUITES: dict[str, Suite] = {suite.name: suite for suite in (CLASSIFIER, EX2)}

__all__ = ["CLASSIFIER", "SUITES", "Contract", "Suite"]
