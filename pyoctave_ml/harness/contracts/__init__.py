"""The built-in contracts, by suite."""

from pyoctave_ml.harness.contracts.classifier import CLASSIFIER
from pyoctave_ml.harness.contracts.contract import Contract, Suite

SUITES: dict[str, Suite] = {suite.name: suite for suite in (CLASSIFIER,)}

__all__ = ["CLASSIFIER", "SUITES", "Contract", "Suite"]
