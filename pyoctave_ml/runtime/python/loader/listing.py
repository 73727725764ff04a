"""Naming the functions in files, without running anything."""

from __future__ import annotations

import ast
import contextlib
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ...protocol.problems import LoadError
from ...protocol.signature import Signature
from .errors import place
from .reading import SUFFIXES, Cell, dotted, read, statements, text_of

MAX_FILES = 2_000
MAX_ENTRIES = 200_000
MAX_FOLDER_MB = 500

_SKIPPED = {"__macosx", "__pycache__", "site-packages", "node_modules"}
_WRAPPERS = {"vectorize", "frompyfunc", "partial", "jit", "njit", "lambdify", "grad", "poly1d"}
_UNKNOWN = ("varargin",)
DEFINITION = re.compile(r"^def\s+(\w+)", re.MULTILINE)
# In a notebook's JSON, a line may start after a written `\n`.
_SEEMS_DEFINED = re.compile(r"(?:\b|\\n)def[ \t]+(\w+)")


@dataclass
class Survey:
    """The functions that were found, and the files and cells that could not be read."""

    functions: list[Signature] = field(default_factory=list)
    problems: list[LoadError] = field(default_factory=list)


def survey(path: Path) -> Survey:
    """List the functions of a .py file, a notebook, a package or a folder."""
    found = Survey()
    try:
        files = list(_files(path)) if path.is_dir() else [path]
    except LoadError as error:
        return Survey([], [error])
    for file in files:
        try:
            cells, functions = read_functions(file)
        except LoadError as error:
            found.problems.append(error)
            continue
        with_imports = file in (path, path / "__init__.py")
        found.functions += [each for each in functions if with_imports or not each.imported]
        found.problems += [cell.error for cell in cells if cell.error and "def " in cell.text]
    return found


def read_functions(file: Path) -> tuple[list[Cell], list[Signature]]:
    """Parse a file and name its functions. A `LoadError` says which it seems to define."""
    try:
        cells = read(file)
        return cells, list(Functions(file, cells).signatures.values())
    except LoadError as error:
        problem = error
    except RecursionError:
        problem = LoadError(f"{place(file)}: the code is nested too deeply")
    problem.file = file
    with contextlib.suppress(OSError):
        if file.is_file():
            problem.defines = tuple(dict.fromkeys(_SEEMS_DEFINED.findall(text_of(file))))
    raise problem


def _files(top: Path) -> Iterator[Path]:
    entries = count = size = 0
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not _is_skipped(Path(folder, name)))
        visible = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
        files = [file for file in visible if file.suffix.lower() in SUFFIXES and file.is_file()]
        entries += len(folders) + len(names)
        count += len(files)
        size += sum(file.stat().st_size for file in files)
        if count > MAX_FILES or entries > MAX_ENTRIES or size > MAX_FOLDER_MB * 2**20:
            raise LoadError(
                f"{top}: the limit is {MAX_FILES} Python files and notebooks, {MAX_FOLDER_MB} MB "
                f"of them, and {MAX_ENTRIES} files in all; name a smaller folder"
            )
        yield from files


def _is_skipped(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name.lower() in _SKIPPED:
        return True
    return any(os.access(folder / mark, os.F_OK) for mark in ("pyvenv.cfg", "conda-meta"))


class Functions:
    """The names that a file leaves bound to functions, as far as its text shows."""

    def __init__(self, file: Path, cells: list[Cell]) -> None:
        self.signatures: dict[str, Signature] = {}
        # Where a result takes a function's name, as in `cost = cost(theta)`.
        self.shadowed: dict[ast.stmt, set[str]] = {}
        self._file = file
        self._modules: set[str] = set()
        self._definitions: dict[str, ast.FunctionDef] = {}
        for cell in cells:
            for match in DEFINITION.finditer(cell.text):
                self._add(match[1], _UNKNOWN, cell.text.count("\n", 0, match.start()) + 1)
            for top in cell.body:
                for node in statements(top):
                    self._note(node)

    def _add(self, name: str, inputs: tuple[str, ...], line: int, imported: bool = False) -> None:
        self.signatures[name] = Signature(name, inputs, (), self._file, line, imported)

    def _note(self, node: ast.stmt) -> None:
        if isinstance(node, ast.FunctionDef):
            self._definitions[node.name] = node
            self._add(node.name, _inputs(node.args), node.lineno)
            if not (node.decorator_list or any(map(_gives_a_value, ast.walk(node)))):
                self.signatures[node.name] = replace(self.signatures[node.name], returns=False)
        elif isinstance(node, ast.Import):
            self._modules |= {(each.asname or each.name).split(".")[0] for each in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            for each in node.names:
                if each.name != "*":
                    self._add(each.asname or each.name, _UNKNOWN, node.lineno, imported=True)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._assign(node, target, node.value)

    def _assign(self, node: ast.stmt, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple):
            values = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
            for part, item in zip(target.elts, values):
                self._assign(node, part, item)
        elif isinstance(target, ast.Name):
            if (inputs := self._inputs_of(value)) is not None:
                self._add(target.id, inputs, node.lineno)
            elif target.id in self._definitions and self._is_result(value):
                self.shadowed.setdefault(node, set()).add(target.id)

    def _is_result(self, value: ast.expr) -> bool:
        return isinstance(value, ast.Call) and dotted(value.func) in self._definitions

    def _inputs_of(self, value: ast.expr) -> tuple[str, ...] | None:
        """The inputs of an expression that looks like a function."""
        if isinstance(value, ast.Lambda):
            return _inputs(value.args)
        if isinstance(value, ast.Call):
            callee = dotted(value.func)
            wraps = callee.split(".")[-1] in _WRAPPERS and callee not in self._definitions
            decorates = len(value.args) == 1 and dotted(value.args[0]) in self._definitions
            return _UNKNOWN if wraps or decorates or self._makes_functions(callee) else None
        name = dotted(value)
        if name in self.signatures:
            return self.signatures[name].inputs
        first, last = name.split(".")[0], name.split(".")[-1]
        is_imported = first in self._modules or first in self.signatures
        is_number = (
            last.isupper()
            or "float_info" in name
            or any(not callable(vars(module).get(last, len)) for module in (math, np))
        )
        return _UNKNOWN if is_imported and not is_number else None

    def _makes_functions(self, name: str) -> bool:
        body = self._definitions[name].body if name in self._definitions else []
        inner = [node for top in body for node in statements(top)]
        functions = {node.name for node in inner if isinstance(node, ast.FunctionDef)}
        return any(
            isinstance(value, ast.Lambda) or dotted(value) in {*functions, *self._definitions}
            for value in (node.value for node in inner if isinstance(node, ast.Return))
            if value
        )


def _gives_a_value(node: ast.AST) -> bool:
    return isinstance(node, (ast.Return, ast.Yield, ast.YieldFrom)) and node.value is not None


def _inputs(arguments: ast.arguments) -> tuple[str, ...]:
    names = tuple(each.arg for each in arguments.posonlyargs + arguments.args)
    return names + (_UNKNOWN if arguments.vararg else ())
