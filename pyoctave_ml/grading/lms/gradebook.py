"""The CSV that Canvas or Moodle exports, and a copy of it with one column filled in."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.lms.downloads import HandIn, System
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.rubric import Rubric

MAX_MB = 50

_OF_CANVAS = ("SIS User ID", "SIS Login ID", "Integration ID")
_OF_MOODLE = ("ID number", "Email address", "Username")
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_EXCUSED = "ex"

Row = list[str]


@dataclass
class Filled:
    """`absent` students handed in nothing, `strays` are submissions that match nobody, and
    `replaced` students had another grade."""

    data: bytes = b""
    count: int = 0
    absent: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)

    @property
    def lists(self) -> dict[str, list[str]]:
        lists = {
            "Handed in nothing": self.absent,
            "Work that matches no one student of the gradebook": self.strays,
            "Had another grade in the gradebook": self.replaced,
            "Excused, and left so": self.excused,
        }
        return {title: names for title, names in lists.items() if names}


class Gradebook:
    """Canvas's gradebook, Moodle's grading worksheet for one assignment, or Moodle's gradebook."""

    def __init__(self, path: Path, column: str | None) -> None:
        self._path = path
        self._read()
        header = self._header = [cell.strip() for cell in self._rows[0]]
        self._own_id: int | None = None
        if "ID" in header[1:3] and "Section" in header:
            self.system, self._own_id = System.CANVAS, header.index("ID")
            self._students = [row for row in self._rows[1:] if row[self._own_id].strip()]
        else:
            self.system = System.MOODLE
            self._students = [row for row in self._rows[1:] if any(map(str.strip, row))]
            participants = [row for row in self._students if _PARTICIPANT.fullmatch(row[0])]
            if header[0] == "Identifier" or participants == self._students != []:
                self._own_id, self._students = 0, participants
            elif not set(header) & set(_OF_MOODLE):
                raise CannotRun(
                    f"{path} has no column of IDs in its first row, as an export of Canvas's "
                    "gradebook or Moodle's grading worksheet has"
                )
        self._column = self._choose(column)
        self._totals = [self._total(row) for row in self._students]

    def rows_of(self, hand_ins: Sequence[HandIn]) -> dict[str, list[int]]:
        """The students of each submission. One that two submissions claim goes to neither."""
        own: dict[str, list[int]] = {}
        others: dict[str, list[int]] = {}
        for place, row in enumerate(self._students):
            if self._own_id is not None:
                own.setdefault(self._id(row[self._own_id]), []).append(place)
            for key in {self._cell(row, title).casefold() for title in (*_OF_CANVAS, *_OF_MOODLE)}:
                others.setdefault(key, []).append(place)
        found = {each.name: self._match(each, own, others) for each in hand_ins}
        claims = Counter(place for places in found.values() for place in places)
        twice = {place for place, count in claims.items() if count > 1}
        return {name: places for name, places in found.items() if twice.isdisjoint(places)}

    def is_late(self, places: Iterable[int]) -> bool:
        """Moodle says so in its worksheet, and not in its download."""
        statuses = (self._cell(self._students[place], "Status") for place in places)
        return any(re.search(r"\blate\b", status) for status in statuses)

    def filled(self, sheets: Iterable[Sheet], rows: dict[str, list[int]], rubric: Rubric) -> Filled:
        """A cell with no decided grade stays as it was, since an empty one would erase a grade."""
        filled, taken = Filled(), set[int]()
        for sheet in sheets:
            if not rows.get(sheet.name):
                filled.strays.append(sheet.name)
            for place in rows.get(sheet.name, ()):
                taken.add(place)
                if rubric.score(sheet) is not None:
                    self._fill(place, sheet, rubric, filled)
        filled.absent = [self._name(r) for k, r in enumerate(self._students) if k not in taken]
        stream = io.StringIO()
        csv.writer(stream, delimiter=self._delimiter, lineterminator=self._end).writerows(
            self._rows
        )
        filled.data = self._mark + stream.getvalue().encode("utf-8", "surrogateescape")
        return filled

    def _fill(self, place: int, sheet: Sheet, rubric: Rubric, filled: Filled) -> None:
        row, (total, point) = self._students[place], self._totals[place]
        before = row[self._column].strip()
        if before.lower() == _EXCUSED:
            filled.excused.append(self._name(row))
            return
        grade = round(
            rubric.scaled(sheet, total or rubric.max_score([m.function for m in sheet.marks])), 2
        )
        row[self._column] = f"{grade:.2f}".replace(".", point)
        filled.count += 1
        if before not in ("", "-") and _number(before) != grade:
            filled.replaced.append(self._name(row))
        if sheet.override and sheet.override.comment and "Feedback comments" in self._header:
            comments = self._header.index("Feedback comments")
            row[comments] = row[comments] or sheet.override.comment

    def _match(
        self, hand_in: HandIn, own: dict[str, list[int]], others: dict[str, list[int]]
    ) -> list[int]:
        """One system's number for a user may be another person's in another."""
        if hand_in.system is self.system and self._own_id is None:
            raise CannotRun(
                f"{self._path} lacks the numbers that are in Moodle's download: export the "
                "assignment's grading worksheet"
            )
        if hand_in.system is self.system is System.MOODLE and "Group" in self._header:
            groups = [self._cell(row, "Group").replace("_", " ") for row in self._students]
            if hand_in.label in groups:  # The number is then the group's.
                return [place for place, group in enumerate(groups) if group == hand_in.label]
        tables = {System.PLAIN: [others, own], System.GRADESCOPE: [others], self.system: [own]}
        places: list[int] = []
        for ids in hand_in.people:
            keys = [each.casefold() for each in ids if each]
            found = {
                k
                for table in tables.get(hand_in.system, ())
                for key in keys
                for k in table.get(key, ())
            }
            places += found if len(found) == 1 else ()
        return places

    def _read(self) -> None:
        """Its bytes and its separators are kept, so that it goes back as it came."""
        try:
            if self._path.stat().st_size > MAX_MB * 2**20:
                raise CannotRun(f"{self._path} is larger than the limit of {MAX_MB} MB")
            data = self._path.read_bytes()
        except OSError as error:
            raise CannotRun(f"cannot read {self._path}: {error.strerror}") from error
        if b"\0" in data or not data.strip():
            raise CannotRun(f"{self._path} is not a CSV file in UTF-8: export it again, as one")
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        text = data.decode("utf-8-sig", "surrogateescape")
        first = text.splitlines()[0]
        self._delimiter, self._end = (
            max(",;\t", key=first.count),
            "\r\n" if "\r\n" in text else "\n",
        )
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=self._delimiter, strict=True)
        try:
            rows = [row for row in reader if row]
        except csv.Error as error:
            raise CannotRun(f"{self._path}, line {reader.line_num}: {error}") from error
        self._rows = [row + [""] * (len(rows[0]) - len(row)) for row in rows]

    def _choose(self, wanted: str | None) -> int:
        header = self._header
        if self.system is System.CANVAS:
            offered = [title for title in header if _ASSIGNMENT.fullmatch(title)]
        else:
            offered = (
                ["Grade"] if "Grade" in header else [t for t in header[1:] if t not in _OF_MOODLE]
            )
        chosen = offered if self.system is System.CANVAS or offered == ["Grade"] else []
        if wanted is not None:
            chosen = [title for title in offered if wanted.strip().casefold() in _titles(title)]
        if len(chosen) != 1 or header.count(chosen[0]) != 1:
            if not offered:
                raise CannotRun(
                    f"{self._path} has no assignment: make it in Canvas, and export again"
                )
            titles = ", ".join(map(repr, offered))
            raise CannotRun(f"name one column of {self._path} with --column: it has {titles}")
        return header.index(chosen[0])

    def _total(self, row: Row) -> tuple[float | None, str]:
        """What a student's grade is out of, if the file says, and its decimal point."""
        if self._own_id is None:
            return None, "."
        if self.system is System.CANVAS:  # Points Possible is the last row above the students.
            above = takewhile(lambda each: each is not self._students[0], self._rows[1:])
            text = ["", *filter(None, (each[self._column].strip() for each in above))][-1]
        else:  # In any language, the worksheet has the maximum or the scale after the grade.
            text = "".join(row[self._column + 1 : self._column + 2]).strip()
        if (total := _number(text)) is None:
            title = self._header[self._column]
            raise CannotRun(
                f"{title!r} in {self._path} is out of {text[:40]!r}, which is no number"
            )
        return total, "," if re.search(r",\d+$", text) and "." not in text[-3:] else "."

    def _id(self, cell: str) -> str:
        """A spreadsheet may have made it a number with decimals."""
        if not (found := re.fullmatch(r"\D*(\d+)(?:[.,]0{1,2})?", cell.strip())):
            raise CannotRun(f"{self._path} has {cell[:40]!r} for an ID: export it again")
        return found[1]

    def _cell(self, row: Row, title: str) -> str:
        return row[self._header.index(title)].strip() if title in self._header else ""

    def _name(self, row: Row) -> str:
        if self.system is System.CANVAS:
            return f"{' '.join(row[: self._own_id])} ({self._cell(row, 'ID')})"
        return f"{row[1]} ({row[0]})" if self._own_id is not None else " ".join(row[:2])


def _titles(title: str) -> list[str]:
    """Canvas puts an assignment's number after its name. Either will do."""
    found = _ASSIGNMENT.fullmatch(title)
    return [each.casefold() for each in (title, *(found.groups() if found else ()))]


def _number(text: str) -> float | None:
    """As Canvas reads it: the last point or comma is the decimal one."""
    if not re.fullmatch(r"\d[\d.,]*", text):
        return None
    *whole, last = re.split(r"[.,]", text)
    return float(f"{''.join(whole)}.{last}" if whole else last)
