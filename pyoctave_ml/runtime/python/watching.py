"""Running a Python function so that it notes which lines run and how each comparison falls.

Its code, and that of the user's functions that it names, is swapped for a rewritten copy during
each watched call. Nothing is loaded again, and other calls run the code as it was written.
"""

from __future__ import annotations

import ast
import contextlib
import copy
import math
import operator
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Union

import numpy as np

from ..protocol.copies import from_copy
from ..protocol.outcomes import CallStatus, Outcome
from ..protocol.problems import LoadError
from ..protocol.roles import Convention, Roles
from ..protocol.traces import ABOVE, ALIKE, BELOW, COLUMNS, MAX_STEPS, TIE, Block, remoteness
from ..protocol.values import Arguments
from .calls import call
from .loader.reading import dotted, read

# Python takes a step about this much faster than Octave.
STEPS_FOR_ONE = 5

_WATCHER = "__watcher__"
_OPERATORS = {
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
_BOUNDED = {
    "min",
    "max",
    "minimum",
    "maximum",
    "fmin",
    "fmax",
    "isclose",
    "allclose",
    "array_equal",
}
_ONLY_TELL = ("print", "warn", "logging", "plt", "exit", "sys.exit", "sys.std")
_NOT_THE_USERS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[2]),
)

Definition = Union[ast.FunctionDef, ast.Lambda]


class Watcher:
    """`copies` is the mirror whose paths the code was compiled with, if there is one."""

    def __init__(self, function: Callable[..., object], copies: Path | None = None) -> None:
        self.blocks: list[Block] = []
        self.compared: list[tuple[str, str, str]] = []  # Each one's two sides, and its place.
        self._function = function
        self._rewritten: dict[FunctionType, CodeType] = {}
        by_file: dict[str, list[FunctionType]] = {}
        for each in _functions_reached(function):
            by_file.setdefault(each.__code__.co_filename, []).append(each)
        for filename, functions in by_file.items():
            with contextlib.suppress(LoadError, SyntaxError, RecursionError):
                self._rewrite(filename, str(from_copy(Path(filename), copies)), functions)

    def call(self, arguments: Arguments, roles: Roles, convention: Convention) -> Outcome:
        """protocol/traces.py describes the outputs."""
        self._ran, self._steps = [0] * len(self.blocks), STEPS_FOR_ONE * MAX_STEPS
        self._near = [[math.nan] * COLUMNS for _ in self.compared]
        with self._in_force():
            outcome = call(self._function, arguments, roles, convention)
        returned = outcome.status is CallStatus.RETURNED and self._steps >= 0
        ran, near = np.array(self._ran, float), np.array(self._near, float)
        trace = ran.reshape(-1, 1), near.reshape(-1, COLUMNS), np.array([[returned]], float)
        return Outcome(CallStatus.RETURNED, trace)

    def ran(self, block: int) -> None:
        self._ran[block] += 1
        self._steps -= 1
        if self._steps < 0:
            raise RuntimeError("too many steps")

    def compare(self, k: int, name: str, left: object, right: object) -> object:
        return getattr(operator, name)(*self.pair(k, left, right))

    def pair(self, k: int, left: object, right: object) -> tuple[object, object]:
        """Note how comparison k falls; the twin of octave/m/watch/pyoctave_right.m."""
        row = self._near[k]
        for a, b in _nearest_pairs(left, right):
            side = BELOW if a < b else ABOVE
            if a == b:
                row[TIE] = a
            elif math.isfinite(a - b) and not remoteness(*row[side]) < remoteness(a, b):
                row[side] = a, b
        return left, right

    @contextlib.contextmanager
    def _in_force(self) -> Iterator[None]:
        written = {function: function.__code__ for function in self._rewritten}
        try:
            for function, code in self._rewritten.items():
                function.__code__, function.__globals__[_WATCHER] = code, self
            yield
        finally:
            for function, code in written.items():
                function.__code__ = code
                function.__globals__.pop(_WATCHER, None)

    def _rewrite(self, filename: str, real: str, functions: list[FunctionType]) -> None:
        """The whole file is compiled and never run, so that closures keep their variables."""
        cells = read(Path(real.rpartition(", cell ")[0] or real))
        body = next((cell.body for cell in cells if cell.filename == real), [])
        if any(map(_opts_out, body)):
            return
        module = copy.deepcopy(ast.Module(body, []))
        definitions = [n for n in ast.walk(module) if isinstance(n, (ast.FunctionDef, ast.Lambda))]
        counts = Counter(map(_key_of_node, definitions))
        wanted = {key for key in (_key_of_code(f.__code__) for f in functions) if counts[key] == 1}
        rewriter = _Rewriter(self, Path(real).name, wanted)
        compiled = compile(ast.fix_missing_locations(rewriter.visit(module)), filename, "exec")
        codes = {_key_of_code(code): code for code in _codes_in(compiled)}
        for function in functions:
            code = codes.get(key := _key_of_code(function.__code__))
            if code and key in wanted and code.co_freevars == function.__code__.co_freevars:
                self._rewritten[function] = code


class _Rewriter(ast.NodeTransformer):
    def __init__(self, watcher: Watcher, file: str, wanted: set[tuple[str, int]]) -> None:
        self._watcher, self._file, self._wanted, self._is_inside = watcher, file, wanted, False

    def generic_visit(self, node: ast.AST) -> ast.AST:
        was_inside = self._is_inside
        if isinstance(node, (ast.FunctionDef, ast.Lambda)) and _key_of_node(node) in self._wanted:
            self._is_inside = True
        super().generic_visit(node)
        for name in ("body", "orelse", "finalbody") if self._is_inside else ():
            if isinstance(statements := getattr(node, name, None), list):
                setattr(node, name, self._marked(statements))
        self._is_inside = was_inside
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        texts = [ast.unparse(side) for side in (node.left, *node.comparators)]
        self.generic_visit(node)
        if not (self._is_inside and all(type(each) in _OPERATORS for each in node.ops)):
            return node
        sides = [node.left, *node.comparators]
        numbers = [self._next(node, *pair) for pair in zip(texts, texts[1:])]
        links: list[ast.expr] = [
            _watching("compare", number, ast.Constant(_OPERATORS[type(op)]), left, right)
            for number, op, left, right in zip(numbers, node.ops, sides, sides[1:])
        ]
        return ast.BoolOp(ast.And(), links) if links[1:] else links[0]

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = dotted(node.func).rpartition(".")[2]
        texts = list(map(ast.unparse, node.args)) if name in _BOUNDED | {"clip"} else []
        self.generic_visit(node)
        if not self._is_inside or any(isinstance(each, ast.Starred) for each in node.args):
            return node
        if name in _BOUNDED and len(node.args) == 2:
            noted = _watching("pair", self._next(node, *texts), *node.args)
            node.args = [ast.Starred(noted, ast.Load())]
        elif name == "clip" and len(node.args) == 3:
            for bound, text in zip(node.args[1:], texts[1:]):
                noted = _watching("pair", self._next(node, texts[0], text), node.args[0], bound)
                node.args[0] = ast.Subscript(noted, ast.Constant(0), ast.Load())
        return node

    def _next(self, node: ast.expr, left: str, right: str) -> ast.Constant:
        self._watcher.compared.append((left, right, f"line {node.lineno} of {self._file}"))
        return ast.Constant(len(self._watcher.compared) - 1)

    def _marked(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """A block ends with a statement that has blocks of its own, since that may leave early."""
        marked: list[ast.stmt] = []
        run: list[ast.stmt] = []
        for statement in statements:
            run.append(statement)
            if hasattr(statement, "body") or statement is statements[-1]:
                mark = ast.Expr(_watching("ran", ast.Constant(len(self._watcher.blocks))))
                self._watcher.blocks.append(Block(self._file, _lines_that_count(run)))
                marked, run = [*marked, ast.copy_location(mark, run[0]), *run], []
        return marked


def _watching(method: str, *arguments: ast.expr) -> ast.Call:
    callee = ast.Attribute(ast.Name(_WATCHER, ast.Load()), method, ast.Load())
    return ast.Call(callee, list(arguments), [])


def _lines_that_count(run: list[ast.stmt]) -> tuple[int, ...]:
    def only_tells(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Expr):
            value = statement.value
            return not isinstance(value, ast.Call) or dotted(value.func).startswith(_ONLY_TELL)
        return isinstance(statement, (ast.Raise, ast.Assert, ast.Pass))

    return tuple(dict.fromkeys(each.lineno for each in run if not only_tells(each)))


def _nearest_pairs(left: Any, right: Any) -> list[tuple[float, float]]:
    """Of real numbers or arrays: a tie, and the nearest pair on either side."""
    if isinstance(left, (int, float)) and isinstance(right, (int, float)):
        return [(float(left), float(right))] if max(abs(left), abs(right)) < 1e308 else []
    kinds = (int, float, np.generic, np.ndarray)
    if not (isinstance(left, kinds) and isinstance(right, kinds)):
        return []
    try:
        a, b = np.broadcast_arrays(np.asarray(left), np.asarray(right))
    except ValueError:
        return []
    if a.dtype.kind not in "biuf" or b.dtype.kind not in "biuf" or not a.size:
        return []
    a, b = a.ravel().astype(float), b.ravel().astype(float)
    with np.errstate(all="ignore"):  # As `remoteness` has it.
        gaps = np.abs(a - b)
        remote = np.where(np.abs(a + b) > ALIKE * gaps, -np.abs(a + b) / gaps, gaps)
    places = {int(np.where(side, remote, np.inf).argmin()) for side in (a < b, a == b, a > b)}
    return [(float(a[place]), float(b[place])) for place in sorted(places)]


def _functions_reached(function: object) -> list[FunctionType]:
    """The user's own functions that this one names, at any remove."""
    reached: list[FunctionType] = []
    pending, seen = [function], {id(function)}
    for each in pending:
        found: list[object] = []
        if isinstance(each, FunctionType) and not _is_library(each.__code__.co_filename):
            reached.append(each)
            names = sorted({name for code in _codes_in(each.__code__) for name in code.co_names})
            found = [each.__globals__.get(name) for name in names]
            modules = [vars(module) for module in found if isinstance(module, ModuleType)]
            found += [module.get(name) for module in modules for name in names]
            for cell in each.__closure__ or ():
                with contextlib.suppress(ValueError):  # It is not yet set.
                    found.append(cell.cell_contents)
        own = getattr(each, "__dict__", {})  # As of a decorator, or of np.vectorize.
        found += [own.get("__wrapped__"), own.get("pyfunc")]
        for other in filter(callable, found):
            if id(other) not in seen:
                seen.add(id(other))
                pending.append(other)
    return reached


def _opts_out(statement: ast.stmt) -> bool:
    """As the helpers that `port` writes do."""
    return isinstance(statement, ast.Assign) and ast.unparse(statement) == "__coverage__ = False"


def _is_library(filename: str) -> bool:
    is_installed = "site-packages" in filename or filename.startswith(_NOT_THE_USERS)
    return is_installed or filename.startswith(("<", sys.base_prefix + "/lib"))


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


def _key_of_code(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _key_of_node(node: Definition) -> tuple[str, int]:
    if isinstance(node, ast.Lambda):
        return "<lambda>", node.lineno
    return node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])
