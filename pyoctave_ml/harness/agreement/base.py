"""The parts that every kind of agreement shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from pyoctave_ml.worker.values import Arguments, Array

Noise = tuple[Array, ...]

NOT_FINITE = "the reference gives NaN or Inf"
ILL_CONDITIONED = "the case is ill-conditioned"


class Tolerance(NamedTuple):
    """The user's say: `rtol` and `atol` replace the default, `strict` makes every mention a
    difference, and `exact` holds an optimiser to the last bit. A suite's excuses and its latitude
    for other optimisers apply only if it `waives`."""

    rtol: float | None = None
    atol: float | None = None
    strict: bool = False
    exact: bool = False
    waives: bool = False

    @property
    def replaced(self) -> bool:
        return self.rtol is not None or self.atol is not None


class Mismatch(NamedTuple):
    """How an outcome is wrong.

    `kind` is one of "raised", "timed out", "crashed", "modified", "outputs", "shape", "class",
    "value", or "finite" for numbers where the reference has none. `output` is 0-based, and `where`
    follows the output's name, as in `(2,1)` or `.mean`.
    """

    kind: str
    text: str = ""
    output: int | None = None
    where: str = ""
    expected: str = ""
    got: str = ""


@dataclass(slots=True)
class Finding:
    """One case, judged. `moot` says why it is no evidence; `reach` is how many iterations or
    evaluations were compared."""

    mismatches: list[Mismatch] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    error: float = 0.0
    moot: str = ""
    reach: int = 0


class Agreement(ABC):
    """A frozen dataclass whose fields are plain data."""

    always_measures: ClassVar[bool] = False  # Else noise is measured only to excuse a mismatch.
    random: ClassVar[bool] = False
    traced: ClassVar[bool] = False  # The points asked for come before the function's outputs.
    reach_unit: ClassVar[str] = ""
    separable: ClassVar[bool] = True  # Else one wrong output leaves the others unjudged.

    @abstractmethod
    def describe(self, largest_error: float) -> str:
        """Name the kind of check, for the report."""

    @abstractmethod
    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Finding: ...

    def for_outputs(self, sample: Sequence[Arguments]) -> Self:
        """Return the agreement for a function that gave these outputs on ordinary cases."""
        return self

    def doubt(self, arguments: Arguments, expected: Arguments) -> str:
        """Why this kind of agreement does not suit a reference that gave these outputs."""
        return ""

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        """Return the copies of a case on which the reference's noise is measured."""
        return []

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        """Reduce the reference's outputs on those copies, with None for each failure."""
        return ()
