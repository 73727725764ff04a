"""A recording for students, with which they get the grader's feedback on their own machines."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing, require_replaceable
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.marking import mark_submission
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.grading.reports.pages import is_feedback, write_feedback
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.scope import stand_ins_for
from pyoctave_ml.grading.submissions import Refused, read_submission
from pyoctave_ml.harness import Recording, is_recording


def write_handout(path: Path, assignment: Assignment, rubric: Rubric) -> None:
    """It has no stand-in but those that students were handed: the others are answers."""
    handed = {k: v for k, v in assignment.stand_ins.items() if k in assignment.handed_out}
    rest = asdict(replace(assignment, cases="", stand_ins=handed if assignment.starters else {}))
    annex: dict[str, object] = {"assignment": rest, "rubric": asdict(rubric)}
    replace(assignment.recording, annex=annex, notes=[]).write(path)


def own_feedback(work: Path, against: Path, page: Path | None) -> tuple[Sheet, Rubric]:
    """Mark one's own work, with no sandbox, against a handout or any other recording."""
    for path in (work, against):
        if not path.exists():
            raise CannotRun(f"{path} does not exist")
    if not is_recording(str(against)):
        raise CannotRun(f"{against} is not a recording: name the file that your teacher gave you")
    if page:
        require_replaceable(page, "a page of feedback", is_feedback)
    assignment, rubric = _read(against)
    try:
        submission = read_submission(work.resolve())
    except Refused as why:
        raise CannotRun(f"{work} would be refused: {why}") from why
    sheet = mark_submission(assignment, rubric, Isolation("none"), submission)
    sheet.name = work.resolve().name
    if page:
        with replacing(page) as draft:
            write_feedback(draft, sheet, rubric)
    return sheet, rubric


def _read(file: Path) -> tuple[Assignment, Rubric]:
    recording = Recording.read(file)
    if not recording.annex:
        assignment, _ = prepare(str(file), suite=recording.suite_name, is_for_students=True)
        return assignment, Rubric()
    annex: dict[str, Any] = recording.annex
    try:
        assignment, rubric = (
            Assignment.of(annex["assignment"], recording),
            Rubric(**annex["rubric"]),
        )
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise CannotRun(f"{file} is damaged, or of a newer pyoctave-ml ({error!r})") from error
    if any(Path(name).anchor or ".." in Path(name).parts for name in assignment.provided):
        raise CannotRun(f"{file} is damaged: it has a file outside its folder")
    stand_ins = stand_ins_for(recording, assignment.suite, None, None) | assignment.stand_ins
    return replace(assignment, stand_ins=stand_ins), rubric
