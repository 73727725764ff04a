"""Runs two implementations on generated inputs, and says whether they agree."""

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.checking import check
from pyoctave_ml.harness.direct import OctaveError, OctaveFunction, assert_agrees, load_python
from pyoctave_ml.harness.recorder import record
from pyoctave_ml.harness.recording import Recording
from pyoctave_ml.harness.report import Report, Result

__all__ = [
    "CannotRun",
    "OctaveError",
    "OctaveFunction",
    "Recording",
    "Report",
    "Result",
    "assert_agrees",
    "check",
    "load_python",
    "record",
]
