"""A mark and a sheet in plain text, for Gradescope and for a student's terminal."""

import textwrap

from pyoctave_ml.grading.marks import Example, Mark, Sheet
from pyoctave_ml.grading.rubric import Rubric, figure

WAITING = "This is undecided, and waits for your teacher. It is not a zero."
SKIPPED = "It is optional, so it is left out of your total."
STALE = "The work has changed since the teacher wrote this."


def mark_text(mark: Mark) -> str:
    lines = [mark.message]
    if mark.cause:
        lines += [f"Likely cause: {mark.cause}. {mark.remedy[:1].upper()}{mark.remedy[1:]}"]
    lines += mark.notes
    if mark.example:
        lines += _example(mark.example)
    if mark.given is not None:
        lines.append("The teacher gave these points.")
    elif mark.is_skipped or not mark.status.is_decided:
        lines.append(SKIPPED if mark.is_skipped else WAITING)
    return "\n".join(lines)


def _example(example: Example) -> list[str]:
    if example.lines:
        lines = ["", f"To see it, run this {example.where}:", "", example.code]
    else:
        lines = ["", *(f"{name} = {value}" for name, value in example.inputs.items())]
    for name, expected, got in example.outputs:
        gap = "\n" if "\n" in expected + got else " "
        lines += ["", f"{name} should be{gap}{expected}", *([f"and is{gap}{got}"] if got else [])]
    if example.expected:
        lines += ["", f"{example.element} should be {example.expected}, and is {example.got}"]
    return lines


def notes_on(sheet: Sheet) -> list[str]:
    """What every report says of a submission as a whole."""
    notes = ["It was handed in late."] if sheet.is_late else []
    if override := sheet.override:
        if override.score is not None:
            notes.append(f"The teacher set the score to {figure(override.score)}.")
        if override.comment:
            notes.append(f"The teacher's comment: {override.comment}")
        if override.is_stale:
            notes.append(STALE)
    return notes + sheet.notes


def sheet_text(sheet: Sheet, rubric: Rubric) -> str:
    parts = notes_on(sheet)
    for mark in sheet.marks:
        points = f"{figure(rubric.earned(mark))} of {figure(rubric.maximum(mark.function))}"
        title = f"{mark.function}: {mark.status}" + ("" if mark.is_skipped else f", {points}")
        parts.append(f"{title}\n{textwrap.indent(mark_text(mark), '  ')}")
    score = f"Score: {figure(rubric.score(sheet))}, out of {figure(rubric.out_of(sheet))}."
    return "\n\n".join([*parts, score])
