"""The sheets of a class, each saved as it is finished, so that an interrupted run resumes."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.files import replacing
from pyoctave_ml.grading.marks import Sheet

_MAX_STEM = 200


def stem_of(name: str) -> str:
    """A name for one submission's files: its own, unless it is too long or is not text."""
    data = name.encode("utf-8", "surrogatepass")
    if len(data) <= _MAX_STEM and name.isprintable():
        return name
    return re.sub(r"[^\w.-]", "_", name[:40]) + "-" + hashlib.sha256(data).hexdigest()[:12]


@dataclass(frozen=True)
class Gradebook:
    """Iterating reads one sheet at a time, so memory does not grow with the class."""

    folder: Path
    names: Sequence[str]

    def __iter__(self) -> Iterator[Sheet]:
        return (Sheet.from_json(self._file(name).read_bytes()) for name in self.names)

    def has(self, name: str, key: str) -> bool:
        try:
            sheet = Sheet.from_json(self._file(name).read_bytes())
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return False
        return sheet.key == key and sheet.is_final

    def save(self, name: str, key: str, sheet: Sheet) -> None:
        sheet.name, sheet.key = name, key
        with replacing(self._file(name)) as draft:
            draft.write_text(sheet.to_json())

    def withdrawn(self) -> list[Path]:
        """The sheets of submissions that are no longer in the class."""
        return sorted(set(self.folder.glob("*.json")) - set(map(self._file, self.names)))

    def _file(self, name: str) -> Path:
        return self.folder / f"{stem_of(name)}.json"
