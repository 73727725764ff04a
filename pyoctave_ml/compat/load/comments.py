"""Telling a table's comments from cells that start with # or %, such as #N/A and #red."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from pyoctave_ml.compat.load.dialect import SAMPLE_LINES, Dialect, is_failed_formula
from pyoctave_ml.compat.load.preamble import looks_numeric

# #N/A and #DIV/0! start a row, whatever follows them.
COMMENT = re.compile(r"\s*+(?!#(?:N/A|[A-Z/0]++[!?]))[#%]")
# Neither "50%", "50 %" nor "class #2" ends in a comment.
_END_COMMENT = re.compile(r"(?<=[\d.;])(?:\s++[#%]++(?![,;\t]|$)|#|%(?= ++[a-zA-Z]))|\s[#%] ++\w")
_PROSE = re.compile(r"[#%]++\s")


def without_comments(lines: list[str]) -> tuple[list[str], list[int]]:
    """Return the lines with their comments cut, and the indices of the doubtful comments.

    Those look like rows, and would be rows if the first column held labels.
    """
    rows = [_cut(line) if "#" in line or "%" in line else line for line in lines]
    shortened = [k for k, row in enumerate(rows) if row != lines[k]]
    marked = [k for k in shortened if COMMENT.match(lines[k])]
    shape = _Shape.of(rows)
    if shape is None or not shape.has_number(next(filter(str.strip, reversed(rows)))):
        # Only titles and a header are left, so every row may start with a mark.
        shape = _Shape.of(lines[k] for k in marked) or shape
    if shape is None:
        return rows, []

    doubtful = []
    alike, has_labels = _rows_among(marked, lines, rows, shape)
    for k in alike:
        if has_labels or is_failed_formula(shape.dialect.split(lines[k])[0]):
            rows[k] = lines[k]
        else:
            doubtful.append(k)
    whole = (shape.width(row) for row, line in zip(rows, lines, strict=True) if row == line)
    widths = Counter(islice(filter(None, whole), SAMPLE_LINES))
    width = max(widths, key=widths.__getitem__, default=None)
    for k in set(shortened).difference(marked):
        if shape.loses_cell(lines[k], rows[k], width):
            rows[k] = lines[k]
    return rows, doubtful


def _rows_among(
    marked: list[int], lines: list[str], rows: list[str], shape: "_Shape"
) -> tuple[list[int], bool]:
    """The marked lines that look like rows, and whether their marks surely start labels."""
    first = next((k for k, row in enumerate(rows) if row.strip()), None)
    header = first if first is not None and not shape.has_number(rows[first]) else None
    alike = [k for k in marked if (header is None or k > header) and shape.fits(lines[k])]
    # Alone above the data, #name,2019,2020 is more likely a header.
    may_be_header = len(alike) == 1 and first is not None and alike[0] < first
    return alike, not shape.numeric[0] and not may_be_header


def _cut(line: str) -> str:
    if COMMENT.match(line):
        return ""
    comment = _END_COMMENT.search(line)
    is_quoted = comment and line.count('"', 0, comment.start()) % 2
    return line[: comment.start()] if comment and not is_quoted else line


@dataclass(frozen=True)
class _Shape:
    """How most rows are written, and which of their cells are numbers."""

    dialect: Dialect
    numeric: tuple[bool, ...]

    @classmethod
    def of(cls, lines: Iterable[str]) -> "_Shape | None":
        sample = list(islice(filter(str.strip, lines), SAMPLE_LINES))
        dialect = Dialect.of(sample)
        patterns = (tuple(map(dialect.is_number, _filled(line, dialect))) for line in sample[::-1])
        common = Counter(filter(any, patterns)).most_common(1)
        return cls(dialect, common[0][0]) if common else None

    def has_number(self, line: str) -> bool:
        return any(map(self.dialect.is_number, self.dialect.split(line)))

    def width(self, line: str) -> int:
        return len(_filled(line, self.dialect))

    def fits(self, line: str) -> bool:
        """Whether a line that starts with a mark looks like a row."""
        first, *others = self.dialect.split(line)
        is_banner = first.startswith("###") and (self.dialect.separator == " " or not others)
        if _PROSE.match(first) or is_banner:
            return False
        values = [
            not cell or looks_numeric(cell, self.dialect)
            for cell, is_numeric in zip(others, self.numeric[1:], strict=False)
            if is_numeric
        ]
        is_as_wide = self.width(line) == len(self.numeric)
        if self.dialect.separator == " ":  # Any sentence splits into cells here.
            return is_as_wide and all(values)
        if not any(self.numeric[1:]):
            return is_as_wide
        # A row with a fault is still a row, so that the fault is reported.
        has_room = is_as_wide or 1 + len(others) == len(self.numeric)
        return any(values) and (has_room or is_failed_formula(first))

    def loses_cell(self, line: str, row: str, width: int | None) -> bool:
        """Whether what was cut from the end of a line starts a cell. Whole lines have `width`."""
        end = line[len(row) :].lstrip()
        if _PROSE.match(end):
            return False
        if self.dialect.separator == ";" and row.endswith(";") and width is None:
            return True
        is_short = width is not None and self.width(row) < width
        return is_short and (self.width(line) == width or self.dialect.separator != " ")


def _filled(line: str, dialect: Dialect) -> list[str]:
    """A line's cells, up to the last that holds something."""
    short = line.rstrip(f"{dialect.separator} \t;")
    return dialect.split(short) if short else []
