"""Running the steps that a name needs, in modules that fill as names are asked of them."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import dataclasses
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from ...protocol.copies import from_copy, to_copy
from ...protocol.problems import LoadError
from .context import ANY_NAME, PATH, SIBLINGS, Context, outside
from .effects import Mark, summarise
from .errors import from_failure, from_syntax, place
from .libraries import Patches, silence_plots
from .outdated import STARRED
from .project import File, child
from .reading import dotted
from .slicing import Program, Step


class Run:
    """One import of a file, as far as it has gone. `order` is what a real one would run."""

    def __init__(self, order: Iterable[Step] = ()) -> None:
        # The state outside a file whose changes matter, wherever they are made.
        self.watched: set[str] = set()
        self.steps: set[Step] = set()
        self.later_marks: set[Mark] = set()
        self.departures: list[str] = []
        self.patches = Patches()
        self.has_traces = False
        self._order = {step: number for number, step in enumerate(order)}
        self._changers: list[Step] = []
        self.sources: dict[File, Source] = {}

    def source(self, file: File) -> Source:
        if file not in self.sources:
            self.sources[file] = Source(file, self)
        return self.sources[file]

    def note(self, step: Step, values: Iterable[object]) -> None:
        """Note a step that ran, and whether it may have seen a change that comes after it."""
        self.steps.add(step)
        # Code is the same object whenever it is taken, unless that very name is assigned.
        is_code = step.only_defines and all(
            callable(each) or isinstance(each, ModuleType) for each in values
        )
        reads = step.reads_outside if step.imports else outside(step.reads)
        for other in self._changers:
            is_late = self._order.get(other, -1) > self._order.get(step, len(self._order))
            states = other.changes_outside & reads
            is_touched = step.words & other.assigned or (SIBLINGS in states and not is_code)
            if is_late and states and is_touched:
                self.departures.append(f"it runs {step.place} after {other.place}, not before")
        if step.changes_outside:
            self._changers.append(step)
            self.has_traces |= SIBLINGS in step.changes


class Source:
    """A file in a run: its module, and the steps that have filled it."""

    def __init__(self, file: File, run: Run) -> None:
        self._file, self._run = file, run
        self._final: dict[str, Any] = {}
        self._asked: set[str] = set()
        self._tried: set[Step] = set()
        self._results: dict[Step, dict[str, Any]] = {}
        self._is_loading = False
        # The names that are asked of the step that is running.
        self._wanted: set[str] = set()
        self._copy = to_copy(file.path, file.project.copies)
        self.module = Module(f"{(file.folder or file.path).stem}_{id(self)}", self.provide)
        self._starred: set[str] = set()
        self._builtins: dict[str, object] = {STARRED: self._starred}
        self.refresh_builtins()
        self._blank = vars(self.module) | {
            "__file__": str(self._copy),
            "__builtins__": self._builtins,
        }
        if file.folder:
            self._blank["__path__"] = [str(self._copy.parent)]
        vars(self.module).update(self._blank)
        sys.modules[self.module.__name__] = self.module

    def refresh_builtins(self) -> None:
        self._builtins.update(vars(builtins), __import__=self._import, display=print)

    def provide(self, name: str) -> Any:
        """Give a name the value that it has at the end of the file."""
        namespace = vars(self.module)
        if name not in self._asked:
            self.load([name])
        if name in namespace:
            return namespace[name]
        if self._file.folder and (path := child(self._file.folder, name)):
            return self._source(path).module
        raise AttributeError(f"{place(self._file.path)} does not define {name}")

    def load(self, names: Iterable[str], also: Sequence[Step] = ()) -> None:
        """Run what these names need, and what the file does to the state that the run watches."""
        names = {
            name for name in names if name not in self._asked and name not in vars(self.module)
        }
        self._asked |= names
        try:
            self._load(names, also)
        except BaseException:
            self._asked -= names
            for name in names:
                vars(self.module).pop(name, None)
            raise

    def try_imports_of(self, name: str) -> None:
        """Run the imports that a function starts with, since no call could get past them."""
        namespace = dict(self._blank)
        for step in list(self._file.program.needs([name]).steps)[-1:]:
            if isinstance(step.node, ast.FunctionDef) and step.node.name == name:
                for node in step.node.body[1 if ast.get_docstring(step.node) else 0 :]:
                    if not isinstance(node, (ast.Import, ast.ImportFrom)):
                        break
                    self._execute(dataclasses.replace(step, node=node), namespace)
                with contextlib.suppress(LoadError):
                    _load_attributes(map(dotted, ast.walk(step.node)), namespace)

    def added_folders(self) -> tuple[list[Path], bool]:
        """What the file adds to `sys.path`, and whether it puts that first."""
        file, before = self._file, sys.path.copy()
        # Which imports are the user's own is not known until the path is.
        program = Program(file.path, file.cells, Context(file.body, lambda *_: None, summarise))
        with self._from_the_top() as namespace:
            for step in program.needs([PATH]).steps:
                with contextlib.suppress(LoadError):
                    self._execute(step, namespace)
            added = [Path(folder).resolve() for folder in sys.path if folder not in before]
        is_first = sys.path[:1] != before[:1]
        sys.path[:] = before
        return [from_copy(each, file.project.copies, file.path.anchor) for each in added], is_first

    def _load(self, names: set[str], also: Sequence[Step]) -> None:
        program = self._file.program
        needed = program.needs(names)
        doubtful = [*also, *self._doubtful(needed.names)]
        chosen = program.needs(names, doubtful) if doubtful else needed
        if not chosen.steps:
            return
        self._tried.update(doubtful)
        self._run.departures += needed.departures
        self._run.later_marks |= needed.later_marks
        attributes = {each for step in needed.steps for each in step.effects.attributes}
        settled, failures = dict(self._final), []
        with self._from_the_top() as namespace:
            for step, asked in chosen.steps.items():
                if step in needed.steps:
                    failures.append((asked, self._run_step(step, asked)))
                else:
                    self._try_step(step, asked)
                if step.imports:  # Before a later step changes what the imported file would see.
                    with contextlib.suppress(LoadError):
                        _load_attributes(attributes, namespace)
            # A `from x import *` that failed matters only if a name is now missing.
            for asked, failure in failures:
                missing = asked - {*namespace, *vars(builtins), "__all__"}
                if failure and any(name.isidentifier() for name in missing):
                    raise failure
            self._final |= {key: namespace[key] for key in chosen.final & set(namespace)} | settled
        # Load `utils.f` now, so that its failure is not taken for the calling function's.
        _load_attributes(attributes, namespace)

    def _doubtful(self, names: set[str]) -> Iterator[Step]:
        """The steps that may matter to these names, though nothing in the file says so."""
        for step in [] if self._is_loading else self._file.program.steps:
            if step.only_as_script:
                continue
            files = self._file.imported_by(step.imports)
            changed = step.changes_outside.union(*(file.changes_on_import for file in files))
            is_done = step in self._tried or step in self._run.steps
            if step.may_change & names or (changed & self._run.watched and not is_done):
                yield step

    @contextlib.contextmanager
    def _from_the_top(self) -> Iterator[dict[str, Any]]:
        """Steps see the file as it starts. Functions see only final values, and keep theirs."""
        namespace, folder = vars(self.module), Path.cwd()
        before, was_loading, wanted = dict(namespace), self._is_loading, self._wanted
        namespace.clear()
        namespace.update(self._blank)
        self._is_loading = True
        try:
            self._copy.parent.mkdir(parents=True, exist_ok=True)
            os.chdir(self._copy.parent)
            yield namespace
        finally:
            os.chdir(folder)
            self._is_loading, self._wanted = was_loading, wanted
            namespace.clear()
            namespace.update(self._final | before)

    def _try_step(self, step: Step, asked: set[str]) -> None:
        """Run a step that only may matter. If it fails, the function loads without it."""
        try:
            if isinstance(step.node, ast.ImportFrom) and not asked:  # Its names are not needed.
                for file in self._file.imported_by(step.imports):
                    self._run.source(file).load([])
            else:
                self._run_step(step, asked)
        except LoadError as error:
            self._run.departures.append(f"it runs without a statement that fails ({error})")

    def _run_step(self, step: Step, asked: set[str]) -> LoadError | None:
        """Run a step. The failure of a star import is returned, and any other is raised."""
        node, namespace = step.node, vars(self.module)
        self._wanted = {name for name in asked if name.isidentifier()}
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            return self._import_star(node, step)
        if step in self._results:
            namespace.update(self._results[step])
            return None
        if step.changes_outside and step in self._run.steps:
            self._run.departures.append(f"it runs {step.place} more than once")
        if step.changes_outside and not step.only_defines:
            with self._run.patches.watching(self._run.watched):
                self._execute(step, namespace)
            for source in self._run.sources.values():
                source.refresh_builtins()
        else:
            self._execute(step, namespace)
        bound = {name: namespace[name] for name in step.changes if name in namespace}
        self._run.note(step, bound.values())
        if self._file.program.runs_once(step):
            self._results[step] = bound
        return None

    def _execute(self, step: Step, namespace: dict[str, Any]) -> None:
        if step.cell.error:
            raise step.cell.error
        filename = str(to_copy(Path(step.cell.filename), self._file.project.copies))
        # Annotations stay unevaluated, so that they need no imports.
        flags = __future__.annotations.compiler_flag
        try:
            exec(compile(ast.Module([step.node], []), filename, "exec", flags), namespace)
        except (Exception, SystemExit) as error:
            if isinstance(error, SyntaxError) and error.filename == filename:
                raise from_syntax(error, filename) from error
            raise _explain(error, step) from error

    def _import_star(self, node: ast.ImportFrom, step: Step) -> LoadError | None:
        try:
            module = self._import(node.module or "", level=node.level, fromlist=["__all__"])
        except Exception as error:
            return _explain(error, step)
        taken = self._exported(module)
        vars(self.module).update(taken)
        self._run.note(step, taken.values())
        return None

    def _exported(self, module: ModuleType) -> dict[str, object]:
        """Of the names that are asked of a star import, those that the module gives."""
        names = {name for name in self._wanted if not name.startswith("_")}
        if hasattr(module, "__all__"):
            names = self._wanted.intersection(module.__all__)
        for file, source in self._run.sources.items():
            if source.module is module:
                names -= file.program.script_names & {*vars(self.module), *vars(builtins)}
                source.load(names)
                break
        return {name: getattr(module, name) for name in sorted(names) if hasattr(module, name)}

    def _import(
        self,
        name: str,
        globals: object = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """The file's `__import__`, which gives the user's other files as lazy modules too."""
        wanted = fromlist[0].replace("__all__", ANY_NAME) if fromlist else ""
        full_name = f"{name}.{wanted}" if wanted else name
        path = self._file.project.locate(full_name, level, self._file.path)
        if path is None:
            if wanted == ANY_NAME:
                self._starred.add(name)
            module = builtins.__import__(name, fromlist=fromlist or ())
            silence_plots()
            return module
        first = path
        for part in filter(None, name.split(".")[0 if level else 1 :]):
            for package in self._file.project.readable([path]):
                self._run.source(package).load([])
            if (path := child(path, part)) is None:
                raise ModuleNotFoundError(f"the file {part}.py is missing")
        source = self._source(path, fromlist or ())
        if fromlist and "*" in fromlist:  # Under a `try` or an `if`, where Python does the copying.
            self._exported(source.module)
        return source.module if fromlist else self._source(first).module

    def _source(self, path: Path, names: Iterable[str] = ()) -> Source:
        source = self._run.source(self._file.project.file(path))
        source.load(name for name in names if name != "*")
        return source


class Module(ModuleType):
    """A module that loads each name when it is first asked for."""

    __slots__ = ("__provide",)  # Kept out of the file's globals.

    def __init__(self, name: str, provide: Callable[[str], object]) -> None:
        super().__init__(name)
        self.__provide = provide

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__all__", "__version__"):
            raise AttributeError(name)
        return self.__provide(name)


def extend_path(file: File) -> None:
    """Follow a file's `sys.path.append`, for its project alone."""
    nodes = (node for top in file.body for node in ast.walk(top))
    if any(file.context.full_name(dotted(node)) == "sys.path" for node in nodes):
        added, is_first = Run().source(file).added_folders()
        folders = file.project.folders
        folders[:] = added + folders if is_first else folders + added


def _load_attributes(attributes: Iterable[str], namespace: dict[str, Any]) -> None:
    for attribute in sorted(attributes):
        first, *rest = attribute.split(".")
        value = namespace.get(first)
        while rest and isinstance(value, Module):
            value = getattr(value, rest.pop(0), None)


def _explain(error: BaseException, step: Step) -> LoadError:
    taken = {each.name for each in step.node.names} if type(step.node) is ast.ImportFrom else set()
    return from_failure(error, step.place, taken)
