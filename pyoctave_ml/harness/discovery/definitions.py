"""Finding the functions that files define, in either language, without running any."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.python.loader import survey

SOURCE_SUFFIXES = (".m", ".py", ".ipynb")


@dataclass(frozen=True)
class Definitions:
    """`problems` are of the Python files and cells that could not be read."""

    functions: Sequence[Signature]
    problems: Sequence[LoadError] = ()


def find_definitions(path: Path, *, deep: bool = False, prefer_octave: bool = False) -> Definitions:
    """List the functions of a file or a folder.

    A folder's .m files are those at its top, as on Octave's path. If it is searched `deep`, every
    file counts as if it had been named alone. With `prefer_octave`, Python is read only if there is
    no .m function.
    """
    m_files = sorted(path.glob("**/[!.]*.m" if deep else "[!.]*.m")) if path.is_dir() else [path]
    m_files = [file for file in m_files if file.suffix.lower() == ".m" and file.is_file()]
    functions = list(filter(None, map(read_signature, m_files)))
    if m_files == [path] or (functions and prefer_octave):
        return Definitions(functions)
    places = [path]
    if deep:
        places = [
            f for f in sorted(path.rglob("*")) if f.suffix in SOURCE_SUFFIXES[1:] and f.is_file()
        ]
    problems: list[LoadError] = []
    for found in map(survey, places):
        functions += found.functions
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
