"""One side of a check: the functions in a file, a folder, a module or a callable."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Self

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.discovery.definitions import (
    SOURCE_SUFFIXES,
    find_definitions,
    find_inner_definitions,
    is_octave,
    preferred,
)
from pyoctave_ml.harness.discovery.packages import in_package
from pyoctave_ml.harness.discovery.templates import is_blank
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.runtime.functions import FileFunction, Function, LiveFunction
from pyoctave_ml.runtime.lanes import cores
from pyoctave_ml.runtime.launch import Launcher
from pyoctave_ml.runtime.octave.signatures import inner_signatures, read_signature
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.scratch import ScratchCopy
from pyoctave_ml.runtime.session import Session


class Chosen(NamedTuple):
    """Functions that the caller has picked out, with their helpers' folders.

    They run in place, or in the `copy` if there is one.
    """

    label: str
    signatures: Sequence[Signature]
    folders: Sequence[Path]
    copy: ScratchCopy | None = None


Source = (
    PathLike | ModuleType | Callable[..., object] | Mapping[str, Callable[..., object]] | Chosen
)


class Side:
    """With no source, the side is built in, and gets its functions from the suites.

    A reference's `optional` functions are checked if the port has them, and not missed otherwise.
    A port's `counterparts` are the reference's names, once the two are paired.
    """

    def __init__(self, source: Source | None, settings: Settings, *, is_port: bool) -> None:
        self.source, self.is_port, self._settings = source, is_port, settings
        self.functions: list[Function] = []
        self.problems: Sequence[LoadError] = ()
        self.path: Path | None = None
        self.optional: list[str] = []
        self.counterparts: Sequence[str] = ()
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
    def lanes(self) -> int:
        """How many functions may run at once. Those that run in this process may share state."""
        return cores() if self.path or (self.is_builtin and not self.is_port) else 1

    @property
    def octave_version(self) -> str:
        session = self._sessions.get("Octave")
        return session.version.removeprefix("Octave ") if session else ""

    @property
    def has_uncopied_files(self) -> bool:
        return any(s.copy and not s.copy.is_whole for s in self._sessions.values())

    def session(self, language: Language) -> Session:
        if language not in self._sessions:
            given = self.source.copy if isinstance(self.source, Chosen) else None
            self._sessions[language] = Session(
                language,
                timeout=self._settings.timeout,
                # One hang is a difference; a reference is given a chance to answer other cases.
                patience=1 if self.is_port else 3,
                packages=self._settings.pkg,
                launcher=self._settings.launcher if self.is_port else Launcher(),
                copies=given or self.path is not None,
            )
        return self._sessions[language]

    def file_function(self, signature: Signature, folders: Sequence[Path]) -> FileFunction:
        if signature.language == "Octave":
            from pyoctave_ml.runtime.octave.layout import with_path_for  # It reads .m files.

            folders = with_path_for(signature, folders)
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
        return bool(self._named(name))

    def look_inside(self, names: Iterable[str]) -> None:
        """Add those of these functions that it lacks, if they are private or inside other files."""
        lacking = {plain(name) for name in names if not self.has(name)}
        if lacking and self.path and all(f.signature.language == "Octave" for f in self.functions):
            self._add(s for s in find_inner_definitions(self.path) if plain(s.name) in lacking)

    def _named(self, name: str) -> dict[Signature, Function]:
        found = {f.signature: f for f in self.functions if plain(f.signature.name) == plain(name)}
        return {each: found[each] for each in in_package(name, found, self.counterparts)}

    def find(self, name: str) -> Function:
        """Find a function that the side has, across camelCase and snake_case."""
        found = self._named(name)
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

    def remarks_on(self, functions: Sequence[Function], script: Path | None = None) -> list[str]:
        """Where these, a script, or what they call will be run from a rewritten copy."""
        in_octave = [f for f in functions if f.signature.language == "Octave"]
        if not (self.path and in_octave):
            return []
        from pyoctave_ml.runtime.octave import layout

        files = filter(None, [*(f.signature.file for f in in_octave), script])
        folders = [folder for f in in_octave if isinstance(f, FileFunction) for folder in f.folders]
        return layout.remarks_on(layout.files_reached(files, list(dict.fromkeys(folders))))

    def names(self) -> list[str]:
        """The functions that the side itself defines, each once."""
        signatures = [function.signature for function in self.functions]
        return list(dict.fromkeys(s.name for s in signatures if s.readable and not s.imported))

    def _place(self, signature: Signature) -> str:
        if signature.file and self.path and self.path.is_dir():
            file = (
                signature.file if signature.file.exists() else signature.file.parent.with_suffix("")
            )
            return f"{signature.name} in {os.path.relpath(file, self.path)}"
        return signature.name

    def _read(self, path: Path) -> None:
        if not (path.is_dir() or path.suffix.lower() in SOURCE_SUFFIXES):
            raise CannotRun(f"{self.label} is not a .m file, a .py file, a notebook or a folder")
        found = find_definitions(path, prefer_octave=not self.is_port)
        self.problems = found.problems
        self._add(found.functions)
        if not self.is_port:
            mapped = (text.partition("=")[0].strip() for text in self._settings.mapping)
            named = [*self._settings.only, *mapped]
            if self._settings.script:
                self._add_own_of(Path(self._settings.script).resolve(), named)
            self.look_inside(named)

    def _add_own_of(self, script: Path, named: Sequence[str]) -> None:
        """The functions inside a script are the reference's, if the script is in the reference.

        Beside function files they may be mere tools of the script's, so they are optional.
        """
        if self.path not in (script, script.parent) or not is_octave(script):
            return
        from pyoctave_ml import syntax  # A check against a recording has no script.

        own = inner_signatures(script)
        if read_signature(script) and not syntax.has_code_outside_functions(
            syntax.read_source(script)
        ):
            own = own[1:]  # The first is the driver itself.
        if not own:
            return
        names, others = [s.name for s in own], [f for f in self.functions if _is_apart(f, script)]
        self.functions = [f for f in others if f.signature.name not in names]
        if any(f.signature.returns for f in self.functions):
            wanted = {*map(plain, named), *(plain(f.signature.name) for f in others)}
            self.optional = [name for name in names if plain(name) not in wanted]
        self._add(own)

    def _add(self, signatures: Iterable[Signature]) -> None:
        assert self.path
        folder = self.path if self.path.is_dir() else self.path.parent
        self.functions += [self.file_function(signature, [folder]) for signature in signatures]

    def _adopt(self, members: Mapping[str, object], module: str = "") -> None:
        self.functions = [
            LiveFunction.of(member, name, self._settings.timeout, module)
            for name, member in members.items()
            if callable(member) and not isinstance(member, type)
        ]


def _is_apart(function: Function, script: Path) -> bool:
    """Whether it has a file of its own, other than the script."""
    file = function.signature.file
    return file is not None and file != script and file.exists()


def existing(path: PathLike) -> Path:
    if not Path(path).exists():
        raise CannotRun(f"{os.fspath(path)} does not exist")
    return Path(path).resolve()
