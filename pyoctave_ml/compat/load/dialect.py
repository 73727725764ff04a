"""How a text table writes its cells: the separator, and the decimal mark."""

import csv
import re
from dataclasses import dataclass

from pyoctave_ml.compat.load.limits import Unreadable

_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:[ed][-+]?\d++)?|inf|infinity|nan?)", re.A)
_SPELLING = str.maketrans({"d": "e", "\N{MINUS SIGN}": "-"})
SWAP_MARKS = str.maketrans(",.", ".,")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# In order of preference. A space stands for any run of spaces and tabs.
_SEPARATORS = ";\t,| "


@dataclass(frozen=True)
class Dialect:
    """One way to write rows."""

    separator: str
    decimal_comma: bool = False

    @classmethod
    def of(cls, sample: list[str]) -> "Dialect":
        """The dialect that makes most sense of these lines."""
        present = [mark for mark in _SEPARATORS if mark == " " or any(mark in x for x in sample)]
        lenient = max((cls(mark, True) for mark in present), key=lambda one: one._fit(sample))
        cells = [cell for line in sample for cell in lenient.split(line)]
        # 1,234 alone proves nothing: it may be a thousand and more.
        proofs = (cell for cell in cells if "," in cell and not _THOUSANDS.fullmatch(cell))
        proven = any(lenient.number(cell) is not None for cell in proofs)
        return cls(lenient.separator, proven and lenient.separator != " ")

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

    def without_margins(self, lines: list[str], sample_size: int) -> list[str]:
        """Remove the columns at both sides that are empty throughout, and any closing `;`."""
        mark = self.separator
        if mark == " ":
            return [line.rstrip(" \t,;") for line in lines]
        if all(line[0] == mark for line in lines):
            margin = min(len(line) - len(line.lstrip(mark)) for line in lines)
            lines = [line[margin:] for line in lines]
        padding = f"{mark} \t;"
        width = max(len(self.padded_cells(line.rstrip(padding))) for line in lines[:sample_size])

        def trim(line: str) -> str:
            short = line.rstrip(padding)
            marks = line.count(mark, len(short))
            return short + mark * (marks and min(marks, width - len(self.padded_cells(short))))

        return [trim(line) if line[-1] in padding else line for line in lines]

    def number(self, cell: str) -> float | None:
        """The number in a cell, or None. Octave's NA is NaN."""
        cell = cell.lower().translate(_SPELLING)
        if self.decimal_comma:
            cell = cell.translate(SWAP_MARKS)
        if not _NUMBER.fullmatch(cell):
            return None
        return float("nan" if cell.endswith("na") else cell)

    def _fit(self, sample: list[str]) -> tuple[float, bool]:
        """The share of filled cells that are numbers, and whether their rows are equally wide."""
        score, widths = 0.0, set()
        for line in sample:
            cells = self.split(line.rstrip(";, ") if self.separator == " " else line)
            filled = [cell for cell in cells if cell]
            if len(filled) > 1 and self.separator != " ":
                filled = [cell.replace(",", ".") for cell in filled]
            if numbers := sum(Dialect(" ").number(cell) is not None for cell in filled):
                score += numbers / len(filled)
                widths.add(len(cells))
        return score, len(widths) == 1
