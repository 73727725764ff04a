"""The sheets of a class, each saved as it is finished, so that an interrupted run resumes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyoctave_ml.grading.folder import ResultsFolder
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.rubric import Rubric


@dataclass(frozen=True)
class Markbook:
    """Iterating reads one sheet at a time, so memory does not grow with the class."""

    folder: ResultsFolder
    names: Sequence[str]

    def __iter__(self) -> Iterator[Sheet]:
        files = (self.folder.files_of(name).sheet for name in self.names)
        return (Sheet.from_json(file.read_bytes()) for file in files)

    def saved(self, name: str, key: str, rubric: Rubric) -> Sheet | None:
        """The submission's sheet, unless something that it depends on has changed."""
        sheet = Sheet.read(self.folder.files_of(name).sheet)
        if sheet and sheet.key == key and sheet.rubric in ("", rubric.digest()):
            return sheet
        return None

    def save(self, name: str, key: str, sheet: Sheet) -> None:
        sheet.name, sheet.key = name, key
        with self.folder.writing(self.folder.files_of(name).sheet) as draft:
            draft.write_text(sheet.to_json())

    def withdrawn(self) -> list[str]:
        """The submissions that have a sheet, and are no longer in the class."""
        return sorted({sheet.name for sheet in self.folder.sheets()} - set(self.names))
