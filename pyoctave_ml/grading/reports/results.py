"""A graded class, and what can be said of it as a whole."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.disputes import Dispute, warnings_about
from pyoctave_ml.grading.gradebook import Gradebook
from pyoctave_ml.grading.marks import Mark, Status
from pyoctave_ml.grading.rubric import Rubric

MAX_NAMED = 8


class Mistake(NamedTuple):
    function: str
    status: Status
    detail: str

    @classmethod
    def of(cls, mark: Mark) -> "Mistake":
        wrong = " and ".join(name for name, how in mark.outputs.items() if how != "right")
        details = (wrong * (len(mark.outputs) > 1), mark.cause)
        return cls(mark.function, mark.status, ": ".join(filter(None, details)))


@dataclass
class Summary:
    """`who` has the place and name of the first few submissions with each mistake."""

    scores: list[float] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    right: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[Mistake] = field(default_factory=Counter)
    who: dict[Mistake, list[tuple[int, str]]] = field(default_factory=dict)


@dataclass
class Results:
    """`graded` counts the submissions that this run marked; the rest had not changed.

    `notes` tell of files that it moved or copied.
    """

    assignment: Assignment
    disputes: list[Dispute]
    rubric: Rubric
    book: Gradebook
    is_sandboxed: bool = True
    graded: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        about_points = self.rubric.warnings(self.assignment.functions)
        return warnings_about(self.assignment.recording, self.disputes) + about_points

    @cached_property
    def summary(self) -> Summary:
        summary = Summary()
        for place, sheet in enumerate(self.book, 1):
            if (score := self.rubric.score(sheet)) is None:
                summary.waiting.append(sheet.name)
            else:
                summary.scores.append(score)
            for mark in sheet.marks:
                summary.right[mark.function] += mark.status is Status.RIGHT
                if mark.status.is_decided and mark.status is not Status.RIGHT:
                    summary.mistakes[mistake := Mistake.of(mark)] += 1
                    if summary.mistakes[mistake] <= MAX_NAMED:
                        summary.who.setdefault(mistake, []).append((place, sheet.name))
        return summary
