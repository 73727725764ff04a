"""A submission laid out in a scratch folder, with its answers found and its sandbox ready."""

import contextlib
import errno
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.grading.answers import Answer, Library, give_functions_own_files
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.isolation.limits import SandboxLauncher
from pyoctave_ml.grading.isolation.runtimes import open_to_all
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.submissions import Files, Refused
from pyoctave_ml.runtime.timer import ticking

READING_SECONDS = 20


@dataclass(frozen=True)
class StagedSubmission:
    """`readings` has each function's possible answers: under its own name, then each mapping."""

    assignment: Assignment
    library: Library
    readings: dict[str, dict[str, list[Answer]]]
    launcher: SandboxLauncher

    def all_answers(self, function: str) -> list[Answer]:
        return [answer for answers in self.readings[function].values() for answer in answers]


@contextlib.contextmanager
def staged(
    assignment: Assignment, isolation: Isolation, files: Files, provided: Files
) -> Iterator[StagedSubmission]:
    wanted = [name for function in assignment.functions for name in assignment.names_for(function)]
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True) as private:
        stage = Path(private).resolve() / "stage"
        # Files can be written to make a parser crawl. CPU time, so that a busy machine is fair.
        with ticking(READING_SECONDS, _give_up, of_cpu=True), _refusing_bad_names():
            _write(stage / "submission", files)
            _write(stage / "provided", provided)
            give_functions_own_files(stage / "submission", wanted)
            open_to_all(stage)
            library = Library(stage / "submission", stage / "provided")
            readings = {name: _readings(assignment, library, name) for name in assignment.functions}
        with SandboxLauncher(isolation, stage, max(assignment.sizes.values())) as launcher:
            yield StagedSubmission(assignment, library, readings, launcher)


def _readings(assignment: Assignment, library: Library, function: str) -> dict[str, list[Answer]]:
    return {
        mapping: library.answers(reading, len(check.signature.inputs), assignment.suite)
        for check in assignment.checks_of(function)[:1]
        for mapping, reading in assignment.readings(function).items()
    }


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
