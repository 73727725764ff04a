"""Running a script from its first line to its last, as `python FILE` or "Run All" would."""

from __future__ import annotations

import ast
import builtins
import contextlib
import copy
import io
import json
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from ...protocol import scripts as limits
from ...protocol.problems import Problem
from ...protocol.scripts import END_OF_MARK, MARK, Printer
from ...protocol.values import Opaque, Value, first_opaque, from_python
from ..loader.context import imports_of
from ..loader.errors import from_failure, place
from ..loader.outdated import STARRED
from ..loader.reading import read
from . import code
from .plots import Plots

_CANNOT_RUN_HERE = (Problem.MISSING_PACKAGE, Problem.PYTHON_2, Problem.REMOVED_NAME)
_NUMBERS = (int, float, complex, np.number, np.bool_)


class Script:
    """A function of a plan, which harness/scripts/running.py makes, and of the script's inputs."""

    def __init__(self, file: Path) -> None:
        self._file, self._cells = file, read(file)
        for cell in self._cells:
            if cell.error:
                raise cell.error
        self._first_lines = {cell.filename: code.first_line(cell) for cell in self._cells}
        self._is_prepared = False
        imports = (each for cell in self._cells for node in cell.body for each in imports_of(node))
        # So that a name which NumPy has removed is told from a misspelt one.
        vars(builtins)[STARRED] = {name[:-2] for name, _ in imports if name.endswith(".*")}

    def __call__(self, plan_text: str, *inputs: Any) -> dict[str, object]:
        plan = json.loads(plan_text)
        if not self._is_prepared:
            code.prepare(self._cells, plan["inputs"])
            self._is_prepared = True
        with contextlib.ExitStack() as stack:
            folders = [stack.enter_context(_working_folder(plan)), *map(Path, plan["path"])]
            namespace = stack.enter_context(_as_main(folders, self._file.name))
            text = _Text(self._first_lines, folders)
            plots, kept = Plots(text.line), dict[str, Any]()
            namespace |= {
                code.INPUT: lambda k, is_list: _as_written(inputs[k], is_list),
                code.KEEP: kept.update,
                code.SHOW: text.show,
            }
            if self._file.suffix.lower() == ".ipynb":
                namespace |= {"display": print, "get_ipython": _Shell}
            with plots.noting(), contextlib.redirect_stdout(text):
                error, line = self._run(namespace)
            variables = _variables(namespace | kept, plan["wanted"])
            return {
                "variables": {k: v for k, v in variables.items() if not isinstance(v, Opaque)},
                "unsent": {k: v.what for k, v in variables.items() if isinstance(v, Opaque)},
                "text": text.getvalue()[: plan["max_text"] + 1],
                "series": plots.series if plan["max_points"] else [],
                "other_plots": list(plots.others),
                "error": error.replace(str(folders[0]), "."),
                "line": line,
            }

    def _run(self, namespace: dict[str, Any]) -> tuple[str, int]:
        """The error that stopped it, if one did, and its line."""
        try:
            for cell in self._cells:
                module = ast.fix_missing_locations(ast.Module(cell.body, []))
                exec(compile(module, cell.filename, "exec", dont_inherit=True), namespace)
        except (Exception, SystemExit) as error:
            if isinstance(error, SystemExit) and not error.code:
                return "", 0
            steps = traceback.walk_tb(error.__traceback__)
            places = [(frame.f_code.co_filename, line) for frame, line in steps]
            own = [each for each in places if each[0] in self._first_lines]
            file, line = own[-1] if own else (cell.filename, 0)
            if (problem := from_failure(error, place(file, line), set())).kind in _CANNOT_RUN_HERE:
                raise problem from None
            return f"{type(error).__name__}: {error}"[:1000], self._first_lines[file] + line
        return "", 0


@contextlib.contextmanager
def _working_folder(plan: Mapping[str, Any]) -> Iterator[Path]:
    """What one run makes, the next must not find. A copy that is read-only is copied again."""
    root = Path(plan["root"])
    if plan["is_read_only"]:
        with tempfile.TemporaryDirectory() as scratch:
            _copy(root, Path(scratch))
            for other in plan["beside"]:
                _copy(Path(other), Path(scratch, plan["within"]))
            yield Path(scratch, plan["within"])
        return
    before = set(root.rglob("*"))
    yield root / plan["within"]
    for made in sorted(set(root.rglob("*")) - before, reverse=True):
        with contextlib.suppress(OSError):
            made.rmdir() if made.is_dir() and not made.is_symlink() else made.unlink()


def _copy(old: Path, new: Path) -> None:
    if old.is_dir():
        new.mkdir(exist_ok=True)
        for entry in old.iterdir():
            _copy(entry, new / entry.name)
    elif not new.exists():
        with contextlib.suppress(OSError):
            if old.stat().st_size > limits.MAX_COPIED:
                return new.symlink_to(old)
        shutil.copyfile(old, new)
    return None


@contextlib.contextmanager
def _as_main(folders: Sequence[Path], name: str) -> Iterator[dict[str, Any]]:
    """Give a script the process as Python would, and take back what it may have changed."""
    home, usual = Path.cwd(), (sys.argv, sys.path[:], sys.modules["__main__"])
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(folders[0] / name)
    sys.argv, sys.dont_write_bytecode = [module.__file__], True
    sys.path[:0] = map(str, folders)
    os.chdir(folders[0])
    try:
        # NumPy would print "..." for most of a large array.
        with np.printoptions(threshold=sys.maxsize), np.errstate():
            yield vars(module)
    finally:
        own = tuple(str(Path(folder).absolute()) + os.sep for folder in {*sys.path} - {*usual[1]})
        sys.argv, sys.path[:], sys.modules["__main__"] = usual
        os.chdir(home)
        for key, each in list(sys.modules.items()):
            if str(getattr(each, "__dict__", {}).get("__file__")).startswith(own):
                del sys.modules[key]


class _Text(io.StringIO):
    """What is printed, with a mark wherever another statement takes over."""

    encoding = "utf-8"

    def __init__(self, first_lines: Mapping[str, int], folders: Sequence[Path]) -> None:
        super().__init__()
        self._first_lines, self._folders = first_lines, tuple(map(str, folders))
        self._mark = ""

    def reconfigure(self, **options: object) -> None:
        """Scripts on Windows ask for UTF-8."""

    def line(self) -> int:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename not in self._first_lines:
            frame = frame.f_back
        return self._first_lines[frame.f_code.co_filename] + frame.f_lineno if frame else 0

    def write(self, text: str) -> int:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") == "pprint":
            frame = frame.f_back
        file = frame.f_code.co_filename
        printer = Printer.HELPER if file.startswith(self._folders) else Printer.LIBRARY
        self._add(text, Printer.SCRIPT if file in self._first_lines else printer)
        return len(text)

    def show(self, value: object) -> None:
        if _is_data(value):
            self._add(f"{value!r}\n", Printer.NOTEBOOK)

    def _add(self, text: str, printer: Printer) -> None:
        if self.tell() <= limits.MAX_TEXT:
            mark = f"{MARK}{self.line()}{printer.value}{END_OF_MARK}"
            super().write(text[: limits.MAX_TEXT] if mark == self._mark else mark + text)
            self._mark = mark


class _Shell:
    """Stands for IPython, whose magics do nothing here."""

    def __getattr__(self, name: str) -> object:
        return lambda *arguments, **options: None


def _as_written(value: Any, is_list: bool) -> Any:
    """An input is a list where the script had one, and a number is Python's own."""
    if isinstance(value, np.generic) or (is_list and isinstance(value, np.ndarray)):
        return value.tolist()
    return copy.deepcopy(value)


def _is_data(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return all(isinstance(item, (*_NUMBERS, np.ndarray, list)) for item in value)
    return isinstance(value, _NUMBERS) or getattr(value, "dtype", np.dtype("O")).kind in "fciub"


def _variables(namespace: Mapping[str, Any], wanted: Sequence[str]) -> dict[str, Value]:
    """`wanted` has names without capitals and underscores. If it is empty, all are."""
    variables, room = {}, limits.MAX_IN_ALL
    for name, value in namespace.items():
        is_wanted = not wanted or name.replace("_", "").lower() in wanted
        if is_wanted and name.isidentifier() and not name.startswith("__"):
            if isinstance(value, (ModuleType, type)) or callable(value):
                continue
            most = min(limits.MAX_ELEMENTS, room)
            variables[name] = Opaque("too large")
            if (size := _size(value, most)) <= most:
                variables[name], room = _as_value(value), room - size
    return variables


def _size(value: object, most: int) -> int:
    """Its elements, counted only until they pass `most`: a list may hold itself."""
    count, pending = 0, [value]
    while pending and count <= most:
        item = pending.pop()
        if isinstance(item, (list, tuple, range, dict, str)):
            count += 1 + len(item)
            if count <= most and not isinstance(item, (range, str)):
                parts = item.values() if isinstance(item, dict) else item
                pending += [part for part in parts if not isinstance(part, _NUMBERS)]
        elif isinstance(size := getattr(item, "size", None), int):
            count += size
    return count


def _as_value(value: Any) -> Value:
    try:
        if isinstance(value, (list, tuple, range)) and all(isinstance(x, _NUMBERS) for x in value):
            value = np.array(value)
        converted = from_python(value)
    except Exception:  # The script's own classes may do anything.
        return Opaque(f"a Python {type(value).__name__}")
    return first_opaque([converted]) or converted
