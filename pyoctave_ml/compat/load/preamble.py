"""Where a table's data starts. In doubt a line is data, so that it is reported, not dropped."""

import re
from collections import Counter
from itertools import compress

from pyoctave_ml.compat.load.dialect import Dialect, is_failed_formula

_ALMOST_NUMBER = re.compile(
    r"[\W_]*+\d[\W\d_]*+\w?[\W\d_]*+"  # A number with a slip in it, a date or an amount.
    r"|[-+]?\d++[.,]\d++ ?\w{1,3}"  # A measurement with its unit.
    r"|[-?.]|n/a|null|none|#.+[a!?]|err:\d+",  # A mark for a missing value.
    re.IGNORECASE,
)
_RULE = re.compile(r"(?=.*[-=_*]{3})[-=_*+|:;,\s]++")


def find_data(lines: list[str], dialect: Dialect) -> tuple[int, int | None]:
    """Return the index of the first row of data, and that of the header if there is one."""
    # A row is typical if it is as wide and as numeric as most. Later rows settle a tie.
    kinds = [_kind(line, dialect) for line in lines]
    common = Counter(kind for kind in reversed(kinds) if kind[1]).most_common(1)
    if not common:
        return min(1, len(lines) - 1), None
    width, start = common[0][0][0], kinds.index(common[0][0])

    rows = [dialect.split(line) for line in lines[:start]]
    typical = [dialect.split(line) for k, line in enumerate(lines) if kinds[k] == kinds[start]]
    if rows and _is_faulty_example(rows[-1], typical, dialect):
        start -= 1
        rows.pop()
    numeric = [[looks_numeric(cell, dialect) for cell in row if cell] for row in rows]
    wordy = [k for k in range(start) if not any(numeric[k]) and not _RULE.fullmatch(lines[k])]
    header = next((k for k in reversed(wordy) if len(rows[k]) == width and rows[k][-1]), None)
    if header is not None and len(numeric[header]) < width - 1:  # Only an index has no name.
        header = None
    for k in range(start):
        above_header = header is not None and k < header
        if k == header or _RULE.fullmatch(lines[k]):
            continue
        if header is not None and not above_header:
            return k, header
        other_width = len(rows[k]) != width or (above_header and not rows[k][-1])
        if not _is_title(numeric[k], other_width, above_header):
            return k, None
    if header is None and wordy and _is_misfit_header(lines[wordy[-1]], dialect):
        header = wordy[-1]
    return start, header


def _kind(line: str, dialect: Dialect) -> tuple[int, int]:
    """A line's width, and how many of its first cells are numbers."""
    cells = dialect.padded_cells(line)
    return len(cells), sum(map(dialect.is_number, map(str.strip, cells[:100])))


def looks_numeric(cell: str, dialect: Dialect) -> bool:
    """Whether a cell is a number, or stands where one was meant."""
    is_almost_number = _ALMOST_NUMBER.fullmatch(cell) is not None
    return dialect.is_number(cell) or is_almost_number or is_failed_formula(cell)


def _is_faulty_example(cells: list[str], typical: list[list[str]], dialect: Dialect) -> bool:
    """Whether a line above rows that hold both numbers and words is one of them, with a fault."""
    numeric = list(map(dialect.is_number, typical[0]))
    if all(numeric):
        return False
    if len(cells) != len(numeric):  # Its label holds the separator, as "New York" does.
        return len(cells) > len(numeric) and sum(map(dialect.is_number, cells)) == sum(numeric)
    # Its label recurs below, and its numbers are all missing in the same way.
    gaps = list(compress(cells, numeric))
    is_blank = len(set(gaps)) == 1 and (len(gaps) > 1 or not gaps[0])
    words = [k for k, is_number in enumerate(numeric) if not is_number and cells[k]]
    return is_blank and any(row[k] == cells[k] for row in typical for k in words)


def _is_title(numeric: list[bool], other_width: bool, above_header: bool) -> bool:
    """Whether a line is surely no row, given which of its cells look like numbers."""
    is_all_numbers = len(numeric) > 1 and all(numeric)
    if not any(numeric) or (above_header and other_width and not is_all_numbers):
        return True
    is_sentence = not numeric[0] and 2 * sum(numeric) < len(numeric)
    return is_sentence and (above_header or other_width)


def _is_misfit_header(line: str, dialect: Dialect) -> bool:
    """Whether a line lists names, though not one a column. Prose has a space after its commas."""
    mark = re.escape(dialect.separator)
    return dialect.separator != " " and bool(re.search(rf"[^\s{mark}]{mark}[^\s{mark}]", line))
