"""The teacher's report and each student's page. Both are single files, with no script."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from pyoctave_ml.grading.folder import stem_of
from pyoctave_ml.grading.marks import Sheet, Status
from pyoctave_ml.grading.reports.autograder import WAITING
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.rubric import Rubric, figure

_TONES = {Status.RIGHT: "right", Status.EDGE: "partly", Status.PARTLY: "partly"}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "figure": figure,
    "tone": lambda status: _TONES.get(status, "wrong") if status.is_decided else "waiting",
    "page": lambda name: f"feedback/{quote(stem_of(name), safe='')}.html",
}
_TEMPLATES.globals["WAITING"] = WAITING


def write_report(path: Path, results: Results) -> None:
    _write(path, "report.html", results=results, rubric=results.rubric)


def write_feedback(path: Path, sheet: Sheet, rubric: Rubric) -> None:
    """The template is given one sheet, so it cannot show anyone else's."""
    _write(path, "feedback.html", sheet=sheet, rubric=rubric)


def _write(path: Path, template: str, **values: Any) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(_TEMPLATES.get_template(template).generate(values))
