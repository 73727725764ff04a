"""Whether a folder of results belongs to the class that is about to be graded."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.folder import ResultsFolder
from pyoctave_ml.grading.lms.downloads import HandIn
from pyoctave_ml.grading.submissions import Refused


class Roster:
    """The submissions that a folder has results for, beside those in `submissions` now.

    `works` has the digest of each that was last graded.
    """

    def __init__(
        self, folder: ResultsFolder, submissions: Path, hand_ins: Sequence[HandIn]
    ) -> None:
        self._folder, self._submissions = folder, submissions
        self._hand_ins = {each.name: each for each in hand_ins}
        self.works = {sheet.name: sheet.work for sheet in folder.sheets()}
        # Earlier versions took each file or folder of a download for a submission.
        entries = {path.name for each in hand_ins for path, _ in each.parts}
        self._names = self._hand_ins.keys() | (entries & self.works.keys())

    @property
    def place(self) -> str:
        """Where the class is. It is relative, so that it holds when both folders move."""
        try:
            return os.path.relpath(self._submissions.resolve(), self._folder.path.resolve())
        except ValueError:  # They are on different drives of Windows.
            return str(self._submissions.resolve())

    def require_same_class(self) -> None:
        if self.works and not self._is_same_class():
            raise self._refusal(f"another class, with {min(self.works)!r}")

    def require_same_assignment(self, functions: Sequence[str]) -> None:
        """A class's next assignment has the same names, but other functions and other files."""
        if not (self.works and (run := self._folder.last_run)):
            return
        before, now = set(run.functions), set(functions)
        if before - now and now - before and not self._is_mostly_unchanged():
            raise self._refusal(f"another assignment, on {', '.join(run.functions)}")

    def _is_same_class(self) -> bool:
        run, shared = self._folder.last_run, len(self._names & self.works.keys())
        if run and run.submissions and (before := self._folder.path / run.submissions).exists():
            if before.samefile(self._submissions):
                return 2 * shared >= min(len(self.works), len(self._names))
            # The class is still where it was, so this is either a copy of it or another.
            return self._is_mostly_unchanged()
        return 2 * shared >= len(self.works)

    def _is_mostly_unchanged(self) -> bool:
        unchanged = 0
        for name in self._hand_ins.keys() & self.works.keys():
            with contextlib.suppress(Refused):
                unchanged += self.works[name] == self._hand_ins[name].read().digest()
        return 2 * unchanged > len(self.works)

    def _refusal(self, what: str) -> CannotRun:
        return CannotRun(
            f"{self._folder.path} holds the results of {what}. Name another folder with --out; "
            "to add late work, put it in its class's folder and grade that again."
        )
