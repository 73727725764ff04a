"""How a text table writes its cells: the separator, and the decimal mark."""

import csv
import re
from dataclasses import dataclass

from pyoctave_ml.compat.load.limits import Unreadable

_NUMBER = (
    r"[-+\N{MINUS SIGN}]?"
    r"(?:(?:\d++MARK?\d*+|MARK\d++)(?:[ed][-+\N{MINUS SIGN}]?\d++)?|inf|infinity|nan?)"
)
_WITH_POINT, _WITH_COMMA, _WITH_EITHER = (
    re.compile(_NUMBER.replace("MARK", mark), re.ASCII | re.IGNORECASE)
    for mark in (r"\.", ",", "[.,]")
)
_SPELLING = str.maketrans({"d": "e", ",": ".", "\N{MINUS SIGN}": "-"})
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# In order of preference. A space stands for any run of spaces and tabs.
_SEPARATORS = ";\t,| "
# The layout is judged from the start of the first lines.
SAMPLE_LINES, _SAMPLE_LENGTH = 200, 500
# Any letter, or one in another encoding than UTF-8.
_LETTER = r"(?:[^\W\d_]|[¡¿\N{REPLACEMENT CHARACTER}])"
_FAILED_FORMULA = re.compile(rf"#{_LETTER}(?:{_LETTER}|[/._]0?)++[!?]?|###++")


def is_failed_formula(cell: str) -> bool:
    """Whether a cell reads like a spreadsheet's error in some language: #N/A, #NV, #¡DIV/0!.

    A row of # stands for a number that was too wide for its column.
    """
    if not _FAILED_FORMULA.fullmatch(cell):
        return False
    is_from_access = cell == "#Error" or (cell[1].isupper() and cell[-1] in "!?")  # As #Name? is.
    return cell == cell.upper() or is_from_access


@dataclass(frozen=True)
class Dialect:
    """One way to write rows."""

    separator: str
    decimal_comma: bool = False

    @classmethod
    def of(cls, lines: list[str]) -> "Dialect":
        """The dialect that makes most sense of these lines."""
        sample = [line[:_SAMPLE_LENGTH] for line in lines[:SAMPLE_LINES]]
        text = "".join(sample)
        present = [cls(mark) for mark in _SEPARATORS if mark in text or mark == " "]
        best = max(present, key=lambda one: one._fit(sample))
        if best.separator == " " or (best.separator == "," and '"' not in text):
            return best
        cells = (cell for line in sample for cell in best.split(line) if "," in cell)
        # 1,234 alone proves nothing: it may be a thousand and more.
        proven = any(_WITH_COMMA.fullmatch(c) and not _THOUSANDS.fullmatch(c) for c in cells)
        return cls(best.separator, proven)

    def split(self, line: str) -> list[str]:
        """A line's cells, without quotes and padding."""
        return [cell.strip() for cell in self.padded_cells(line)]

    def padded_cells(self, line: str) -> list[str]:
        """A line's cells, without quotes."""
        if '"' not in line:
            return line.split(None if self.separator == " " else self.separator)
        if self.separator == " ":
            line = " ".join(line.split())
        try:
            return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        except csv.Error as error:
            raise Unreadable(f"a quoted cell cannot be read ({error})") from error

    def without_margins(self, lines: list[str]) -> list[str]:
        """Remove the columns at both sides that are empty throughout, and any closing `;`."""
        mark = self.separator
        if mark == " ":
            return [line.rstrip(" \t,;") for line in lines]
        if all(line[0] == mark for line in lines):
            margin = min(len(line) - len(line.lstrip(mark)) for line in lines)
            lines = [line[margin:] for line in lines]
        padding = f"{mark} \t;"
        width = max(len(self.padded_cells(line.rstrip(padding))) for line in lines[:SAMPLE_LINES])

        def trim(line: str) -> str:
            short = line.rstrip(padding)
            marks = line.count(mark, len(short))
            return short + mark * (marks and min(marks, width - len(self.padded_cells(short))))

        return [trim(line) if line[-1] in padding else line for line in lines]

    def number(self, cell: str) -> float | None:
        """The number in a cell, or None. Octave's NA is NaN."""
        if not self.is_number(cell):
            return None
        cell = cell.lower().translate(_SPELLING)
        return float("nan" if cell.endswith("na") else cell)

    def is_number(self, cell: str) -> bool:
        return (_WITH_COMMA if self.decimal_comma else _WITH_POINT).fullmatch(cell) is not None

    def _fit(self, sample: list[str]) -> tuple[float, bool]:
        """The share of filled cells that are numbers, and whether their rows are equally wide."""
        score, widths = 0.0, set()
        for line in sample:
            cells = self.split(line.rstrip(";, ") if self.separator == " " else line)
            filled = list(filter(None, cells))
            pattern = _WITH_EITHER if len(filled) > 1 and self.separator != " " else _WITH_POINT
            if numbers := list(filter(pattern.fullmatch, filled)):
                score += len(numbers) / len(filled)
                widths.add(len(cells))
        return score, len(widths) == 1
