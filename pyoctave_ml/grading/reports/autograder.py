"""Gradescope's results.json. Students read it, so it holds nothing private."""

import json

from pyoctave_ml.grading.marks import Mark, Sheet, Status
from pyoctave_ml.grading.rubric import Rubric

WAITING = "This is undecided, and waits for your teacher. It is not a zero."


def gradescope_results(sheet: Sheet, rubric: Rubric) -> str:
    """Gradescope needs a score for the whole unless every test has one, so it gets one always."""
    notes = list(sheet.notes)
    if rubric.score(sheet) is None:
        waiting = ", ".join(mark.function for mark in sheet.marks if not mark.status.is_decided)
        notes.append(
            f"This score is not final. It leaves out what waits for your teacher: {waiting}."
        )
    results = {
        "score": rubric.score_so_far(sheet),
        "execution_time": round(sheet.seconds),
        "output": "\n".join(notes),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_test(mark, rubric) for mark in sheet.marks],
    }
    return json.dumps(results, indent=2)


def _test(mark: Mark, rubric: Rubric) -> dict[str, object]:
    lines = [mark.message, *mark.notes]
    if example := mark.example:
        lines += ["", *(f"{name} = {value}" for name, value in example.inputs.items())]
        if example.expected:
            lines += ["", f"{example.element} should be {example.expected}, and is {example.got}"]
    if mark.cause:
        lines += ["", f"Likely cause: {mark.cause}: {mark.remedy}"]
    earned = rubric.earned(mark)
    status = "passed" if mark.status is Status.RIGHT else "failed"
    return {
        "name": mark.function,
        **({} if earned is None else {"score": earned, "status": status}),
        "max_score": rubric.maximum(mark.function),
        "output": "\n".join([*lines, WAITING] if earned is None else lines),
        "output_format": "text",
        "visibility": "visible",
    }
