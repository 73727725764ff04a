"""Finding the functions that files define, in either language, without running any."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.documents import UnreadableDocument, is_document
from pyoctave_ml.runtime.octave.signatures import inner_signatures, read_signature
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.python.loader import survey

_PYTHON_SUFFIXES = (".py", ".ipynb")
SOURCE_SUFFIXES = (".m", ".mlx", *_PYTHON_SUFFIXES)


@dataclass(frozen=True)
class Definitions:
    """`problems` are of the files and cells that could not be read."""

    functions: Sequence[Signature]
    problems: Sequence[LoadError] = ()


def is_octave(file: Path) -> bool:
    """Whether this is a .m file, a live script, or a notebook with an Octave kernel."""
    return file.is_file() and (file.suffix.lower() == ".m" or is_document(file))


def find_definitions(path: Path, *, deep: bool = False, prefer_octave: bool = False) -> Definitions:
    """List the functions of a file or a folder.

    A folder's Octave is what is on the path with it: the files at its top, and its packages. If
    those offer nothing, the functions inside its scripts count. If it is searched `deep`, every
    function file counts, wherever it is. With `prefer_octave`, Python is read only if there is no
    Octave function.
    """
    if is_octave(path):
        own = read_signature(path)
        return Definitions([own] if own else inner_signatures(path))
    files, problems = _octave_files(path, deep), list[LoadError]()
    functions: list[Signature] = []
    for file in files:
        try:
            if file.suffix == ".m" or not file.with_suffix(".m").exists():
                functions += filter(None, [read_signature(file)])
        except UnreadableDocument as error:
            problems.append(LoadError(str(error), Problem.SYNTAX))
    in_python = Definitions([])
    if prefer_octave and not functions:
        functions = _inside_files(path, deep)
    if not (functions and prefer_octave):
        in_python = _in_python(path, deep)
    if not (functions or in_python.functions or deep):
        functions = _inside_files(path, deep)
    return Definitions([*functions, *in_python.functions], [*problems, *in_python.problems])


def find_inner_definitions(path: Path, *, deep: bool = False) -> list[Signature]:
    """List the Octave functions that a caller outside cannot see.

    They are those inside a script or another function's file, and those in `private` folders.
    """
    found = _inside_files(path, deep)
    if path.is_dir() and not deep:
        for folder in with_packages(path):
            found += filter(None, map(read_signature, sorted(folder.glob("private/[!.]*.m"))))
    return found


def _inside_files(path: Path, deep: bool) -> list[Signature]:
    found: list[Signature] = []
    for file in _octave_files(path, deep):
        with contextlib.suppress(UnreadableDocument):
            own = read_signature(file)
            name = own and own.name.rpartition(".")[2]
            found += [each for each in inner_signatures(file) if each.name != name]
    return found


def _octave_files(path: Path, deep: bool) -> list[Path]:
    if not path.is_dir():
        return [path] if is_octave(path) else []
    folders = [path] if deep else with_packages(path)
    files = (f for folder in folders for f in sorted(folder.glob("**/[!.]*" if deep else "[!.]*")))
    return [file for file in files if file.suffix in SOURCE_SUFFIXES and is_octave(file)]


def with_packages(folder: Path) -> list[Path]:
    """A folder, and the packages in it at any depth."""
    folders = [folder]
    for parent in folders:
        inside = (each for each in sorted(parent.glob("+*")) if each.is_dir())
        folders += [each for each in inside if not parent.resolve().is_relative_to(each.resolve())]
    return folders


def _in_python(path: Path, deep: bool) -> Definitions:
    places = [path]
    if deep:
        places = [
            f for f in sorted(path.rglob("*")) if f.suffix in _PYTHON_SUFFIXES and f.is_file()
        ]
    functions: list[Signature] = []
    problems: list[LoadError] = []
    for found in map(survey, places):
        functions += [each for each in found.functions if not (each.file and is_octave(each.file))]
        problems += found.problems
    # The Python that runs such a file has the last word on it, and may be newer than this one.
    functions += [
        Signature(name, ("varargin",), (), problem.file, readable=False)
        for problem in problems
        if problem.file
        for name in problem.defines or [problem.file.stem]
    ]
    return Definitions(functions, problems)


def preferred(found: Iterable[Signature], *wishes: Callable[[Signature], bool]) -> list[Signature]:
    """Narrow rival definitions by each wish in turn, unless none of them meets it."""
    rivals = list(found)
    for wish in wishes:
        rivals = [signature for signature in rivals if wish(signature)] or rivals
    return rivals
