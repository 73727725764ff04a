"""Writing every report, and removing those of submissions that were withdrawn."""

import contextlib
import json

from pyoctave_ml.files import replacing
from pyoctave_ml.grading.gradebook import stem_of
from pyoctave_ml.grading.reports.autograder import gradescope_results
from pyoctave_ml.grading.reports.pages import write_feedback, write_report
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.reports.spreadsheet import write_grades

FOLDERS = ("marks", "feedback", "gradescope")


def write_reports(results: Results) -> None:
    out = results.folder
    for sheet in results.book:
        stem = stem_of(sheet.name)
        write_feedback(out / "feedback" / f"{stem}.html", sheet, results.rubric)
        with replacing(out / "gradescope" / stem / "results.json") as draft:
            draft.write_text(json.dumps(gradescope_results(sheet, results.rubric), indent=2))
    for saved in results.book.withdrawn():
        (out / "feedback" / f"{saved.stem}.html").unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            (out / "gradescope" / saved.stem / "results.json").unlink()
            (out / "gradescope" / saved.stem).rmdir()
        saved.unlink()
    write_report(out / "report.html", results)
    write_grades(out / "grades.csv", results)
