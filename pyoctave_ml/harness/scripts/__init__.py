"""Whole scripts. To the engine a script is one function, with an agreement of its own.

    choosing -> reading -> running -> transcript -> comparing -> explaining

`check_script` is the way in. docs/scripts.md gives the rules.
"""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyoctave_ml.harness.checker import Reference
from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.discovery.sides import Chosen
from pyoctave_ml.harness.recording.origin import digest
from pyoctave_ml.harness.recording.recording import Recording
from pyoctave_ml.harness.report import Report
from pyoctave_ml.harness.run import Run
from pyoctave_ml.harness.scripts.choices import for_points, recorded_with, without_choices
from pyoctave_ml.harness.scripts.choosing import is_script, port_script, reference_script
from pyoctave_ml.harness.scripts.comparing.agreement import WholeScript
from pyoctave_ml.harness.scripts.explaining import explain
from pyoctave_ml.harness.scripts.running import ScriptSide
from pyoctave_ml.harness.settings import Settings

__all__ = [
    "check_script",
    "for_grading",
    "is_of_a_script",
    "is_script",
    "record_script",
    "reference_script",
]


def check_script(
    candidate: object, against: Path | Recording, settings: Settings, catalogue: Catalogue
) -> Report:
    """Run a port and an Octave script, or its recording, and report whether they agree.

    The candidate is a file, a folder that has one of the script's name, or a `Chosen` file.
    """
    with contextlib.ExitStack() as sides, np.errstate(all="ignore"):
        reference: Reference
        if isinstance(against, Recording):
            (check,) = against.checks
            name, agreement, pace = check.signature.name, recorded_with(check, settings), None
            checks = [replace(check, agreement=agreement, explainer=explain)]
            reference = replace(against, checks=checks, notes=list(against.notes))
        else:
            from pyoctave_ml.harness.scripts.planning import ScriptPlanner  # It reads .m files.

            side = sides.enter_context(
                ScriptSide(against, _label(against), settings, is_port=False)
            )
            reference = planner = ScriptPlanner(side, settings, catalogue)
            name, agreement, pace = planner.name, planner.agreement, planner.function
        source = (
            candidate if isinstance(candidate, Chosen) else port_script(candidate, agreement.file)
        )
        label = source.label if isinstance(source, Chosen) else _label(source)
        port = sides.enter_context(ScriptSide(source, label, settings, is_port=True))
        port.own_session.start()
        port.offer(name, agreement, pace)
        report = Run(port, reference, without_choices(settings), catalogue).finish()
        report.noun = "script"
        return report


def record_script(script: Path, settings: Settings, catalogue: Catalogue) -> Recording:
    from pyoctave_ml.harness.recording.making import recording_by
    from pyoctave_ml.harness.recording.sources import sources_of
    from pyoctave_ml.harness.scripts.planning import ScriptPlanner

    with (
        ScriptSide(script, _label(script), settings, is_port=False) as side,
        np.errstate(all="ignore"),
    ):
        planner = ScriptPlanner(side, settings, catalogue)
        recording = recording_by(planner, without_choices(settings), catalogue)
        recording.origin.sources = {f: digest(f) for f in sources_of([], side.helpers, script)}
        return recording


def is_of_a_script(recording: Recording) -> bool:
    return any(isinstance(check.agreement, WholeScript) for check in recording.checks)


def for_grading(recording: Recording, settings: Settings, with_points: Sequence[str]) -> Recording:
    """A copy that compares just the parts that earn points."""
    (check,) = recording.checks
    settings = replace(settings, only=settings.only or with_points)
    agreement = for_points(check, recorded_with(check, settings))
    notes = list(recording.notes)
    if not (agreement.inputs or agreement.first_draw):
        notes.append(f"{agreement.file} has no --inputs, so an answer that is written in is right.")
    return replace(recording, checks=[replace(check, agreement=agreement)], notes=notes)


def _label(file: Path) -> str:
    return os.path.relpath(file) if file.is_relative_to(Path.cwd()) else str(file)
