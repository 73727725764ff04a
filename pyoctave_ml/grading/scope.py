"""What is graded: the solution's functions, less those that students were handed."""

import contextlib
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading import standin
from pyoctave_ml.grading.answers import Library
from pyoctave_ml.grading.code import file_of, fingerprint
from pyoctave_ml.grading.standin import StandIn, octave_code
from pyoctave_ml.grading.submissions import Files, read_given
from pyoctave_ml.grading.trying import Trial
from pyoctave_ml.harness import (
    SOURCE_SUFFIXES,
    Lesson,
    Recording,
    Settings,
    find_inner_definitions,
    is_recording,
    lesson_of,
    plain,
    recording_of,
)
from pyoctave_ml.runtime.protocol.signature import Signature


@dataclass
class Handed:
    """What students were given. `names` are functions, and `files` are for those who left them out.

    `starters` has the fingerprint of every function in the template.
    """

    names: list[str] = field(default_factory=list)
    files: Files = field(default_factory=dict)
    stand_ins: dict[str, StandIn] = field(default_factory=dict)
    starters: list[str] = field(default_factory=list)

    def add_suite(self, lesson: Lesson, names: Sequence[str]) -> None:
        for name in (name for name in names if name not in self.names):
            self.names.append(name)
            if name in lesson.functions:
                self.files.setdefault(f"{name}.m", octave_code(lesson.in_octave(name)).encode())

    def add_template(self, template: Path, graded: Collection[str]) -> None:
        """All of it is handed out that is not `graded`. No file is kept that has any of that."""
        wanted = set(map(plain, graded))
        with library_of(template) as library:
            functions = _own_functions(library)
            self.starters = sorted({*map(fingerprint, functions), *_of_scripts(library)} - {""})
            blank = {library.place(file_of(f)) for f in functions if plain(f.name) in wanted}
            for name, data in read_given(template, "--template").items():
                if name not in blank and not (_is_code(name) and plain(Path(name).stem) in wanted):
                    self.files[name] = data
            for function in (f for f in functions if plain(f.name) not in wanted):
                own = StandIn()
                own.add(function, ())
                if function.language == "Octave" and library.place(file_of(function)) in blank:
                    code = own.sources["Octave"].encode("utf-8", "surrogateescape")
                    self.files.setdefault(f"{function.name}.m", code)
                if function.name not in self.names:
                    self.names.append(function.name)
                if wanted.isdisjoint(own.holds):
                    self.stand_ins.setdefault(function.name, StandIn()).sources |= own.sources


def unchanged_by(
    solution: str | None, template: Path, recording: Recording, settings: Settings
) -> list[str]:
    """The functions that the template has already: in the solution's words, or in right ones."""
    graded = [name for name in recording.names() if name not in recording.left_out]
    same: list[str] = []
    with library_of(template, graded) as starter:
        starters = set(map(fingerprint, _own_functions(starter)))
        present = [name for name in graded if starter.named(name)]
    if solution and not is_recording(solution):
        with library_of(Path(solution), graded) as library:
            own = {name: _outermost(library.named(name)) for name in present}
            same = [name for name in present if library.is_unchanged(own[name], starters, graded)]
    trial = Trial(str(template), settings)
    for name in (name for name in present if name not in same):
        checks = [check for check in recording.checks if check.signature.name == name]
        with contextlib.suppress(CannotRun):
            results = (trial.result(check) for check in checks)
            if checks and all(result and result.verdict == "agree" for result in results):
                same.append(name)
    return same


def parts_to_fill(recording: Recording, template: Path, settings: Settings) -> Recording:
    """Of a script, what the template does not get right already."""
    (check,) = recording.checks
    result = None
    with contextlib.suppress(CannotRun):  # It may hold only data and helpers.
        result = Trial(str(template), settings).result(check, exhaustive=True)
    if result and result.verdict == "agree":
        raise CannotRun(f"nothing is left to grade, since --template {template} is right already")
    if not (result and result.wrong_outputs):
        return recording
    if given := [name for name in result.outputs if name not in result.wrong_outputs]:
        recording.notes.append(f"The template has {', '.join(given)} already, for no points.")
    return recording_of(recording, Settings(only=result.wrong_outputs))  # type: ignore[arg-type]


def stand_ins_for(
    recording: Recording, suite: str | None, given: Path | None, solution: str | None
) -> dict[str, StandIn]:
    """The teacher's come before a suite's."""
    found = {}
    if suite:
        lesson = lesson_of(suite)
        found = {name: standin.of_suite(lesson, name) for name in lesson.handed_out}
    for check in (check for check in recording.checks if check.suite):
        lesson, name = lesson_of(check.suite), check.signature.name
        found[name] = standin.of_suite(lesson, lesson.suite.contracts_of(name)[0].name)
    if given is None:
        return found
    secret = set[str]()
    if solution and not is_recording(solution):
        with library_of(Path(solution), recording.names()) as library:
            names = {each.name for each in library.functions}
            secret = {
                fingerprint(each) for name in names for each in _outermost(library.named(name))
            }
    graded = {plain(name): name for name in recording.names()}
    with library_of(given) as library:
        functions = [each for each in _own_functions(library) if plain(each.name) in graded]
        if not functions:
            raise CannotRun(f"--stand-ins {given} has no function of the assignment")
        for function in functions:
            if fingerprint(function) in secret:
                raise CannotRun(
                    f"{function.name} in --stand-ins {given} is the solution's, which must not "
                    "enter a sandbox: write another, as with a library's call"
                )
            found.setdefault(graded[plain(function.name)], StandIn()).add(function, [library.root])
    return found


@contextlib.contextmanager
def library_of(path: Path, wanted: Sequence[str] = ()) -> Iterator[Library]:
    """Of a teacher's folder, file or zip."""
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-") as scratch:
        root, empty = Path(scratch).resolve() / "files", Path(scratch).resolve() / "empty"
        empty.mkdir()
        if path.is_dir():
            root = path.resolve()
        else:
            for name, data in read_given(path, "the file").items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(data)
        yield Library(root, empty, wanted)


def _own_functions(library: Library) -> list[Signature]:
    inner = find_inner_definitions(library.root, deep=True)
    return [f for f in dict.fromkeys([*library.functions, *inner]) if f.readable and not f.imported]


def _outermost(functions: Sequence[Signature]) -> list[Signature]:
    """The solution's folder may also hold the template, or the stand-ins."""
    least = min((len(file_of(each).parts) for each in functions), default=0)
    return [each for each in functions if len(file_of(each).parts) == least]


def _of_scripts(library: Library) -> list[str]:
    files = (file for file in sorted(library.root.rglob("*")) if _is_code(file.name))
    return [fingerprint(Signature("", (), (), file)) for file in files if file.is_file()]


def _is_code(name: str) -> bool:
    return Path(name).suffix in SOURCE_SUFFIXES
