"""Writing every report, and setting aside those of submissions that were withdrawn."""

from pyoctave_ml.grading.reports.autograder import gradescope_results
from pyoctave_ml.grading.reports.pages import write_feedback, write_report
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.reports.spreadsheet import write_grades


def write_reports(results: Results) -> None:
    folder = results.book.folder
    if names := results.book.withdrawn():
        kept = folder.withdraw(names)
        results.notes.append(f"No longer in the class: {len(names)}. Their results are in {kept}.")
    for sheet in results.sheets():
        files = folder.files_of(sheet.name)
        with folder.writing(files.feedback) as draft:
            write_feedback(draft, sheet, results.rubric)
        with folder.writing(files.gradescope) as draft:
            draft.write_text(gradescope_results(sheet, results.rubric))
    with folder.writing(folder.report_file) as draft:
        write_report(draft, results)
    with folder.writing(folder.grades_file) as draft:
        write_grades(draft, results)
    if results.gradebook:
        with folder.writing(folder.gradebook_file) as draft:
            draft.write_bytes(results.gradebook.data)
