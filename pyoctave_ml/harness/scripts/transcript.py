"""All that one run of a script made. To the engine, it is the one output of a call."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pyoctave_ml.harness.scripts.reading.printed import Number, as_table, from_table
from pyoctave_ml.harness.scripts.reading.variables import Purpose, Variable
from pyoctave_ml.runtime.protocol.values import Array, Value, cell


class Series(NamedTuple):
    """One line, set of points or set of bars, with a row of x, y and perhaps z for each point.

    It `is_counted` if the script gave no x.
    """

    points: Array
    is_counted: bool
    line: int
    is_bars: bool = False

    @classmethod
    def from_value(cls, value: Value) -> Self:
        points = np.asarray(value["points"], float)
        if points.ndim != 2 or points.shape[1] not in (2, 3) or not len(points):
            raise ValueError("a series has no points")
        is_counted, line, is_bars = (value[name].item() for name in cls._fields[1:])
        return cls(points, bool(is_counted), int(line), bool(is_bars))

    def to_value(self) -> Value:
        return {name: np.array(part, float, ndmin=2) for name, part in self._asdict().items()}


@dataclass(frozen=True)
class Transcript:
    """`unsent` says what each variable is that cannot be compared, and `uses` what the code says
    of each. `error` stopped the script at `line`. If it `is_cut`, it printed past the limit.
    """

    variables: Mapping[str, Value]
    unsent: Mapping[str, str]
    uses: Mapping[str, Variable]
    printed: Sequence[Number]
    series: Sequence[Series]
    other_plots: Sequence[str]
    is_cut: bool = False
    error: str = ""
    line: int = 0

    def use_of(self, name: str) -> Variable:
        """No statement assigns a variable that was loaded from a file."""
        return self.uses.get(name, Variable())

    def to_value(self) -> Value:
        words = [self.unsent, self.uses, self.other_plots, self.is_cut, self.error, self.line]
        return {
            "variables": dict(self.variables),
            "printed": as_table(self.printed),
            "series": cell((series.to_value() for series in self.series), (1, -1)),
            "words": json.dumps(words),
        }

    @classmethod
    def from_value(cls, value: Value) -> Self:
        unsent, uses, *rest = json.loads(value["words"])
        return cls(
            value["variables"],
            unsent,
            {name: Variable(use[0], Purpose(use[1]), *use[2:]) for name, use in uses.items()},
            from_table(value["printed"]),
            [Series.from_value(series) for series in value["series"].ravel()],
            *rest,
        )
