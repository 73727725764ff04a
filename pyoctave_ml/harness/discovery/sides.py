"""One side of a check: the functions in a file, a folder, a module or a callable."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Self

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.discovery.definitions import SOURCE_SUFFIXES, find_definitions, preferred
from pyoctave_ml.harness.discovery.templates import is_blank
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.runtime.functions import FileFunction, Function, LiveFunction
from pyoctave_ml.runtime.launch import Launcher
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.session import Session


class Chosen(NamedTuple):
    """Functions that the caller has picked out, with their helpers' folders. They run in place."""

    label: str
    signatures: Sequence[Signature]
    folders: Sequence[Path]


Source = (
    PathLike | ModuleType | Callable[..., object] | Mapping[str, Callable[..., object]] | Chosen
)


class Side:
    """With no source, the side is built in, and gets its functions from the suites."""

    def __init__(self, source: Source | None, settings: Settings, *, is_port: bool) -> None:
        self.source, self.is_port, self._settings = source, is_port, settings
        self.functions: list[Function] = []
        self.problems: Sequence[LoadError] = ()
        self.path: Path | None = None
        self.helpers = tuple(existing(folder) for folder in settings.path)
        self._sessions: dict[Language, Session] = {}
        if source is None:
            self.label = "pyoctave_ml" if is_port else "octave_ref"
        elif isinstance(source, str | os.PathLike):
            self.label, self.path = os.fspath(source), existing(source)
            self._read(self.path)
        elif isinstance(source, Chosen):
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
    def is_builtin(self) -> bool:
        return self.source is None

    @property
    def octave_version(self) -> str:
        session = self._sessions.get("Octave")
        return session.version.removeprefix("Octave ") if session else ""

    @property
    def has_uncopied_files(self) -> bool:
        return any(s.copy and not s.copy.is_whole for s in self._sessions.values())

    def session(self, language: Language) -> Session:
        if language not in self._sessions:
            self._sessions[language] = Session(
                language,
                timeout=self._settings.timeout,
                # One hang is a difference; a reference is given a chance to answer other cases.
                patience=1 if self.is_port else 3,
                packages=self._settings.pkg,
                launcher=self._settings.launcher if self.is_port else Launcher(),
                copies=self.path is not None,
            )
        return self._sessions[language]

    def file_function(self, signature: Signature, folders: Sequence[Path]) -> FileFunction:
        folders = (*folders, *self.helpers)
        if signature.language == "Octave" and (odd := [f for f in folders if os.pathsep in str(f)]):
            raise CannotRun(
                f"Octave's path cannot hold {odd[0]}: take {os.pathsep!r} out of its name"
            )
        return FileFunction(signature, folders, self.session(signature.language))

    def choose_language(self, wanted: Iterable[str]) -> None:
        """In a folder of both languages the port is the Python, if any of it is wanted, so that a
        port that is missing is not checked against itself."""
        octave = [f for f in self.functions if f.signature.language == "Octave"]
        python = [f for f in self.functions if f.signature.language == "Python"]
        names = set(map(plain, wanted))
        if octave and not any(plain(function.signature.name) in names for function in python):
            self.functions, self.problems = octave, ()
        else:
            self.functions = python

    def has(self, name: str) -> bool:
        return any(plain(function.signature.name) == plain(name) for function in self.functions)

    def find(self, name: str) -> Function:
        """Find a function that the side has, across camelCase and snake_case."""
        found = {f.signature: f for f in self.functions if plain(f.signature.name) == plain(name)}
        rivals = preferred(
            found,
            lambda s: not s.imported,
            lambda s: bool(s.file and plain(s.file.stem) == plain(name)),  # As in Octave.
            lambda s: s.readable,
            lambda s: s.name == name,
        )
        if len(rivals) > 1:
            rivals = preferred(rivals, lambda s: not is_blank(s))
        if len(rivals) > 1:
            places = " and ".join(map(self._place, rivals))
            raise LoadError(f"{places} could each be {name}: name one file", Problem.AMBIGUOUS)
        return found[rivals[0]]

    def names(self) -> list[str]:
        """The functions that the side itself defines, each once."""
        signatures = [function.signature for function in self.functions]
        return list(dict.fromkeys(s.name for s in signatures if s.readable and not s.imported))

    def _place(self, signature: Signature) -> str:
        if signature.file and self.path and self.path.is_dir():
            return f"{signature.name} in {os.path.relpath(signature.file, self.path)}"
        return signature.name

    def _read(self, path: Path) -> None:
        if not (path.is_dir() or path.suffix.lower() in SOURCE_SUFFIXES):
            raise CannotRun(f"{self.label} is not a .m file, a .py file, a notebook or a folder")
        found = find_definitions(path, prefer_octave=not self.is_port)
        folder, self.problems = path if path.is_dir() else path.parent, found.problems
        self.functions = [self.file_function(signature, [folder]) for signature in found.functions]

    def _adopt(self, members: Mapping[str, object], module: str = "") -> None:
        self.functions = [
            LiveFunction.of(member, name, self._settings.timeout, module)
            for name, member in members.items()
            if callable(member) and not isinstance(member, type)
        ]


def existing(path: PathLike) -> Path:
    if not Path(path).exists():
        raise CannotRun(f"{os.fspath(path)} does not exist")
    return Path(path).resolve()
