"""The folder of results. Only a file that `grade` wrote, still as it was written, is replaced."""

import contextlib
import hashlib
import itertools
import json
import re
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing
from pyoctave_ml.grading.marks import Sheet

_SUBFOLDERS = ("marks", "feedback", "gradescope", "earlier")
_MAX_STEM = 200


class Run(NamedTuple):
    """run.json. `submissions` leads from the results to the class; version 0.1.0 left it out."""

    seed: int
    functions: list[str]
    octave_version: str
    submissions: str = ""


class StudentFiles(NamedTuple):
    sheet: Path
    feedback: Path
    gradescope: Path


def stem_of(name: str) -> str:
    """A name for one submission's files: its own, unless it is too long or is not text."""
    data = name.encode("utf-8", "surrogatepass")
    if len(data) <= _MAX_STEM and name.isprintable():
        return name
    return re.sub(r"[^\w.-]", "_", name[:40]) + "-" + hashlib.sha256(data).hexdigest()[:12]


class ResultsFolder:
    """A ledger in the folder lists the digest of everything that was ever written there."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.run_file = path / "run.json"
        self.report_file = path / "report.html"
        self.grades_file = path / "grades.csv"
        self.gradebook_file = path / "filled-gradebook.csv"
        self.overrides_file = path / "marks" / "overrides.seen"
        self._ledger = path / "marks" / "written.sha256"

    @classmethod
    @contextlib.contextmanager
    def claimed(cls, path: Path, names: list[str]) -> Iterator[Self]:
        """Lock the folder, if the results for these submissions would replace nobody's file."""
        lock_file = path / "marks" / ".lock"
        lock = FileLock(lock_file)
        try:
            if not lock_file.parent.exists():  # A refusal leaves no trace in a user's own folder.
                cls(path)._require_room(names)
            lock_file.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            raise CannotRun(f"another run is grading into {path}") from None
        except OSError as error:
            raise CannotRun(f"cannot write in {path}: {error.strerror}") from error
        try:
            folder = cls(path)
            folder._require_room(names)
            yield folder
        finally:
            lock.release()

    def files_of(self, name: str) -> StudentFiles:
        stem = stem_of(name)
        return StudentFiles(
            self.path / "marks" / f"{stem}.json",
            self.path / "feedback" / f"{stem}.html",
            self.path / "gradescope" / stem / "results.json",
        )

    @cached_property
    def last_run(self) -> Run | None:
        try:
            return Run(**json.loads(self.run_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def sheets(self) -> Iterator[Sheet]:
        """All that are saved, whether or not their submissions are still in the class."""
        for file in sorted(self.path.glob("marks/*.json")):
            sheet = Sheet.read(file)
            if sheet and file == self.files_of(sheet.name).sheet:
                yield sheet

    def start(self, run: Run) -> list[str]:
        """Save the run, before any of its results. Return notes for the teacher."""
        notes = []
        if unlisted := self._unlisted():
            # Nothing tells whether these were edited by hand, so they are kept.
            copies = self._keep(unlisted)
            notes.append(f"The results of an earlier version were copied to {copies}.")
            with replacing(self._ledger) as draft:
                draft.write_text("".join(f"{digest}\n" for digest in sorted(self._written)))
        with self.writing(self.run_file) as draft:
            draft.write_text(json.dumps(run._asdict(), indent=2))
        return notes

    @contextlib.contextmanager
    def writing(self, file: Path) -> Iterator[Path]:
        """Yield a draft of `file`. It is listed before it is in place, so a kill does no harm."""
        with replacing(file) as draft:
            yield draft
            self.require_ours(file)
            if (digest := _digest(draft)) not in self._written:
                with self._ledger.open("a") as stream:
                    stream.write(f"{digest}\n")
                self._written.add(digest)

    def withdraw(self, names: Iterable[str]) -> Path:
        """Move these submissions' results to a new folder, and return it."""
        students = [self.files_of(name) for name in names]
        # Sheets go last, so that an interrupted withdrawal is taken up again.
        files = [file for each in students for file in reversed(each) if self._is_ours(file)]
        kept = self._keep(files)
        for file in files:
            file.unlink()
        for each in students:
            with contextlib.suppress(OSError):  # It holds something of the user's.
                each.gradescope.parent.rmdir()
        return kept

    def _keep(self, files: Iterable[Path]) -> Path:
        numbered = (self.path / "earlier" / str(number) for number in itertools.count(1))
        kept = next(folder for folder in numbered if not folder.exists())
        for file in files:
            with replacing(kept / file.relative_to(self.path)) as draft:
                shutil.copy2(file, draft)
        return kept

    def _files(self, names: Iterable[str]) -> list[Path]:
        students = (file for name in names for file in self.files_of(name))
        return [self.grades_file, self.report_file, self.run_file, *students]

    def _unlisted(self) -> list[Path]:
        """The files of a run that left no ledger, as version 0.1.0 did."""
        if self._ledger.exists() or not self.last_run:
            return []
        files = self._files(sheet.name for sheet in self.sheets())
        return [file for file in files if file.is_file()]

    @cached_property
    def _written(self) -> set[str]:
        if self._ledger.exists():
            return set(self._ledger.read_text("ascii", "replace").split())
        return set(map(_digest, self._unlisted()))

    def _is_ours(self, file: Path) -> bool:
        return file.is_file() and not file.is_symlink() and _digest(file) in self._written

    def _require_room(self, names: Iterable[str]) -> None:
        for file in self._files(names):
            self.require_ours(file)
        for folder in (self.path / name for name in _SUBFOLDERS):
            if not folder.is_dir():
                self.require_ours(folder)

    def require_ours(self, file: Path) -> None:
        if (file.exists() or file.is_symlink()) and not self._is_ours(file):
            raise CannotRun(
                f"{file} was not written by `grade`, or has been edited since, and grading would "
                "replace it: rename or move it, or name another folder with --out"
            )


def require_apart(out: Path, given: Iterable[Path]) -> None:
    """Results neither go into a folder that was given, nor share a folder with one."""
    for path in given:
        for folder in _SUBFOLDERS:
            theirs, ours = path.resolve(), (out / folder).resolve()
            if ours.is_relative_to(theirs) or theirs.is_relative_to(ours):
                raise CannotRun(
                    f"--out {out} would write among the files of {path}: name a folder outside it"
                )


def _digest(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise CannotRun(f"cannot read {file}: {error.strerror}") from error
