"""One side of a check: the functions in a file, a folder, a module or a callable."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Self

from pyoctave_ml.bridge.launch import Launcher
from pyoctave_ml.bridge.mfiles import read_signature
from pyoctave_ml.bridge.session import Session
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.functions import FileFunction, Function, LiveFunction
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.source import LoadError, survey

SOURCE_SUFFIXES = (".m", ".py", ".ipynb")


class Ambiguous(CannotRun):
    """Several files define the function."""


class Found(NamedTuple):
    """Functions that the caller has picked out, and the folders in which their helpers are."""

    label: str
    signatures: Sequence[Signature]
    folders: Sequence[Path]


class Side:
    """With no source, the side is built in, and gets its functions from the suites."""

    def __init__(self, source: Any, settings: Settings, *, is_candidate: bool) -> None:
        self.source, self.is_candidate, self._settings = source, is_candidate, settings
        self.functions: list[Function] = []
        self.problems: list[LoadError] = []
        self._sessions: dict[str, Session] = {}
        self.helpers = tuple(existing(folder) for folder in settings.path)
        if source is None:
            self.label = "pyoctave_ml" if is_candidate else "octave_ref"
        elif isinstance(source, str | os.PathLike):
            self.label = os.fspath(source)
            self._read(existing(source))
        elif isinstance(source, Found):
            self.label = source.label
            self.functions = [self.file_function(s, source.folders) for s in source.signatures]
        elif isinstance(source, ModuleType):
            self.label = source.__name__
            names = getattr(source, "__all__", None) or [n for n in vars(source) if n[0] != "_"]
            self._adopt({name: getattr(source, name) for name in names}, self.label)
        elif isinstance(source, Mapping):
            self.label = ", ".join(source)
            self._adopt(source)
        elif callable(source):
            self.label = getattr(source, "__name__", type(source).__name__)
            self._adopt({self.label: source})
        else:
            raise CannotRun(f"expected a path, a module or a callable, not {type(source).__name__}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for session in self._sessions.values():
            session.close()

    @property
    def octave_version(self) -> str:
        session = self._sessions.get("Octave")
        return session.version.removeprefix("Octave ") if session else ""

    @property
    def has_uncopied_files(self) -> bool:
        return any(s.copy and not s.copy.is_whole for s in self._sessions.values())

    def session(self, language: str) -> Session:
        if language not in self._sessions:
            self._sessions[language] = Session(
                language,
                timeout=self._settings.timeout,
                # One hang is a difference; a reference is given a chance to answer other cases.
                patience=1 if self.is_candidate else 3,
                packages=self._settings.pkg,
                launcher=self._settings.launcher if self.is_candidate else Launcher(),
                # The grader has made its own copy.
                copies=isinstance(self.source, str | os.PathLike),
            )
        return self._sessions[language]

    def file_function(self, signature: Signature, folders: Sequence[Path]) -> FileFunction:
        assert signature.file
        language = "Octave" if signature.file.suffix == ".m" else "Python"
        folders = (*folders, *self.helpers)
        if language == "Octave" and (odd := [f for f in folders if os.pathsep in str(f)]):
            raise CannotRun(
                f"Octave's path cannot hold {odd[0]}: take {os.pathsep!r} out of its name"
            )
        return FileFunction(signature, folders, self.session(language))

    def settle_language(self, wanted: Iterable[str] | None = None) -> None:
        """In a folder of both languages, the reference is the Octave. The candidate is the Python
        if any of it is wanted, so that a port that is missing is not checked against itself."""
        octave = [function for function in self.functions if function.language == "Octave"]
        python = [function for function in self.functions if function.language == "Python"]
        names = set(map(plain, wanted or ()))
        is_port = any(plain(function.signature.name) in names for function in python)
        if octave and not (self.is_candidate and is_port):
            self.functions, self.problems = octave, []
        else:
            self.functions = python

    def has(self, name: str) -> bool:
        return any(plain(function.signature.name) == plain(name) for function in self.functions)

    def hides(self, name: str) -> LoadError | None:
        """The problem of an unreadable file that may hold this function."""
        for problem in self.problems:
            if problem.file and problem.file.is_file():
                with problem.file.open(encoding="latin-1") as stream:
                    defined = re.findall(r"def\s+(\w+)", stream.read(2**24))
                if plain(name) in map(plain, [problem.file.stem, *defined]):
                    return problem
        return None

    def find(self, name: str) -> Function:
        """Find a function that the side has, across camelCase and snake_case."""
        found = [f for f in self.functions if plain(f.signature.name) == plain(name)]
        preferences: tuple[Callable[[Signature], bool], ...] = (
            lambda signature: not signature.imported,
            lambda signature: signature.name == name,
        )
        for prefer in preferences:
            found = [function for function in found if prefer(function.signature)] or found
        if len(found) > 1:
            places = [self._place(function.signature) for function in found]
            raise Ambiguous(f"{' and '.join(places)} could each be {name}: name one file")
        return found[0]

    def names(self) -> list[str]:
        """The functions that the side itself defines, each once."""
        signatures = [function.signature for function in self.functions]
        return list(dict.fromkeys(s.name for s in signatures if not s.imported))

    def _place(self, signature: Signature) -> str:
        if signature.file is None or not Path(self.source).is_dir():
            return signature.name
        return f"{signature.name} in {os.path.relpath(signature.file, Path(self.source).resolve())}"

    def _read(self, path: Path) -> None:
        folder, suffix = (path, "") if path.is_dir() else (path.parent, path.suffix.lower())
        if path != folder and suffix not in SOURCE_SUFFIXES:
            raise CannotRun(f"{self.label} is not a .m file, a .py file, a notebook or a folder")
        files = sorted(folder.glob("[!.]*.m")) if not suffix else [path] if suffix == ".m" else []
        signatures = [s for file in files if file.is_file() and (s := read_signature(file))]
        if suffix != ".m" and (self.is_candidate or not signatures):
            found = survey(path)
            signatures += found.functions
            self.problems = found.problems
        self.functions = [self.file_function(signature, [folder]) for signature in signatures]

    def _adopt(self, members: Mapping[str, Any], module: str = "") -> None:
        self.functions = [
            LiveFunction.of(member, name, self._settings.timeout, module)
            for name, member in members.items()
            if callable(member) and not isinstance(member, type)
        ]


def existing(path: str | os.PathLike[str]) -> Path:
    if not Path(path).exists():
        raise CannotRun(f"{os.fspath(path)} does not exist")
    return Path(path).resolve()
