"""Whether a folder of results belongs to the class that is about to be graded."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.folder import ResultsFolder
from pyoctave_ml.grading.submissions import Refused, read_submission


class Roster:
    """The submissions that a folder has results for, beside those in `submissions` now."""

    def __init__(self, folder: ResultsFolder, submissions: Path, names: Sequence[str]) -> None:
        self._folder, self._submissions, self._names = folder, submissions, set(names)
        self._keys = {sheet.name: sheet.key for sheet in folder.sheets()}

    @property
    def place(self) -> str:
        """Where the class is. It is relative, so that it holds when both folders move."""
        try:
            return os.path.relpath(self._submissions.resolve(), self._folder.path.resolve())
        except ValueError:  # They are on different drives of Windows.
            return str(self._submissions.resolve())

    def require_same_class(self) -> None:
        if self._keys and not self._is_same_class():
            raise self._refusal(f"another class, with {min(self._keys)!r}")

    def require_same_assignment(self, functions: Sequence[str]) -> None:
        """A class's next assignment has the same names, but other functions and other files."""
        if not (self._keys and (run := self._folder.last_run)):
            return
        before, now = set(run.functions), set(functions)
        if before - now and now - before and not self._is_mostly_unchanged():
            raise self._refusal(f"another assignment, on {', '.join(run.functions)}")

    def _is_same_class(self) -> bool:
        run, shared = self._folder.last_run, len(self._names & self._keys.keys())
        if run and run.submissions and (before := self._folder.path / run.submissions).is_dir():
            if before.samefile(self._submissions):
                return 2 * shared >= min(len(self._keys), len(self._names))
            # The class is still where it was, so this is either a copy of it or another.
            return self._is_mostly_unchanged()
        return 2 * shared >= len(self._keys)

    def _is_mostly_unchanged(self) -> bool:
        unchanged = 0
        for name in self._names & self._keys.keys():
            with contextlib.suppress(Refused):
                digest = read_submission(self._submissions / name).digest()
                unchanged += self._keys[name].endswith(digest)
        return 2 * unchanged > len(self._keys)

    def _refusal(self, what: str) -> CannotRun:
        return CannotRun(
            f"{self._folder.path} holds the results of {what}. Name another folder with --out; "
            "to add late work, put it in its class's folder and grade that again."
        )
