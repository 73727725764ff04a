"""What a check found: as data, as text, and as a picture."""

import io

from pyoctave_ml.harness.report.results import Findings


class Report(Findings):
    """What `check` returns. It is true only if all agrees, so `assert report, report` is safe."""

    def __str__(self) -> str:
        from rich.console import Console

        from pyoctave_ml.harness.report.text import render

        text = io.StringIO()
        render(self, Console(file=text, width=110, color_system=None, force_jupyter=False))
        return text.getvalue()

    __repr__ = __str__


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the verdicts that were reached before it."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
