"""Marking one submission in Gradescope's container: `python -m ...running /autograder`."""

import json
import os
import sys
import traceback
from dataclasses import replace
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.marking import failure, mark_submission, refusal
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.reports.autograder import gradescope_results
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Refused, read_submission


def main(root: Path) -> None:
    # Before any of the student's code runs, its user loses the expected values and the results.
    private = tuple(root / name for name in ("source", "results", "submission"))
    for folder in private:
        folder.mkdir(exist_ok=True)
        if os.geteuid() == 0:
            os.chown(folder, 0, 0)
        folder.chmod(0o700)
    for upload in root.glob("*.zip"):
        upload.chmod(0o600)

    assignment = Assignment.from_json((root / "source" / "assignment.json").read_text())
    settings = json.loads((root / "source" / "settings.json").read_text())
    rubric = Rubric(**settings["rubric"])

    def save(sheet: Sheet) -> None:
        with replacing(root / "results" / "results.json") as draft:
            draft.write_text(gradescope_results(sheet, rubric))

    try:
        isolation = _strongest(Isolation(memory=settings["memory"], hidden=private))
        submission = read_submission(root / "submission")
        sheet = mark_submission(assignment, rubric, isolation, submission, save)
    except Refused as why:
        sheet = refusal(assignment, why)
    except Exception:
        sheet = failure(assignment, traceback.format_exc())
    for mark in sheet.marks:
        if mark.private:  # Gradescope shows this output to the teacher alone.
            print(f"{mark.function}: {mark.private}")
    save(sheet)


def _strongest(isolation: Isolation) -> Isolation:
    """A container seldom allows a sandbox inside it, but its root can become another user."""
    try:
        isolation.require()
    except CannotRun:
        if os.geteuid() != 0:
            raise
        return replace(isolation, wall="another user")
    return isolation


if __name__ == "__main__":
    main(Path(sys.argv[1]))
