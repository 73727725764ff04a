"""The numbers in printed text, with how many digits each shows and whether it may be left out."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pyoctave_ml.runtime.protocol.scripts import END_OF_MARK, MARK

_REAL = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?<![^\W\d])(?:Inf|inf|NaN|nan|NA)(?![^\Wij]))"
_NUMBER = re.compile(
    rf"(?P<sign>(?<![\d.-])[-\u2212])?(?P<real>{_REAL})"
    rf"(?:(?P<alone>[ij])\b|[ \t]*(?P<between>[-+])[ \t]*(?P<imaginary>{_REAL})[ij]\b)?"
    r"|\b(?P<truth>[Tt]rue|[Ff]alse)\b"
)
# What either language prints around its values: sizes, subscripts, types, code and warnings.
_FURNITURE = re.compile(
    r"""^warning:\ called\ from\n(?:[ \t]+.*\n)* | ^warning:\ .* | @\(.* | \x1b\[[\d;]*[A-Za-z]
    | [\]}]\(\d+(?:x\d+)+\) | ^[ \t]*\[\d+(?:,\d+)+\]\ = | \b\d+(?:x\d+)+\ struct\ array
    | Compressed\ Column\ Sparse\ .* | ^[ \t]*\(\d+,\ \d+\)(?:\ ->|\t) | \bshape=?\ ?\(\d[\d, ]*\)>
    | \bwith\ \d+\ stored\ elements | ,\s+shape=\([\d, ]*\) | \bnp\.\w+(?=\() | dtype[=:]\ ?\S+
    | \bat\ 0x[0-9a-f]+""",
    re.MULTILINE | re.VERBOSE,
)
_LABEL = re.compile(r"\b[^\W\d]+(?:\d\w*|[(\[{]\d+(?:, ?\d+)*[)\]}](?= *[=:]))")
_PROGRESS = re.compile(r"(?<![^\r\n])[^\r\n]+\r(?!\n)|(?<=\r)[^\r\n]+")
_HEADER = re.compile(r"[^\W\d][\w ]*[=:]")
_COLUMNS = re.compile(r"\s*Columns? \d+(?: (?:through|and) \d+)?:\s*")
_SCALE = re.compile(rf"\s*(?:Common scale factor is ({_REAL})|({_REAL})\s+\*)\s*")
_PAGE = re.compile(r"\s*ans\(:,:,\d+((?:,\d+)*)\) =(.*)")
_FORMAT = re.compile(r"%[-+ #0]*[\d*]*(?:\.[\d*]*)?l?[a-zA-Z]|\{[^{}]*\}")
_PRECISION = re.compile(r"[%:][-+ #<>^=,_\d*]*(?:\.(\d*|\*|\{\w*\}))?l?([fFeEgG%]|(?=\}))")
_WITH_THOUSANDS, _THOUSANDS = (
    re.compile(r":[-+ <>^=\d]*,[.\ddf%}]"),
    re.compile(r"(?<=\d),(?=\d{3})"),
)
_USUAL_DIGITS, _MAX_PHRASES = 5, 500


class Need(IntEnum):
    """Whether the other side must print a number too. Recordings store these values."""

    DUE = 0
    WORDING = 1  # It is part of a message or of a label, as in "Part 2" or "x1".
    ECHO = 2  # A missing semicolon shows it, or a notebook does.
    ASIDE = 3  # It is progress that is written over, or a library's own report.


class Style(NamedTuple):
    """How a statement prints.

    `fixed` are the counts of decimals that its formats fill up, `rounded` those that it may round
    to, and `significant` the digits that it may keep. If it `pads`, it drops no final zeros.
    """

    line: int = 0
    need: Need = Need.DUE
    fixed: frozenset[int] = frozenset()
    rounded: frozenset[int] = frozenset()
    significant: frozenset[int] = frozenset()
    pads: bool = False
    has_thousands: bool = False

    def with_formats(self, strings: Iterable[str]) -> "Style":
        fixed, significant, strings = set(self.fixed), set(self.significant), list(strings)
        for digits, letter in (found for text in strings for found in _PRECISION.findall(text)):
            counts = [int(digits[:3])] if digits.isdigit() else range(17) if digits else [6]
            if letter and letter in "fFeE%":
                fixed.update(counts)
            elif letter or digits:
                significant.update(filter(None, counts))
        return self._replace(
            fixed=frozenset(fixed),
            significant=frozenset(significant),
            has_thousands=any(map(_WITH_THOUSANDS.search, strings)),
        )


class Number(NamedTuple):
    """`unit` is that of its last digit. Those of one `group` are left out together, if at all."""

    value: complex
    unit: float
    need: Need
    line: int = 0
    group: int = 0


def phrases_in(strings: Iterable[str]) -> list[str]:
    """The stretches of a script's messages that have both words and numbers."""
    pieces = (piece.strip() for text in strings for piece in _FORMAT.split(text))
    found = (p for p in pieces if _NUMBER.search(p) and re.search(r"[^\W\d]", _NUMBER.sub("", p)))
    return list(dict.fromkeys(found))[:_MAX_PHRASES]


def numbers_in(text: str, style_at: Callable[[str], Style], phrases: Sequence[str]) -> list[Number]:
    """Read text with marks, of which `style_at` tells the meaning."""
    numbers: list[Number] = []
    phrases = [phrase for phrase in phrases if phrase in text]
    for block in f"{END_OF_MARK}{text}".split(MARK):
        mark, _, own = block.partition(END_OF_MARK)
        style, last = style_at(mark), None
        for number in _read(own, style, phrases):
            if (key := -1 if number.need is Need.ASIDE else number.group) != last:
                group, last = len(numbers), key
            numbers.append(number._replace(line=style.line, group=group))
    return numbers


def _read(text: str, style: Style, phrases: Sequence[str]) -> Iterator[Number]:
    """Octave shows a wide matrix a few columns at a time, and a 3-D array page by page. Their
    numbers are given in NumPy's order."""
    text = _FURNITURE.sub(lambda found: re.sub(r".", " ", found[0]), text)
    text = _THOUSANDS.sub("", text) if style.has_thousands else text
    needs = _needs(text, style.need, phrases)
    table, start, group = _Table(), 0, 0
    for line in text.split("\n"):
        first, end = start, start + len(line)
        start = end + 1
        if page := _PAGE.fullmatch(line):
            table.start_page()
            first += page.start(2)
        elif _COLUMNS.fullmatch(line):
            table.start_columns()
            continue
        elif scale := _SCALE.fullmatch(line):
            table.scale = float(scale[1] or scale[2].replace("NA", "nan"))
            continue
        elif _NUMBER.sub("", line).strip():
            yield from table.flush()
            group += bool(_HEADER.match(line))
        found = _NUMBER.finditer(text, first, end)
        table.add([_number(each, style, needs, table.scale, group) for each in found])
    yield from table.flush()


def _needs(text: str, usual: Need, phrases: Sequence[str]) -> bytearray:
    """The need of each character."""
    needs = bytearray([usual]) * len(text)
    spans = [(found.span(), Need.WORDING) for found in _LABEL.finditer(text)]
    for phrase in (phrase for phrase in phrases if phrase in text):
        spans += [(found.span(), Need.WORDING) for found in re.finditer(re.escape(phrase), text)]
    if "\r" in text:
        spans += [(found.span(), Need.ASIDE) for found in _PROGRESS.finditer(text)]
    for (start, end), need in spans:
        needs[start:end] = bytes([need]) * (end - start)
    return needs


def _number(
    found: re.Match[str], style: Style, needs: bytearray, scale: float, group: int
) -> Number:
    need = Need(needs[found.start() + len(found[0].rstrip(".")) - 1])
    if found["truth"]:
        need = Need.WORDING if need is Need.DUE else need
        return Number(complex(found["truth"].lower() == "true"), 0.0, need, group=group)
    parts = [found["real"], *filter(None, [found["imaginary"]])]
    real, imaginary = (float(part.replace("NA", "nan")) * scale for part in [*parts, "0"][:2])
    real = -real if found["sign"] else real
    imaginary = -imaginary if found["between"] == "-" else imaginary
    value = complex(0, real) if found["alone"] else complex(real, imaginary)
    unit = max(_unit(part, style) for part in parts) * scale
    return Number(value, unit, need, group=group)


def _unit(text: str, style: Style) -> float:
    """3.14 may be pi, but 3 and 0.5 are most often just that: their final zeros were dropped."""
    mantissa, _, power = text.lower().partition("e")
    whole, point, decimals = mantissa.partition(".")
    if not (whole + decimals).isdigit() or len(power) > 4 or len(mantissa) > 300:
        return 0.0
    shown, digits = len(decimals), len((whole + decimals).lstrip("0"))
    is_padded = style.pads or (decimals.endswith("0") and decimals != "0")
    if shown in style.fixed or (shown and (digits >= 4 or shown >= 6 or is_padded)):
        places = shown
    elif point and (rounded := [count for count in style.rounded if count >= shown]):
        places = min(rounded)
    elif digits and (point or power or style.significant):
        kept = [count for count in style.significant if count >= digits]
        places = shown + max(min(kept, default=_USUAL_DIGITS) - digits, 0)
    elif point:
        places = 8  # NumPy's "0."
    else:
        return 0.0
    return math.pow(10, min(int(power or 0) - places, 300))


class _Table:
    """The rows of numbers since the last line with words."""

    def __init__(self) -> None:
        self.scale = 1.0
        self._pages: list[list[list[Number]]] = [[]]
        self._row = 0

    def start_page(self) -> None:
        self._pages.append([])
        self._row, self.scale = 0, 1.0

    def start_columns(self) -> None:
        self._row = 0

    def add(self, numbers: list[Number]) -> None:
        if numbers:
            rows = self._pages[-1]
            if self._row == len(rows):
                rows.append([])
            rows[self._row] += numbers
            self._row += 1

    def flush(self) -> list[Number]:
        before, *pages = ([n for row in page for n in row] for page in self._pages)
        self._pages, self._row, self.scale = [[]], 0, 1.0
        in_step = zip(*pages, strict=True) if len(set(map(len, pages))) == 1 else pages
        return before + [number for numbers in in_step for number in numbers]


def as_table(numbers: Sequence[Number]) -> np.ndarray:
    rows = [(n.value.real, n.value.imag, *n[1:]) for n in numbers]
    return np.array(rows, float).reshape(-1, 6)


def from_table(table: np.ndarray) -> list[Number]:
    return [
        Number(complex(real, imaginary), unit, Need(int(need)), int(line), int(group))
        for real, imaginary, unit, need, line, group in table.tolist()
    ]
