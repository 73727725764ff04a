"""Gradescope's results.json. Students read it, so it holds nothing private."""

import json

from pyoctave_ml.grading.marks import Mark, Sheet, Status
from pyoctave_ml.grading.reports.text import mark_text, notes_on
from pyoctave_ml.grading.rubric import Rubric, figure


def gradescope_results(sheet: Sheet, rubric: Rubric) -> str:
    """Gradescope needs a score for the whole unless every test has one, so it gets one always."""
    notes, total = notes_on(sheet), rubric.max_score([mark.function for mark in sheet.marks])
    if rubric.score(sheet) is None:
        waiting = ", ".join(mark.function for mark in sheet.marks if rubric.earned(mark) is None)
        notes.append(
            f"This score is not final. It leaves out what waits for your teacher: {waiting}."
        )
    if rubric.out_of(sheet) != total:
        earned = f"{figure(rubric.score_so_far(sheet))} of {figure(rubric.out_of(sheet))}"
        notes.append(f"Without the optional parts it has {earned}, scaled to {figure(total)}.")
    results = {
        "score": rubric.scaled(sheet, total),
        "execution_time": round(sheet.seconds),
        "output": "\n".join(notes),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_test(mark, rubric) for mark in sheet.marks],
    }
    return json.dumps(results, indent=2)


def _test(mark: Mark, rubric: Rubric) -> dict[str, object]:
    earned, most = rubric.earned(mark), rubric.maximum(mark.function)
    has_passed = mark.status is Status.RIGHT or earned == most > 0
    points = {"score": earned, "status": "passed" if has_passed else "failed"}
    return {
        "name": mark.function,
        **({} if earned is None or mark.is_skipped else points),
        **({} if mark.is_skipped else {"max_score": most}),
        "output": mark_text(mark),
        "output_format": "text",
        "visibility": "visible",
    }
