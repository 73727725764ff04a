"""What a file's text shows of its functions and imports, without running anything."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

from ...protocol.signature import Signature
from .context import imports_of
from .listing import read_functions
from .reading import dotted, statements

# All that a course's template calls before it is filled in.
_ONLY_SHAPES = {"zeros", "zeros_like", "array", "size", "len", "NotImplementedError"}
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.AugAssign, ast.Compare, ast.For, ast.While)


@dataclass(frozen=True)
class FunctionOutline:
    """`calls` are the names that it may call. A template that is left blank computes nothing."""

    signature: Signature
    calls: frozenset[str]
    computes_nothing: bool


@dataclass(frozen=True)
class Outline:
    """`imports` are the top-level names of the packages and files imported anywhere in it."""

    functions: list[FunctionOutline]
    imports: frozenset[str]


def outline(file: Path) -> Outline:
    """Describe a .py file or a notebook, or raise a `LoadError` that says what it `defines`."""
    cells, signatures = read_functions(file)
    body = [node for cell in cells for node in cell.body]
    nodes = [node for top in body for node in statements(top)]
    code: dict[str, ast.AST] = {
        dotted(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)
    }
    code |= {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    functions = [
        FunctionOutline(each, _calls(code.get(each.name)), _computes_nothing(code.get(each.name)))
        for each in signatures
    ]
    imports = [each for top in body for node in ast.walk(top) for each in imports_of(node)]
    return Outline(
        functions, frozenset(each.name.split(".")[0] for each in imports if not each.level)
    )


def _calls(code: ast.AST | None) -> frozenset[str]:
    nodes = list(ast.walk(code)) if code else []
    names = [each for each in nodes if isinstance(each, ast.Name)]
    own = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    own |= {each.arg for each in nodes if isinstance(each, ast.arg)}
    own |= {each.name for each in nodes if isinstance(each, ast.FunctionDef)}
    attributes = {each.attr for each in nodes if isinstance(each, ast.Attribute)}
    return frozenset(({each.id for each in names} - own) | attributes)


def _computes_nothing(code: ast.AST | None) -> bool:
    if not isinstance(code, ast.FunctionDef):
        return False
    nodes = list(ast.walk(code))
    calls = {dotted(each.func).split(".")[-1] for each in nodes if isinstance(each, ast.Call)}
    return calls <= _ONLY_SHAPES and not any(isinstance(each, _OPERATIONS) for each in nodes)
