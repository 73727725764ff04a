"""grades.csv."""

import csv
from pathlib import Path

from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.rubric import figure


def write_grades(path: Path, results: Results) -> None:
    rubric, functions = results.rubric, results.assignment.functions
    # Without the byte-order mark, Excel takes UTF-8 for its local code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["submission", "score", "max_score", *functions])
        for sheet in results.book:
            points = [figure(rubric.earned(mark)) for mark in sheet.marks]
            total = figure(rubric.score(sheet), undecided=""), figure(rubric.max_score(functions))
            table.writerow([_as_text(sheet.name), *total, *points])


def _as_text(cell: str) -> str:
    is_formula = cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(tuple("\t\r\n"))
    return f"'{cell}" if is_formula else cell
