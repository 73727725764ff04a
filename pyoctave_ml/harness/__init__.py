"""Runs a port and its reference on generated inputs, and says whether they agree.

    discover -> pair -> inputs -> run both -> compare -> shrink -> explain -> report

Most programs need only `check` and `record`. docs/architecture.md traces a check.
"""

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.api import (
    check,
    check_script,
    is_recording,
    record,
    recording_of,
    run_check,
    run_record,
)
from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.calling.signatures import could_be_gradient
from pyoctave_ml.harness.checks import CaseResult, Check, ExpectedCase
from pyoctave_ml.harness.contracts import CommonEdge
from pyoctave_ml.harness.direct import (
    OctaveError,
    OctaveFunction,
    assert_agrees,
    load_handle,
    load_python,
    same_draws,
)
from pyoctave_ml.harness.discovery.definitions import (
    SOURCE_SUFFIXES,
    Definitions,
    find_definitions,
    find_inner_definitions,
    is_octave,
    preferred,
)
from pyoctave_ml.harness.discovery.mappings import Mapped, parse_mapping
from pyoctave_ml.harness.discovery.packages import in_package
from pyoctave_ml.harness.discovery.pairing import OPTIONAL
from pyoctave_ml.harness.discovery.sides import Chosen
from pyoctave_ml.harness.discovery.templates import is_blank
from pyoctave_ml.harness.explain.differences import describe
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.harness.recording.recording import Recording
from pyoctave_ml.harness.reference.slipping import answers_with_slips
from pyoctave_ml.harness.report import Interrupted, Report
from pyoctave_ml.harness.report.results import Difference, Result, verdict_of
from pyoctave_ml.harness.scripts import is_of_a_script, is_script
from pyoctave_ml.harness.search.branches import blocks_run
from pyoctave_ml.harness.settings import Progress, Settings
from pyoctave_ml.harness.suites.teaching import Lesson, lesson_of

__all__ = [  # noqa: RUF022
    # For users.
    "check",
    "record",
    "assert_agrees",
    "load_handle",
    "load_python",
    "same_draws",
    "CannotRun",
    "Difference",
    "Fault",
    "Interrupted",
    "OctaveError",
    "OctaveFunction",
    "Recording",
    "Report",
    "Result",
    # For front ends, such as the grader.
    "run_check",
    "run_record",
    "recording_of",
    "is_recording",
    "check_script",
    "is_of_a_script",
    "is_script",
    "is_octave",
    "SOURCE_SUFFIXES",
    "verdict_of",
    "find_definitions",
    "find_inner_definitions",
    "in_package",
    "preferred",
    "could_be_gradient",
    "is_blank",
    "describe",
    "answers_with_slips",
    "blocks_run",
    "lesson_of",
    "parse_mapping",
    "place_of",
    "plain",
    "bulk",
    "OPTIONAL",
    "Binding",
    "Case",
    "CaseResult",
    "Check",
    "CommonEdge",
    "Judge",
    "Lesson",
    "Chosen",
    "Definitions",
    "Discard",
    "ExpectedCase",
    "Mapped",
    "Progress",
    "Settings",
]
