"""What `port` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyoctave_ml.harness import Report


class Gap(NamedTuple):
    """What could not be translated. A notebook's `file` is like `lab.ipynb, cell 3`."""

    file: str
    line: int
    what: str


def in_words(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"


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
        places: dict[tuple[str, str], list[int]] = {}
        for file, line, what in self.gaps:
            places.setdefault((file, what), []).append(line)
        lines += ["Not translated:"] if places else []
        lines += [f"  {file}, {in_words(own)}: {what}" for (file, what), own in places.items()]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)

    def __str__(self) -> str:
        return f"{self.summary}\n\n{self.report}"

    __repr__ = __str__
