"""A submission laid out in a scratch folder, with its answers found and its sandbox ready."""

import contextlib
import errno
import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.grading.answers import Answer, Library
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.code import file_of
from pyoctave_ml.grading.isolation.limits import SandboxLauncher
from pyoctave_ml.grading.isolation.runtimes import open_to_all
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.submissions import Files, Refused
from pyoctave_ml.runtime.octave.runnable import RunnableCopy
from pyoctave_ml.runtime.timer import ticking

READING_SECONDS = 20

Readings = dict[str, dict[str, list[Answer]]]


@dataclass(frozen=True)
class StagedSubmission:
    """`readings` has each function's possible answers: under its own name, then each mapping.

    Octave runs in the `copy`, and Python in place. The functions that are `standing_in` are not the
    submission's own.
    """

    assignment: Assignment
    library: Library
    readings: Readings
    launcher: SandboxLauncher
    copy: RunnableCopy
    standing_in: Collection[str]

    def all_answers(self, function: str) -> list[Answer]:
        return [answer for answers in self.readings[function].values() for answer in answers]


@contextlib.contextmanager
def staged(
    assignment: Assignment,
    isolation: Isolation,
    files: Files,
    provided: Files,
    standing_in: Collection[str] = (),
) -> Iterator[StagedSubmission]:
    wanted = [name for function in assignment.functions for name in assignment.names_for(function)]
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True) as private:
        stage = Path(private).resolve() / "stage"
        with reading_in_time(), _refusing_bad_names():
            _write(stage / "submission", files)
            _write(stage / "provided", provided)
            library = Library(stage / "submission", stage / "provided", wanted)
            readings = {name: _readings(assignment, library, name) for name in assignment.functions}
            copy = _runnable_copy(stage, _in_octave(assignment, library, readings))
            open_to_all(stage)
        largest = max(assignment.sizes.values())
        assigned = [name for name in wanted if name not in standing_in]
        with SandboxLauncher(isolation, stage, largest, assigned) as launcher:
            yield StagedSubmission(assignment, library, readings, launcher, copy, standing_in)


def _readings(assignment: Assignment, library: Library, function: str) -> dict[str, list[Answer]]:
    return {
        mapping: library.answers(reading, len(check.signature.inputs), assignment.suite)
        for check in assignment.checks_of(function)[:1]
        for mapping, reading in assignment.readings(function).items()
    }


def _in_octave(assignment: Assignment, library: Library, readings: Readings) -> Iterator[Answer]:
    """Each answer in Octave, and what the handles that are passed to it call."""
    for function, own in readings.items():
        callees = {name for check in assignment.checks_of(function) for name in check.callees}
        for answer in (answer for answers in own.values() for answer in answers):
            if answer.parts[0].language == "Octave":
                yield answer
                yield from (each for name in callees for each in library.reached_from(answer, name))


def _runnable_copy(stage: Path, answers: Iterable[Answer]) -> RunnableCopy:
    """It is made whole before any code runs, and of nothing but what is on the stage."""
    copy = RunnableCopy(stage / "runnable", within=stage)
    for answer in answers:
        files = map(file_of, (*answer.parts, *answer.gradients))
        for folder in (*answer.folders, *(file.parent for file in files)):
            copy.add(folder)
    return copy


def reading_in_time() -> contextlib.AbstractContextManager[None]:
    """Files can be written to make a parser crawl. CPU time, so that a busy machine is fair."""
    return ticking(READING_SECONDS, _give_up, of_cpu=True)


def _give_up() -> None:
    raise Refused(f"reading its code takes more than {READING_SECONDS} s")


def _write(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


@contextlib.contextmanager
def _refusing_bad_names() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG):
            raise
        name = Path(error.filename).name[:100]
        raise Refused(f"{name} cannot be unpacked: {error.strerror}") from error
