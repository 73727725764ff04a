"""What a teacher of each suite knows, beyond its contracts. Only the grader asks for it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pyoctave_ml.harness.contracts import Suite
from pyoctave_ml.harness.suites import CATALOGUE

if TYPE_CHECKING:  # The tables are imported when they are wanted, which a check never does.
    from pyoctave_ml.harness.suites.teaching.edges import Edges
    from pyoctave_ml.harness.suites.teaching.mistakes import WrongSolution

_HANDED_OUT = {
    "ex2": ("mapFeature",),
    "ex3": ("sigmoid", "fmincg"),
    "ex4": ("sigmoid", "fmincg", "debugInitializeWeights", "computeNumericalGradient", "predict"),
    "ex5": ("fmincg", "trainLinearReg"),
    "ex6": ("linearKernel",),
    "ex7": ("runkMeans",),
    "ex8": ("multivariateGaussian", "normalizeRatings"),
}
_OPTIONAL = {
    "ex1": ("featureNormalize", "computeCostMulti", "gradientDescentMulti", "normalEqn"),
    "ex4": ("randInitializeWeights",),
    "ex7": ("kMeansInitCentroids",),
}
_NOT_COVERED = {
    "ex1": ("plotData",),
    "ex2": ("plotData",),
    "ex6": ("dataset3Params", "processEmail"),
}
_IN_PYTHON = Path(__file__).with_name("stand_ins.py")


@dataclass(frozen=True)
class Lesson:
    """`not_covered` are the parts of the exercise that have no contract."""

    suite: Suite
    handed_out: Sequence[str]
    optional: Sequence[str]
    not_covered: Sequence[str]

    @property
    def functions(self) -> list[str]:
        return list(dict.fromkeys([*self.suite.names, *self.handed_out]))

    def edges(self, function: str) -> "Edges":
        from pyoctave_ml.harness.suites.teaching.edges import EDGES

        return EDGES.get(self._own(function, EDGES), {})

    def mistakes(self, function: str) -> "Sequence[WrongSolution]":
        from pyoctave_ml.harness.suites.teaching.mistakes import MISTAKES

        return MISTAKES.get(self._own(function, MISTAKES), ())

    def in_octave(self, function: str) -> Path:
        files = (folder / f"{function}.m" for folder in self.suite.folders)
        return next(file for file in files if file.exists())

    def in_python(self, function: str) -> tuple[Path, str]:
        """The file that has a right one in plain NumPy, and its name there."""
        own = f"{function}_{self.suite.name}"
        return _IN_PYTHON, own if f"def {own}(" in _IN_PYTHON.read_text("utf-8") else function

    def _own(self, function: str, table: Container[str]) -> str:
        """Some names mean another function in each suite."""
        name = next((each.name for each in self.suite.contracts_of(function)), function)
        return own if (own := f"{name}_{self.suite.name}") in table else name


def lesson_of(name: str) -> Lesson:
    suite = CATALOGUE.named(name)
    assert suite
    return Lesson(suite, *(table.get(name, ()) for table in (_HANDED_OUT, _OPTIONAL, _NOT_COVERED)))
