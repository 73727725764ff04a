"""Running the teacher's own files on an assignment's cases. They need no sandbox."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness import (
    Binding,
    CaseResult,
    Check,
    Judge,
    Recording,
    Result,
    Settings,
    run_check,
)

Watcher = Callable[[Judge, Binding, Sequence[CaseResult]], bool]


@dataclass(frozen=True)
class Trial:
    """`source` is a file or a folder, or None for the built-in functions. Of the teacher's
    settings, it takes those that say how to run and compare."""

    source: str | None
    given: Settings

    def result(self, check: Check, **options: Any) -> Result | None:
        """None if the source lacks the function."""
        given = self.given
        settings = Settings(
            rtol=given.rtol,
            atol=given.atol,
            path=given.path,
            pkg=given.pkg,
            timeout=given.timeout,
            lenient=True,
            explain=False,
        )
        recording = Recording("the solution", 0, checks=[check])
        report = run_check(self.source, recording, replace(settings, **options))
        return next(iter(report.results), None)

    def observe(self, check: Check, watcher: Watcher, **options: Any) -> None:
        """Show `watcher` each batch, while the function can still be called, until it says stop."""
        with contextlib.suppress(CannotRun):
            self.result(
                check, exhaustive=True, observer=lambda _, *batch: watcher(*batch), **options
            )
