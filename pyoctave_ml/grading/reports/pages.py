"""The teacher's report and each student's page. Both are single files, with no script."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from pyoctave_ml.grading.folder import stem_of
from pyoctave_ml.grading.marks import Mark, Sheet, Status
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.reports.text import SKIPPED, WAITING, notes_on
from pyoctave_ml.grading.rubric import Rubric, figure

_GENERATOR = '<meta name="generator" content="pyoctave-ml">'


def _tone(mark: Mark, rubric: Rubric) -> str:
    earned = rubric.earned(mark)
    if earned is None or mark.is_skipped:
        return "skipped" if mark.is_skipped else "waiting"
    is_full = earned >= rubric.maximum(mark.function) and (earned or mark.status is Status.RIGHT)
    return "right" if is_full else "partly" if earned else "wrong"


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
    "tone": _tone,
    "notes": notes_on,
    "has_card": lambda mark: (
        mark.status is not Status.RIGHT or mark.notes or mark.given is not None
    ),
    "page": lambda name: f"feedback/{quote(stem_of(name), safe='')}.html",
}
_TEMPLATES.globals |= {"WAITING": WAITING, "SKIPPED": SKIPPED}


def write_report(path: Path, results: Results) -> None:
    _write(path, "report.html", results=results, rubric=results.rubric)


def write_feedback(path: Path, sheet: Sheet, rubric: Rubric) -> None:
    """The template is given one sheet, so it cannot show anyone else's."""
    _write(path, "feedback.html", sheet=sheet, rubric=rubric)


def is_feedback(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as stream:
        start = stream.read(1000)
    return _GENERATOR in start and "<title>Feedback" in start


def _write(path: Path, template: str, **values: Any) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(_TEMPLATES.get_template(template).generate(values))
