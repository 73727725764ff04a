"""What a function is called, what it takes and returns, and where it is written."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Language = Literal["Octave", "Python"]


@dataclass(frozen=True)
class Signature:
    """A function of either language. Python's functions do not name their outputs.

    One that is not `readable` only seems to be defined, in a file that does not parse.
    """

    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    file: Path | None = None
    line: int = 0
    imported: bool = False
    returns: bool = True
    readable: bool = True

    @property
    def language(self) -> Language:
        return "Octave" if self.file and self.file.suffix == ".m" else "Python"
