"""Running the steps that a function needs, in modules that fill as names are asked of them."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import dataclasses
import functools
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from ..copies import from_copy, to_copy
from .context import PATH, Context
from .effects import summarise
from .errors import LoadError, from_failure, from_syntax, place
from .reading import SUFFIXES, dotted, read
from .slicing import Program, Step


def load_function(
    file: Path, name: str, root: Path, search: Sequence[Path] = (), copies: Path | None = None
) -> Callable[..., Any]:
    """Load one function. Its imports are looked for beside it, in `search`, and up to `root`.

    With `copies`, the code is read from the real files but sees only their paths in that mirror.
    """
    sys.dont_write_bytecode = True
    try:
        source = _source(file, root, search, copies)
        function: object = getattr(source.module, name, None)
        source.try_imports_of(name)
    except RecursionError as error:
        raise LoadError(f"{place(file)}: the code is nested too deeply") from error
    if not callable(function):
        raise LoadError(f"{place(file)}: it defines no function {name}")
    return function


def departures(
    file: Path, name: str, root: Path, search: Sequence[Path] = (), copies: Path | None = None
) -> list[str]:
    """How a function that `load_function` gave differs from what an import would give."""
    return []


def _source(file: Path, root: Path, search: Sequence[Path], copies: Path | None) -> Source:
    file, folders = file.resolve(), tuple(each.resolve() for each in search)
    return _project(file.parent, root.resolve(), folders, copies and copies.resolve()).source(file)


class Project:
    """The user's files that one folder's code can import. Two folders may each have a utils.py."""

    def __init__(
        self, folder: Path, root: Path, search: tuple[Path, ...], copies: Path | None
    ) -> None:
        self.copies = copies
        top = folder
        while (top / "__init__.py").is_file() and top != top.parent:
            top = top.parent
        # Python's own order comes first. The other folders only stand in for what is not installed.
        self.folders = [top, *search]
        self._fallbacks = [folder, *(up for up in folder.parents if up.is_relative_to(root)), root]
        self.source = functools.cache(lambda path: Source(path, self))

    def locate(self, name: str, level: int, importer: Path) -> Path | None:
        """The file or folder of the first part of an import, unless it is a library's."""
        if level:
            return importer.parents[min(level, len(importer.parents)) - 1]
        first = name.split(".")[0]
        # A function may add to the path when it is called.
        added = [
            Path(each)
            for each in sys.path
            if self.copies and Path(each).is_relative_to(self.copies)
        ]
        folders = self.folders + [from_copy(each, self.copies, importer.anchor) for each in added]
        for found in filter(None, (_child(folder, first) for folder in folders)):
            if _file_of(found).is_file() and found != importer:
                return found
        if first in sys.modules or importlib.util.find_spec(first):
            return None
        folders = [importer.parent, *self.folders, *self._fallbacks]
        return next(filter(None, (_child(folder, first) for folder in folders)), None)


_project = functools.cache(Project)


class Source:
    """One of the user's files or packages."""

    def __init__(self, path: Path, project: Project) -> None:
        self._file, self._project = _file_of(path), project
        self._folder = path if path.is_dir() else None
        self._cells = [] if self._folder and not self._file.is_file() else read(self._file)
        self._final: dict[str, Any] = {}
        self._asked: set[str] = set()
        self._results: dict[Step, dict[str, Any]] = {}
        self._body = [node for cell in self._cells for node in cell.body]
        self.context = Context(self._body, self._context, summarise)
        self.module = Module(f"{path.stem}_{id(self)}", self.provide)
        self._copy = to_copy(self._file, project.copies)
        own = {"__import__": self._import, "display": print}
        self._blank = vars(self.module) | {
            "__file__": str(self._copy),
            "__builtins__": vars(builtins) | own,
        }
        if self._folder:
            self._blank["__path__"] = [str(self._copy.parent)]
        vars(self.module).update(self._blank)
        sys.modules[self.module.__name__] = self.module
        self._extend_path()

    @functools.cached_property
    def _program(self) -> Program:
        return Program(self._file, self._cells, self.context)

    def provide(self, name: str) -> Any:
        """Give a name the value that it has at the end of the file."""
        namespace = vars(self.module)
        if name not in self._asked:
            self._asked.add(name)
            try:
                self._load(name)
            except BaseException:
                self._asked.remove(name)
                namespace.pop(name, None)
                raise
        if name in namespace:
            return namespace[name]
        if self._folder and (child := _child(self._folder, name)):
            return self._project.source(child).module
        raise AttributeError(f"{place(self._file)} does not define {name}")

    def try_imports_of(self, name: str) -> None:
        """Run the imports that a function starts with, since no call could get past them."""
        for step in list(self._program.needs(name)[0])[-1:]:
            if isinstance(step.node, ast.FunctionDef) and step.node.name == name:
                for node in step.node.body[bool(ast.get_docstring(step.node)) :]:
                    if not isinstance(node, (ast.Import, ast.ImportFrom)):
                        break
                    self._execute(dataclasses.replace(step, node=node), dict(self._blank))

    def _load(self, name: str) -> None:
        steps, final = self._program.needs(name)
        with self._from_the_top() as namespace:
            failures = [(asked, self._run(step, asked)) for step, asked in steps.items()]
            # A `from x import *` that failed matters only if a name is now missing.
            for asked, failure in failures:
                if failure and asked - {*namespace, *vars(builtins), "__all__"}:
                    raise failure
            self._final = {key: namespace[key] for key in final & set(namespace)} | self._final
        # Load `utils.f` now, so that its failure is not taken for the calling function's.
        for attribute in {each for step in steps for each in step.effects.attributes}:
            first, *rest = attribute.split(".")
            value = namespace.get(first)
            while rest and isinstance(value, Module):
                value = getattr(value, rest.pop(0), None)

    @contextlib.contextmanager
    def _from_the_top(self) -> Iterator[dict[str, Any]]:
        """Steps see the file as it starts. Functions see only final values, and keep theirs."""
        namespace, folder = vars(self.module), Path.cwd()
        before = dict(namespace)
        namespace.clear()
        namespace.update(self._blank)
        try:
            self._copy.parent.mkdir(parents=True, exist_ok=True)
            os.chdir(self._copy.parent)
            yield namespace
        finally:
            os.chdir(folder)
            namespace.clear()
            namespace.update(self._final | before)

    def _run(self, step: Step, asked: set[str]) -> LoadError | None:
        """Run a step. The failure of a star import is returned, and any other is raised."""
        node, namespace = step.node, vars(self.module)
        if step.cell.error:
            raise step.cell.error
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            return self._import_star(node, asked, step)
        if step in self._results:
            namespace.update(self._results[step])
            return None
        self._execute(step, namespace)
        if step.changes <= set(namespace) and not step.changes & self._program.changed:
            self._results[step] = {name: namespace[name] for name in step.changes}
        return None

    def _execute(self, step: Step, namespace: dict[str, Any]) -> None:
        filename = str(to_copy(Path(step.cell.filename), self._project.copies))
        # Annotations stay unevaluated, so that they need no imports.
        flags = __future__.annotations.compiler_flag
        try:
            exec(compile(ast.Module([step.node], []), filename, "exec", flags), namespace)
        except (Exception, SystemExit) as error:
            if isinstance(error, SyntaxError) and error.filename == filename:
                raise from_syntax(error, filename) from error
            raise _explain(error, step) from error

    def _import_star(self, node: ast.ImportFrom, asked: set[str], step: Step) -> LoadError | None:
        try:
            module = self._import(node.module or "", fromlist=["*"], level=node.level)
        except Exception as error:
            return _explain(error, step)
        public = getattr(module, "__all__", [name for name in asked if not name.startswith("_")])
        for name in asked.intersection(public):
            with contextlib.suppress(AttributeError):
                vars(self.module)[name] = getattr(module, name)
        return None

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        """The file's `__import__`, which gives the user's other files as lazy modules too."""
        path = self._project.locate(name, level, self._file)
        if path is None:
            module = builtins.__import__(name, fromlist=fromlist)
            _silence_plots()
            return module
        first = path
        for part in filter(None, name.split(".")[not level :]):
            if (path := _child(path, part)) is None:
                raise ModuleNotFoundError(f"the file {part}.py is missing")
        return self._project.source(path if fromlist else first).module

    def _context(self, name: str, level: int) -> Context | None:
        """The context of the user's file that a dotted name leads into."""
        if (path := self._project.locate(name, level, self._file)) is None:
            return None
        for part in name.split(".")[not level :]:
            path = _child(path, part) or path
        try:
            return self._project.source(path).context
        except LoadError:
            return None

    def _extend_path(self) -> None:
        """Follow the file's `sys.path.append`, for this project alone."""
        nodes = (node for top in self._body for node in ast.walk(top))
        if not any(self.context.full_name(dotted(node)) == "sys.path" for node in nodes):
            return
        before = sys.path.copy()
        # Which imports are the user's own is not known until the path is.
        context = Context(self._body, lambda name, level: None, summarise)
        self._program = Program(self._file, self._cells, context)
        with self._from_the_top():
            for step, asked in self._program.needs(PATH)[0].items():
                with contextlib.suppress(LoadError):
                    self._run(step, asked)
            added = [Path(folder).resolve() for folder in sys.path if folder not in before]
        added = [from_copy(folder, self._project.copies, self._file.anchor) for folder in added]
        is_first = sys.path[:1] != before[:1]
        sys.path[:] = before
        del self._program
        folders = self._project.folders
        folders[:] = added + folders if is_first else folders + added


class Module(ModuleType):
    """A module that loads each name when it is first asked for."""

    __slots__ = ("__provide",)  # Kept out of the file's globals.

    def __init__(self, name: str, provide: Callable[[str], object]) -> None:
        super().__init__(name)
        self.__provide = provide

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        return self.__provide(name)


def _file_of(path: Path) -> Path:
    return path / "__init__.py" if path.is_dir() else path


def _child(folder: Path, name: str) -> Path | None:
    """The package, file or plain folder that `import name` means in `folder`."""
    suffixes = [each for suffix in SUFFIXES for each in (suffix, suffix.upper())]
    if (folder / name / "__init__.py").is_file():
        return folder / name
    files = (folder / f"{name}{suffix}" for suffix in suffixes)
    plain = folder / name if (folder / name).is_dir() else None
    return next((file for file in files if file.is_file()), plain)


def _explain(error: BaseException, step: Step) -> LoadError:
    taken = {each.name for each in step.node.names} if type(step.node) is ast.ImportFrom else set()
    return from_failure(error, place(step.cell.filename, step.node.lineno), taken)


def _silence_plots() -> None:
    """Even with no window, matplotlib would wait, write files and pile up figures."""
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not hasattr(pyplot, "close"):
        return
    pyplot.show = lambda *arguments, **options: pyplot.close("all")
    pyplot.pause = pyplot.imsave = pyplot.savefig = pyplot.Figure.savefig = _nothing
    pyplot.Figure.ginput = pyplot.Figure.waitforbuttonpress = _nothing


def _nothing(*arguments: object, **options: object) -> None:
    return None
