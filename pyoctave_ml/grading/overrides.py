"""The teacher's own points and comments, which outlast any grading."""

import contextlib
import hashlib
import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from unicodedata import normalize

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.folder import ResultsFolder
from pyoctave_ml.grading.lms.downloads import HandIn
from pyoctave_ml.grading.marks import Override, Sheet
from pyoctave_ml.grading.rubric import among, number
from pyoctave_ml.grading.submissions import Refused


@dataclass
class _Entry:
    score: float | None
    points: dict[str, float]
    comment: str

    def digest(self) -> str:
        return hashlib.sha256(ascii(self).encode()).hexdigest()


@dataclass
class Overrides:
    """`seen` has two digests for each submission: of its entry, and of the work that it was for."""

    file: Path | None = None
    entries: dict[str, _Entry] = field(default_factory=dict)
    seen: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(
        cls,
        given: Path | None,
        folder: ResultsFolder,
        hand_ins: Sequence[HandIn],
        functions: Sequence[str],
    ) -> Self:
        """With no file `given`, it is the one that these results last had."""
        overrides = cls(given)
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            state = json.loads(folder.overrides_file.read_bytes())
            overrides.seen = dict(state["seen"])
            overrides.file = given or Path(os.path.normpath(folder.path.resolve() / state["file"]))
        if not (file := overrides.file):
            return overrides
        try:
            for key, table in tomllib.loads(file.read_text("utf-8-sig")).items():
                overrides._add(key, _entry(key, table, functions), hand_ins)
        except OSError as error:
            remedy = "" if given else ". These results had it: name it, or an empty file, again"
            raise CannotRun(f"cannot read --overrides {file}: {error.strerror}{remedy}") from error
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise CannotRun(f"{file} is not TOML in UTF-8: {error}") from error
        except (ValueError, RecursionError) as error:
            raise CannotRun(f"{file}: {error}") from error
        return overrides

    def _add(self, key: str, entry: _Entry, hand_ins: Sequence[HandIn]) -> None:
        # macOS stores the accents of a name apart from their letters.
        named = [e.name for e in hand_ins if normalize("NFC", e.name) == normalize("NFC", key)]
        named = named or [e.name for e in hand_ins if key and any(key in ids for ids in e.people)]
        if not named:
            self.notes.append(f"The override for {key} matches no submission, and is not used.")
        elif named[1:] or named[0] in self.entries:
            raise ValueError(
                f"{key} must stand for one submission, once, and not {', '.join(named)}"
            )
        else:
            self.entries[named[0]] = entry

    def remember(
        self, folder: ResultsFolder, graded: Mapping[str, str], hand_ins: Sequence[HandIn]
    ) -> None:
        """A new or edited entry is for the work that was last graded, which the teacher has seen.

        `graded` has the digests of that work.
        """
        if self.file is None:
            return
        for each in hand_ins:
            entry = self.entries.get(each.name)
            if entry and self.seen.get(each.name, [""])[0] != entry.digest():
                work = graded.get(each.name, "")
                with contextlib.suppress(Refused):
                    work = work or each.read().digest()
                self.seen[each.name] = [entry.digest(), work]
        place = str(self.file.resolve())
        with contextlib.suppress(ValueError):  # They are on different drives of Windows.
            place = os.path.relpath(place, folder.path.resolve())
        with folder.writing(folder.overrides_file) as draft:
            draft.write_text(json.dumps({"file": place, "seen": self.seen}, indent=2))

    def apply(self, sheet: Sheet) -> None:
        if entry := self.entries.get(sheet.name):
            is_stale = self.seen[sheet.name][1] != sheet.work
            sheet.override = Override(entry.score, entry.comment, is_stale)
            for mark in sheet.marks:
                mark.given = entry.points.get(mark.function)


def _entry(key: str, table: Any, functions: Sequence[str]) -> _Entry:
    if not isinstance(table, dict) or not table or table.keys() - {"score", "points", "comment"}:
        raise ValueError(f'{key} must be a table, as in ["{key}"], of score, points or comment')
    points, comment = table.get("points", {}), table.get("comment", "")
    if not isinstance(points, dict) or not isinstance(comment, str):
        raise ValueError(f"{key} takes points as {{ {functions[0]} = 1 }}, and a comment in quotes")
    return _Entry(
        number(f"the score of {key}", table["score"]) if "score" in table else None,
        {among(name, functions, "the assignment"): number(name, v) for name, v in points.items()},
        comment,
    )
