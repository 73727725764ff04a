"""A script's own statements, and the changes that are made to them before they run."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from ...protocol.scripts import LINES_A_CELL
from ..loader.reading import Cell, statements

# Names in the script's globals, which no code can spell.
INPUT, KEEP, SHOW = "<input>", "<keep>", "<show>"


def first_line(cell: Cell) -> int:
    """What is added to the numbers of its lines."""
    _, is_in_notebook, number = cell.filename.rpartition(", cell ")
    return int(number) * LINES_A_CELL if is_in_notebook and number.isdigit() else 0


def mains(cells: Sequence[Cell]) -> list[ast.FunctionDef]:
    """The functions that are the script itself, as `main` is: it calls them for their effect."""
    own = [node for cell in cells for top in cell.body for node in statements(top)]
    called = [call.func.id for node in own if (call := _bare_call(node)) and _is_plain(call)]  # type: ignore[attr-defined]
    defined = {node.name: node for node in own if isinstance(node, ast.FunctionDef)}
    if "main" in called and "main" in defined:
        return [defined["main"]]
    has_variables = any(isinstance(node, (ast.Assign, ast.AugAssign)) for node in own)
    return [] if has_variables else [defined[name] for name in called if name in defined]


def _bare_call(node: ast.stmt) -> ast.Call | None:
    """That of `main()`, of `sys.exit(main())` or of `raise SystemExit(main())`."""
    value = node.exc if isinstance(node, ast.Raise) else getattr(node, "value", None)
    if not (isinstance(node, (ast.Expr, ast.Raise)) and isinstance(value, ast.Call)):
        return None
    is_exit = ast.unparse(value.func).lower().endswith("exit") and len(value.args) == 1
    return value.args[0] if is_exit and isinstance(value.args[0], ast.Call) else value


def _is_plain(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and not (call.args or call.keywords)


def bound_by(node: ast.stmt) -> list[str]:
    """The variables that an assignment replaces whole."""
    targets: list[ast.expr] = []
    if isinstance(node, ast.Assign):
        targets = node.targets
    elif isinstance(node, ast.AnnAssign) and node.value:
        targets = [node.target]
    parts = (part for target in targets for part in ast.walk(target))
    return [p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)]


def prepare(cells: Sequence[Cell], inputs: Sequence[str]) -> None:
    """Change the cells in place, so that they take these inputs and hand over what they make."""
    functions = mains(cells)
    bodies = [*(cell.body for cell in cells), *(function.body for function in functions)]
    for place, name in enumerate(inputs):
        for block, node in (pair for body in bodies for pair in _with_blocks(body)):
            if name in bound_by(node):
                _replace(block, node, name, place)
                break
    for function in functions:
        keep = ast.Expr(_call(KEEP, _call("locals")))
        kept = ast.Try(function.body, handlers=[], orelse=[], finalbody=[keep])
        function.body = [ast.copy_location(kept, function)]
    for cell in cells:
        if first_line(cell) and cell.body and isinstance(last := cell.body[-1], ast.Expr):
            last.value = _call(SHOW, last.value)


def _with_blocks(block: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt]]:
    for node in block:
        yield block, node
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            for holder in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    yield from _with_blocks(getattr(holder, field, []))


def _replace(block: list[ast.stmt], node: ast.stmt, name: str, place: int) -> None:
    """The old value is not computed, if it can be told apart: it may wait for the keyboard."""
    assert isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]

    def given(old: ast.expr | None) -> ast.expr:
        is_list = isinstance(old, (ast.List, ast.ListComp))
        return _call(INPUT, ast.Constant(place), ast.Constant(is_list))

    if len(targets) == 1 and isinstance(targets[0], ast.Name):
        node.value = given(node.value)
    else:
        after = ast.Assign([ast.Name(name, ast.Store())], given(None))
        block.insert(block.index(node) + 1, ast.copy_location(after, node))


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
