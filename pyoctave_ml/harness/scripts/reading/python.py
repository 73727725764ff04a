"""A Python script or a notebook: its steps, and how it prints."""

import ast
import contextlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import TypeGuard

from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.scripts.reading.printed import Need, Style, phrases_in
from pyoctave_ml.harness.scripts.reading.variables import Action, Step, variables_of
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.scripts import LINES_A_CELL, Printer
from pyoctave_ml.runtime.python.loader.context import imports_of
from pyoctave_ml.runtime.python.loader.reading import code_cells, dotted, read, statements
from pyoctave_ml.runtime.python.scripts.code import bound_by, first_line, mains

_NEEDS = {Printer.LIBRARY: Need.ASIDE, Printer.NOTEBOOK: Need.ECHO}
_ROUNDS = ("round", "around", "set_printoptions", "printoptions", "array2string", "array_str")
_PLOTS = ("plot", "scatter", "bar", "barh", "semilogx", "semilogy", "loglog", "stem", "step")
_MAX_HELPERS = 100


class PythonScript:
    def __init__(self, file: Path, folders: Sequence[Path]) -> None:
        self.file, cells = file, read(file)
        for cell in cells:
            if cell.error:
                raise cell.error
        functions, steps = mains(cells), list[Step]()
        self._statements: list[tuple[int, ast.stmt]] = []
        self._bound: list[str] = []
        for cell in cells:
            above = first_line(cell)
            nodes = (node for top in cell.body for node in ast.walk(top))
            self._statements += [(above, node) for node in nodes if _is_simple(node)]
            for top in cell.body:
                for node in top.body if top in functions else [top]:
                    steps += _steps(node, above, 0)
                    self._bound += [name for each in statements(node) for name in bound_by(each)]
        self.variables = variables_of(steps)
        own = [node for cell in cells for node in cell.body]
        self._all = own + _helpers(own, [file.parent, *folders])
        self.phrases = phrases_in(_strings(self._all))
        self._styles: dict[str, Style] = {}

    def place(self, line: int) -> str:
        cell, line = divmod(line, LINES_A_CELL)
        return f"{self.file.name}{f', cell {cell}' if cell else ''}, line {line}"

    def code(self, line: int) -> str:
        cell, line = divmod(line, LINES_A_CELL)
        content = self.file.read_bytes()
        if self.file.suffix.lower() == ".ipynb":
            content = dict(code_cells(self.file, content)).get(cell, "").encode(errors="replace")
        return (
            b"".join(content.splitlines()[line - 1 : line]).decode("utf-8-sig", "replace").strip()
        )

    def name_for(self, wanted: str) -> str | None:
        """Its own spelling of a variable that it assigns."""
        place = place_of(wanted, self._bound)
        return None if place is None else self._bound[place]

    def style_at(self, mark: str) -> Style:
        if mark not in self._styles:
            self._styles[mark] = Style()
            with contextlib.suppress(ValueError):  # The script may print a mark of its own.
                number = mark.rstrip("".join(Printer))
                self._styles[mark] = self._style(int(number[:15]), Printer(mark[len(number) :]))
        return self._styles[mark]

    def _style(self, line: int, printer: Printer) -> Style:
        """Another print's formats say nothing of this one's, but any other statement's may."""
        nodes: Iterable[ast.stmt] = self._all
        if printer is not Printer.HELPER:
            nodes = [
                node
                for above, node in self._statements
                if node.lineno <= line - above <= (node.end_lineno or 0) or _callee(node) != "print"
            ]
        counts = frozenset(count for node in nodes for count in _roundings(node))
        style = Style(line, _NEEDS.get(printer, Need.DUE), rounded=counts)
        return style.with_formats(_strings(nodes))


def has_work(file: Path) -> bool:
    """Whether a file does more than define functions and constants."""
    own = [node for cell in read(file) for top in cell.body for node in statements(top)]
    definitions = [node for node in own if isinstance(node, ast.FunctionDef)]
    names = {node.name for node in definitions}
    rest = [node for node in own if _is_simple(node)]
    calls = {_callee(node) for top in rest for node in ast.walk(top) if isinstance(node, ast.Call)}
    return bool(calls & {*names, "print", *_PLOTS}) or bool(rest and not definitions)


def _is_simple(node: ast.AST) -> TypeGuard[ast.stmt]:
    return isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return)


def _callee(node: ast.AST) -> str:
    call = node.value if isinstance(node, ast.Expr) else node
    return dotted(call.func).rpartition(".")[2] if isinstance(call, ast.Call) else ""


def _helpers(body: Sequence[ast.stmt], folders: Sequence[Path]) -> list[ast.stmt]:
    """The code of the files beside it that it imports, at any remove."""
    nodes, seen = list(body), set[Path]()
    for top in nodes:
        names = [each.name for node in ast.walk(top) for each in imports_of(node)]
        for name, folder, length in product(names, folders, (1, 2)):
            file = folder.joinpath(*name.replace("*", "_").split(".")[:length]).with_suffix(".py")
            if file not in seen and len(seen) < _MAX_HELPERS and file.is_file():
                seen.add(file)
                with contextlib.suppress(LoadError):
                    nodes += read(file)[0].body
    return nodes[len(body) :]


def _strings(code: Iterable[ast.stmt]) -> Iterator[str]:
    """Its text, and the fields of its f-strings as `str.format` has them."""
    for node in (node for top in code for node in ast.walk(top)):
        match node:
            case ast.Constant(str(text)):
                yield text.replace("%%", "%")
            case ast.FormattedValue(format_spec=ast.JoinedStr(parts)):
                texts = (str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)
                yield f"{{:{''.join(texts)}}}"
            case ast.Call(ast.Name("format"), [_, ast.Constant(str(spec))]):
                yield f"{{:{spec}}}"


def _roundings(code: ast.stmt) -> Iterator[int]:
    for node in ast.walk(code):
        if isinstance(node, ast.Call) and _callee(node) in _ROUNDS:
            named = [each.value for each in node.keywords if each.arg != "linewidth"]
            counts = [each.value for each in node.args + named if isinstance(each, ast.Constant)]
            yield from (count for count in counts if type(count) is int)


def _steps(node: ast.stmt, above: int, loop: int) -> Iterator[Step]:
    line = above + node.lineno
    if isinstance(node, ast.For | ast.While):
        loop = loop or line

    def step(action: Action, code: ast.AST, writes: Sequence[str] = ()) -> Step:
        used = [n for n in ast.walk(code) if isinstance(n, ast.Name)]
        names = frozenset(each.id for each in used if isinstance(each.ctx, ast.Load))
        if action is Action.ASSIGN and (names.intersection(writes) or not bound_by(node)):
            action = Action.UPDATE
        return Step(line, action, tuple(writes), names, names, loop=loop)

    match node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant(1)):
            yield step(Action.COUNT, node, [name])
        case ast.Assign(targets):
            yield step(Action.ASSIGN, node, [n for target in targets for n in _targets(target)])
        case ast.AugAssign(target) | ast.AnnAssign(target):
            yield step(Action.ASSIGN, node, _targets(target))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"))):
            yield step(Action.UPDATE, node, [name])
        case ast.Expr(value):
            is_shown = _callee(node) == "print" or not isinstance(value, ast.Call)
            action = Action.PLOT if _callee(node) in _PLOTS else Action.OTHER
            yield step(Action.PRINT if is_shown else action, node)
        case ast.For(target, values):
            yield step(Action.ITERATE, values, _targets(target))
        case ast.While(test) | ast.If(test):
            yield step(Action.TEST, test)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield step(Action.TEST, node)  # It may use the script's variables.
            return
    for holder in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for inner in ast.iter_child_nodes(holder):
            if isinstance(inner, ast.stmt):
                yield from _steps(inner, above, loop)


def _targets(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for each in target.elts for name in _targets(each)]
    while isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
        target = target.value
    return [target.id] if isinstance(target, ast.Name) else []
