"""Why a file or a function did not load."""

from __future__ import annotations

import re
from pathlib import Path

from ...protocol.problems import LoadError, Problem
from .outdated import outdated

_PYTHON_2 = re.compile(
    r"""\b(print|exec)\s+[^\s(=]|\bprint["']|\bexcept\s+[\w.]+\s*,|\braise\s+\w+\s*,"""
    r"""|<>|`.+`|\bur["']|\b\d+L\b"""
)
# Nothing but its name says whether an absent module was the author's own file or a package.
_HELPER = re.compile(
    r"(my_?|ml_?|.*_)?(util(s|ity|ities)?|helpers?|func(tion)?s|common|config|constants|tools)\d*"
    r"|lib|src|main|models?|solution|(ex|hw|lab)_?\d.*|[a-z]+[A-Z].*"
)


class ImportFailure(LoadError, ImportError):
    """A failed import, which an importer's `except ImportError` may still catch."""


def place(file: Path | str, line: int | None = None) -> str:
    return Path(file).name + (f", line {line}" if line else "")


def from_syntax(error: SyntaxError, file: str, remedy: str = "") -> LoadError:
    where, text = place(file, error.lineno), (error.text or "").strip()[:100]
    if _PYTHON_2.search(text):
        return LoadError(
            f"{where}: this is Python 2; convert it to Python 3: {text}", Problem.PYTHON_2
        )
    return LoadError(f"{where}: {type(error).__name__}: {error.msg}{remedy}", Problem.SYNTAX)


def from_failure(error: BaseException, where: str, taken: set[str]) -> LoadError:
    """Explain the failure of a statement that was to bind the names `taken`."""
    if isinstance(error, LoadError):
        return error
    if found := outdated(error):
        kind = ImportFailure if isinstance(error, ImportError) else LoadError
        return kind(f"{where}: {found.cause}", found.problem)
    cause = f"{where}: {type(error).__name__}: {error}"[:1000]
    if not isinstance(error, ImportError):
        return LoadError(cause)
    name = error.name if isinstance(error, ModuleNotFoundError) else None
    if not name or "." in name:
        return ImportFailure(cause)
    # `from sigmoid import sigmoid` is how ports keep Octave's one file for each function.
    if _HELPER.fullmatch(name) or name in taken - {"tqdm"}:
        return ImportFailure(f"{where}: the file {name}.py, which it imports, is missing")
    message = f"{where}: the package {name} is not installed"
    return ImportFailure(message, Problem.MISSING_PACKAGE, name)
