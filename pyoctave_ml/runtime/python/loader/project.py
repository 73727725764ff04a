"""The user's files, and which of them import which."""

from __future__ import annotations

import ast
import importlib.util
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from ...protocol.copies import from_copy
from ...protocol.problems import LoadError
from .context import ANY_NAME, Context, Import
from .effects import summarise
from .reading import SUFFIXES, read
from .slicing import Program, Step


class Project:
    """The user's files that one folder's code can import. Two folders may each have a utils.py."""

    def __init__(
        self,
        folder: Path,
        root: Path,
        search: tuple[Path, ...],
        copies: Path | None,
        extend_path: Callable[[File], None],
    ) -> None:
        self.copies, self._extend_path = copies, extend_path
        # Python's own order comes first. The other folders only stand in for what is not installed.
        packages = _packages(folder)
        self.folders = [packages[0].parent if packages else folder, *search]
        within_root = [up for up in folder.parents if up.is_relative_to(root)]
        self._fallbacks = [folder, *within_root, root, *reversed(packages)]
        self._files: dict[Path, File] = {}

    def file(self, path: Path) -> File:
        if path.name == "__init__.py" and path.is_file():
            path = path.parent
        if path not in self._files:
            self._files[path] = File(path, self)
            self._extend_path(self._files[path])
        return self._files[path]

    def readable(self, paths: Iterable[Path]) -> list[File]:
        files = []
        for path in paths:
            try:
                files.append(self.file(path))
            except LoadError:
                continue
        return files

    def locate(self, name: str, level: int, importer: Path) -> Path | None:
        """The file or folder of the first part of an import, unless it is a library's."""
        if level:
            return importer.parents[min(level, len(importer.parents)) - 1]
        first, folders = name.split(".")[0], list(self.folders)
        if self.copies:  # A function may add to the path when it is called.
            added = [each for each in map(Path, sys.path) if each.is_relative_to(self.copies)]
            folders += [from_copy(each, self.copies, importer.anchor) for each in added]
        for found in filter(None, (child(folder, first) for folder in folders)):
            if _code_of(found).is_file() and found != importer:
                return self._namesake(found, name, importer) or found
        if first in sys.modules or importlib.util.find_spec(first):
            return None
        folders = [importer.parent, *folders, *self._fallbacks]
        return next(filter(None, (child(folder, first) for folder in folders)), None)

    def _namesake(self, package: Path, name: str, importer: Path) -> Path | None:
        """ex2/ex2.py, for a script beside it that asks `ex2` for what the package lacks."""
        sibling = child(package, package.name) if package == importer.parent else None
        wanted = name.split(".")[1] if "." in name else ANY_NAME
        if sibling in (None, importer) or child(package, wanted):
            return None
        is_given = any(file.context.may_bind(wanted) for file in self.readable([package]))
        return None if is_given else sibling


class File:
    """One of the user's files or packages, as far as reading it shows."""

    def __init__(self, path: Path, project: Project) -> None:
        self.path, self.project = _code_of(path), project
        self.folder = path if path.is_dir() else None
        self.cells = [] if self.folder and not self.path.is_file() else read(self.path)
        self.body: list[ast.stmt] = [node for cell in self.cells for node in cell.body]
        self.context = Context(self.body, self._context, summarise)
        self._imported: dict[Import, list[File]] = {}

    @cached_property
    def program(self) -> Program:
        return Program(self.path, self.cells, self.context)

    @cached_property
    def packages(self) -> list[File]:
        """The packages that hold it, outermost first."""
        return self.project.readable(_packages((self.folder or self.path).parent))

    @cached_property
    def steps_on_import(self) -> dict[Step, File]:
        """Every step that importing it would run, in any of the user's files, in that order."""
        steps: dict[Step, File] = {}
        started: set[File] = set()

        def visit(file: File) -> None:
            if file not in started:
                started.add(file)
                for step in file.program.steps:
                    if not step.only_as_script:
                        for each in file.imported_by(step.imports):
                            visit(each)
                        steps[step] = file

        for file in (*self.packages, self):
            visit(file)
        return steps

    @cached_property
    def changes_on_import(self) -> set[str]:
        """The state outside a file that importing this one would change."""
        return {state for step in self.steps_on_import for state in step.changes_outside}

    def imported_by(self, imports: Iterable[Import]) -> list[File]:
        """The user's files that these imports of its own would run."""
        files = []
        for each in sorted(imports):
            if each not in self._imported:
                self._imported[each] = self.project.readable(self._route(*each))
            files += self._imported[each]
        return files

    def _route(self, name: str, level: int) -> list[Path]:
        """The user's packages and file that a dotted name leads through."""
        if (first := self.project.locate(name, level, self.path)) is None:
            return []
        paths = [first]
        for part in name.split(".")[0 if level else 1 :]:
            if part and (path := child(paths[-1], part)):
                paths.append(path)
        return paths

    def _context(self, name: str, level: int) -> Context | None:
        files = self.project.readable(self._route(name, level)[-1:])
        return files[0].context if files else None


def child(folder: Path, name: str) -> Path | None:
    """The package, file or plain folder that `import name` means in `folder`."""
    suffixes = [each for suffix in SUFFIXES for each in (suffix, suffix.upper())]
    if (folder / name / "__init__.py").is_file():
        return folder / name
    files = (folder / f"{name}{suffix}" for suffix in suffixes)
    plain = folder / name if (folder / name).is_dir() else None
    return next((file for file in files if file.is_file()), plain)


def _code_of(path: Path) -> Path:
    return path / "__init__.py" if path.is_dir() else path


def _packages(folder: Path) -> list[Path]:
    """The folder, if it is a package, after the packages that hold it."""
    if folder == folder.parent or not (folder / "__init__.py").is_file():
        return []
    return [*_packages(folder.parent), folder]
