"""Text tables, as people and `save -ascii` write them."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import compress

import numpy as np

from pyoctave_ml.compat.load.comments import COMMENT, without_comments
from pyoctave_ml.compat.load.dialect import SAMPLE_LINES, Dialect, is_failed_formula
from pyoctave_ml.compat.load.limits import Unreadable
from pyoctave_ml.compat.load.preamble import find_data
from pyoctave_ml.compat.load.values import Array

_BATCH_TEXT = 200_000
_ONE_NUMBER = re.compile(r"\s*+[-+]?(?:\d{1,3}(?:\.\d{3})++|\d++),\d++(?:[eE][-+]?\d++)?\s*+")
_SWAP_MARKS = str.maketrans(",.", ".,")
_BLANK = ' \t,;"\x1a\N{NO-BREAK SPACE}'


class NotANumber(Unreadable):
    """A cell that should be a number, with its 0-based column."""

    def __init__(self, message: str, column: int) -> None:
        super().__init__(message)
        self.column = column


class Table:
    """Rows of equal width, with the names of the columns if the file has a header."""

    def __init__(self, text: str) -> None:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        rows, doubtful = without_comments(lines) if "#" in text or "%" in text else (lines, [])
        self.comments_like_rows = [index + 1 for index in doubtful]  # By their line numbers.
        is_filled = [bool(row.strip().strip(_BLANK)) for row in rows]
        self._line_numbers = np.flatnonzero(is_filled) + 1
        self._rows = list(compress(rows, is_filled))
        if not self._rows:
            raise Unreadable("it holds no data")
        self._row_length = len(text) // len(self._rows)
        self._dialect = Dialect.of(self._rows)
        self._rows = self._dialect.without_margins(self._rows)
        start, header = find_data(self._rows[:SAMPLE_LINES], self._dialect)
        self.width = len(self._dialect.padded_cells(self._rows[start]))
        self.names = self._names(lines, start, header)
        if header is None and start:
            self._refuse_one_column_or_two(start)
        self._rows, self._line_numbers = self._rows[start:], self._line_numbers[start:]

    def __len__(self) -> int:
        return len(self._rows)

    def numbers(self, skipping: Collection[int] = ()) -> Array:
        """The table as floats, without the columns to skip, which may hold anything."""
        wanted = [column for column in range(self.width) if column not in skipping]
        matrix = np.empty((len(self), len(wanted)))
        size = max(1, _BATCH_TEXT // self._row_length)
        for start in range(0, len(self), size):
            batch = slice(start, start + size)
            plain = self._plain_numbers(self._rows[batch], skipping)
            if plain is not None:
                matrix[batch] = plain[:, wanted]
                continue
            for row in range(len(self))[batch]:
                cells = self.cells(row)
                matrix[row] = [
                    self._number(cells[column].strip(), row, column) for column in wanted
                ]
        return matrix

    def words(self, column: int) -> list[str]:
        """One column as it is written."""
        return [self.cells(row)[column].strip() for row in range(len(self))]

    def cells(self, row: int) -> list[str]:
        """One row as it is written, padding included."""
        cells = self._dialect.padded_cells(self._rows[row])
        if len(cells) != self.width:
            raise Unreadable(
                f"line {self._line_numbers[row]} has {_columns(len(cells))}, but line "
                f"{self._line_numbers[0]} has {self.width}: {self._rows[row][:60]!r}"
            )
        return cells

    def number(self, cell: str) -> float | None:
        """The number in a cell, or None."""
        return self._dialect.number(cell)

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        name = f" ({self.names[column]})" if self.names and self.names[column] else ""
        return f"line {self._line_numbers[row]}, column {column + 1}{name}"

    def _names(self, lines: list[str], start: int, header: int | None) -> list[str]:
        first = self._line_numbers[start]
        if header is None:  # NumPy's savetxt writes its header as a comment.
            comment = COMMENT.match(lines[first - 2]) if first > 1 else None
            names = self._dialect.split(lines[first - 2][comment.end() :]) if comment else []
            return names if len(names) == self.width else []
        names = self._dialect.split(self._rows[header])
        if len(names) != self.width:
            raise Unreadable(
                f"line {first} has {_columns(self.width)}, but the header on line "
                f"{self._line_numbers[header]} has {len(names)}"
            )
        return names

    def _refuse_one_column_or_two(self, start: int) -> None:
        """A line above rows such as 1,5 may be a title, or the name of the only column."""
        above, rows = self._rows[start - 1], self._rows[start:]
        if self.width == 2 and "," not in above and all(map(_ONE_NUMBER.fullmatch, rows)):
            raise Unreadable(
                f"line {self._line_numbers[start]}: {rows[0].strip()[:60]!r} may be two numbers, "
                f"or one with a decimal comma under the header {above.strip()[:60]!r}. "
                "Write decimals with a point, or start a title with # and a space"
            )

    def _plain_numbers(self, rows: list[str], skipping: Collection[int]) -> Array | None:
        """NumPy's fast reading of rows, or None if one of them needs a closer look."""
        separator = self._dialect.separator
        if self._dialect.decimal_comma:
            rows = [row.translate(_SWAP_MARKS) for row in rows]
            separator = separator.translate(_SWAP_MARKS)
        with suppress(ValueError):
            matrix = np.loadtxt(
                [row.replace("NA", "NaN") for row in rows],
                delimiter=None if separator == " " else separator,
                comments=None,
                quotechar='"',
                converters=dict.fromkeys(skipping, len),
                ndmin=2,
            )
            if matrix.shape == (len(rows), self.width):
                return matrix
        return None

    def _number(self, cell: str, row: int, column: int) -> float:
        number = self.number(cell)
        if number is not None:
            return number
        if not cell:
            raise NotANumber(f"{self.place(row, column)} is empty", column)
        advice = ""
        if is_failed_formula(cell):
            advice = ". For a formula that failed write NaN, and in a comment put a space after #"
        elif self._dialect.decimal_comma and "." in cell:
            advice = ". Other cells have decimal commas: use one mark, and none for thousands"
        elif "," in cell:
            advice = ". Write decimals with a point, and no mark for thousands"
        elif row == 0 and not self.names:
            advice = ". If this line is a title or a header, start it with # and a space"
        message = f"{self.place(row, column)}: {cell[:60]!r} is not a number{advice}"
        raise NotANumber(message, column)


def _columns(count: int) -> str:
    return f"{count} column{'s' * (count != 1)}"
