"""Why a function cannot be run at all."""

from __future__ import annotations

from enum import Enum
from pathlib import Path


class Problem(str, Enum):
    SYNTAX = "syntax"
    PYTHON_2 = "python2"
    MISSING_PACKAGE = "missing_package"
    AMBIGUOUS = "ambiguous"
    ERROR = "error"
    REMOVED_NAME = "removed_name"
    SIGNATURE = "signature"

    def __str__(self) -> str:
        return self.value


class LoadError(Exception):
    """`package` is the one that is not installed, if that is the `kind`."""

    def __init__(self, message: str, kind: Problem = Problem.ERROR, package: str = "") -> None:
        super().__init__(message)
        self.kind, self.package = kind, package
        # Where a whole file could not be read: the file, and the functions that it seems to define.
        self.file: Path | None = None
        self.defines: tuple[str, ...] = ()
