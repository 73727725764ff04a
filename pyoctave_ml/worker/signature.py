"""What a function is called, what it takes and returns, and where it is written."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Signature:
    """A function of either language. Python's functions do not name their outputs."""

    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    file: Path | None = None
    line: int = 0
    imported: bool = False
    returns: bool = True
