"""What `port` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyoctave_ml.harness import Report


class Gap(NamedTuple):
    """What could not be translated. `place` is like `ridge.m, line 7`."""

    place: str
    what: str


@dataclass(frozen=True, repr=False)
class Ported:
    """What `port` wrote, and how it fared. It is true only if all that was checked agrees.

    `files` gives the new file for each old one, both as relative paths. `starters` are the new
    files that have blanks to fill in. `report` is that of the final check.
    """

    output: Path
    files: dict[str, str]
    gaps: Sequence[Gap]
    starters: Sequence[str]
    notes: Sequence[str]
    report: Report

    def __bool__(self) -> bool:
        return bool(self.report)

    @property
    def summary(self) -> str:
        """All but the report."""
        count = f"{len(self.files)} file{'s' * (len(self.files) != 1)}"
        lines = [f"Translated {count} into {self.output}, with a parity test", *self.notes]
        if self.starters:
            lines.append(f"Starter files, with their blanks: {', '.join(self.starters)}")
        if self.gaps:
            lines += ["Not translated:", *(f"  {place}: {what}" for place, what in self.gaps)]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)

    def __str__(self) -> str:
        return f"{self.summary}\n\n{self.report}"

    __repr__ = __str__
