"""A function handle as an expression tree, which is data: writing it in Octave, and vetting it.

A node is a number, the name of a variable, or a list of an operation and its operands.
docs/recordings.md lists the operations that are not in the table.
"""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from .operations import BINARY, FUNCTIONS
from .values import Handle, Usage, Value

Node = Any
# ["@", parameters, body]
Formula = list[Any]

MAX_NESTING = 100

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_DOTTED = re.compile(r"[A-Za-z_][\w.]*", re.ASCII)
_LEVELS = ("||", "&&", "|", "&", "== != < <= > >=", "+ -", "* / \\ .* ./ .\\", "uminus not", "^ .^")
_LEVEL = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_TIGHTEST = len(_LEVELS)
_PREFIXES, _SUFFIXES = {"uminus": "-", "not": "!"}, {"transpose": ".'", "ctranspose": "'"}
_SEPARATORS = {"horzcat": ", ", "vertcat": "; "}


def handle_of(
    parameters: list[str], body: Node, captured: Mapping[str, Value], usage: Usage | None = None
) -> Handle:
    formula = ["@", parameters, body]
    return Handle(in_octave(formula), captured, formula, usage or Usage())


def parameters_for(usage: Usage) -> list[str]:
    """Names for the parameters of a handle that wraps another."""
    return [f"x{number}" for number in range(1, len(usage.shapes) + 1)]


def nodes(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, list) and node:
        for operand in node[2 if node[0] in ("@", "own", "field", "text") else 1 :]:
            yield from nodes(operand)


def own_functions(formula: Formula) -> set[str]:
    """The functions outside the table that it calls. Each side has its own."""
    return {node[1] for node in nodes(formula) if isinstance(node, list) and node[:1] == ["own"]}


def vetted(formula: Formula, captured: Collection[str]) -> Formula:
    """Raise `ValueError` unless its Octave text can do nothing but what the tree says."""
    at, parameters, body = formula
    names = [*parameters, *captured]
    if at != "@" or not all(isinstance(n, str) and _NAME.fullmatch(n) for n in names):
        raise ValueError("a formula has a bad name")
    _vet(body, names, 0)
    return formula


def _vet(node: Node, variables: Collection[str], depth: int) -> None:
    if isinstance(node, float) or (isinstance(node, str) and node in variables):
        return
    if not isinstance(node, list) or depth > MAX_NESTING:
        raise ValueError("a formula has an unknown part, or is nested too deeply")
    operation, *operands = node
    if operation in ("own", "field", "text"):
        word = operands.pop(0)
        is_known = isinstance(word, str) and (operation == "text" or bool(_DOTTED.fullmatch(word)))
    elif operation in ("apply", "item"):
        is_known = isinstance(operands[0], str) or operands[0][0] in ("field", "item", "apply")
    else:
        is_known = operation in (*BINARY, *FUNCTIONS, "&&", "||", ":", "end", "deal")
    if not is_known:
        raise ValueError(f"a formula has the unknown operation {operation!r}")
    for operand in operands:
        _vet(operand, variables, depth + 1)


def in_octave(formula: Formula) -> str:
    _, parameters, body = formula
    return f"@({', '.join(parameters)}) {_written(body, 0)}"


def _written(node: Node, least: int) -> str:
    """In brackets, if it binds less tightly than the `least` level."""
    text, level = _text(node)
    return text if level >= least else f"({text})"


def _elements(node: Node) -> str:
    """The rows of a matrix need no brackets of their own."""
    rows = (
        _elements(part)
        if node[0] == "vertcat" and isinstance(part, list) and part[0] == "horzcat"
        else _written(part, 0)
        for part in node[1:]
    )
    return _SEPARATORS[node[0]].join(rows)


def _text(node: Node) -> tuple[str, int]:
    if isinstance(node, str):
        return node, _TIGHTEST
    if isinstance(node, float):
        text = repr(node).removesuffix(".0")
        return text, _LEVEL["uminus"] if math.copysign(1, node) < 0 else _TIGHTEST
    operation, *operands = node
    if operation in _PREFIXES:
        (operand,), level = operands, _LEVEL[operation]
        return _PREFIXES[operation] + _written(operand, level + 1), level
    if operation in _LEVEL:
        (left, right), level = operands, _LEVEL[operation]
        return f"{_written(left, level)} {operation} {_written(right, level + 1)}", level
    if operation in _SUFFIXES:
        (operand,) = operands
        return _written(operand, _TIGHTEST) + _SUFFIXES[operation], _TIGHTEST
    if operation == "text" and re.fullmatch(r"\w*", operands[0], re.ASCII):
        return f"'{operands[0]}'", _TIGHTEST
    if operation == "text":
        return f"char({list(operands[0].encode('utf-8', 'surrogateescape'))})", _TIGHTEST
    if operation == "field":
        return f"{_written(operands[1], _TIGHTEST)}.{operands[0]}", _TIGHTEST
    if operation == "colon":
        return f"({':'.join(_written(o, _LEVEL['+']) for o in operands)})", _TIGHTEST
    if operation in (":", "end"):
        return operation, _TIGHTEST
    if operation in _SEPARATORS:
        return f"[{_elements(node)}]", _TIGHTEST
    name = operation
    if operation in ("own", "apply", "item"):
        name = _written(operands.pop(0), _TIGHTEST)
    listed = ", ".join(_written(operand, 0) for operand in operands)
    if operation == "item":
        return f"{name}{{{listed}}}", _TIGHTEST
    return f"{name}({listed})" if operands or operation == "apply" else name, _TIGHTEST
