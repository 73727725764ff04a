"""Choosing among the marks that one function could get, by the teacher's points."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyoctave_ml.grading.marks import Mark
from pyoctave_ml.grading.rubric import Rubric

_STRICT = Rubric(edge_credit=0.5)


@dataclass
class Ranking:
    """`has_used_points` says that other points might have led to another choice."""

    rubric: Rubric
    has_used_points: bool = False

    def share(self, mark: Mark) -> float:
        if mark.outputs:  # All and nothing rank alike under any points.
            self.has_used_points = True
        return _share(mark, self.rubric if self.rubric.maximum(mark.function) else Rubric())

    def best(self, marks: Sequence[Mark]) -> Mark:
        """Of those that earn the same, it is the one with most right, and then the first."""
        if len(marks) == 1:
            return marks[0]
        return max(marks, key=lambda mark: (self.share(mark), _share(mark, _STRICT)))


def _share(mark: Mark, rubric: Rubric) -> float:
    """An undecided mark may yet be right, so only full points beat it."""
    earned = rubric.earned(mark)
    return 1 - 1e-6 if earned is None else earned / rubric.maximum(mark.function)
