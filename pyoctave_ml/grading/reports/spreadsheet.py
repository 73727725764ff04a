"""grades.csv."""

import csv
from pathlib import Path

from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.rubric import figure


def write_grades(path: Path, results: Results) -> None:
    rubric, functions = results.rubric, results.functions
    # Without the byte-order mark, Excel takes UTF-8 for its local code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
        table = csv.writer(stream)
        wanted = {"late": results.summary.late, "override": results.summary.overridden}
        more = [title for title, names in wanted.items() if names]
        table.writerow(["submission", "score", "max_score", *functions, *more])
        for sheet in results.sheets():
            points = ["skipped" if m.is_skipped else figure(rubric.earned(m)) for m in sheet.marks]
            total = figure(rubric.score(sheet), undecided=""), figure(rubric.out_of(sheet))
            cells = {"late": "late" if sheet.is_late else "", "override": _override(sheet)}
            table.writerow([_as_text(sheet.name), *total, *points, *map(cells.get, more)])


def _override(sheet: Sheet) -> str:
    if not sheet.override:
        return ""
    stale = "CHANGED SINCE: " if sheet.override.is_stale else ""
    return _as_text(stale + (sheet.override.comment or "yes"))


def _as_text(cell: str) -> str:
    is_formula = cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(tuple("\t\r\n"))
    return f"'{cell}" if is_formula else cell
