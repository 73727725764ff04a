"""Gradescope's results.json. Students read it, so it holds nothing private."""

from typing import Any

from pyoctave_ml.grading.marks import Mark, Sheet, Status
from pyoctave_ml.grading.rubric import Rubric

WAITING = "This is undecided, and waits for your teacher. It is not a zero."


def gradescope_results(sheet: Sheet, rubric: Rubric) -> dict[str, Any]:
    """Whatever is undecided has no score at all, and then neither has the whole."""
    score = rubric.score(sheet)
    notes = [*sheet.notes, *["Part of this submission waits for your teacher."] * (score is None)]
    return {
        **({} if score is None else {"score": score}),
        "execution_time": sheet.seconds,
        "output": "\n".join(notes),
        "output_format": "text",
        "tests": [_test(mark, rubric) for mark in sheet.marks],
    }


def _test(mark: Mark, rubric: Rubric) -> dict[str, Any]:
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
        "output": "\n".join(lines + [WAITING] * (earned is None)),
        "output_format": "text",
        "visibility": "visible",
    }
