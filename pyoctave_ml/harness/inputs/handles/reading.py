"""From the text of a handle to its formula."""

import contextlib
import functools
from collections.abc import Collection

from pyoctave_ml import syntax
from pyoctave_ml.runtime.protocol.formulas import MAX_NESTING, Formula, Node, handle_of, vetted
from pyoctave_ml.runtime.protocol.operations import BINARY, FUNCTIONS
from pyoctave_ml.runtime.protocol.values import Handle, Value
from pyoctave_ml.runtime.python.handles import computed
from pyoctave_ml.syntax import tree

_UNARY = {"-": "uminus", "!": "not", "+": "double", "'": "ctranspose", ".'": "transpose"}


class Inexpressible(Exception):
    """The message names what no formula can hold."""


def formula_of(text: str, captured: Collection[str], own: Collection[str], count: int) -> Formula:
    """`own` are the user's functions. A handle such as `@sin` is taken to have `count` inputs."""
    return _formula(_parsed(text), captured, own, count)


def handle_in(code: str, own: Collection[str]) -> Handle:
    """Undo `octave_literal`, for a handle that captures only numbers and other handles."""
    return _literal(_parsed(code), own)  # type: ignore[no-any-return]


def _literal(node: tree.Node | None, own: Collection[str]) -> Value:
    captured: dict[str, Value] = {}
    match node:
        case tree.Index(value=tree.Name(name="feval"), arguments=[tree.Lambda() as maker, *values]):
            names = (getattr(each, "name", "") for each in maker.inputs)
            captured, node = (
                dict(zip(names, (_literal(v, own) for v in values), strict=True)),
                maker.body,
            )
        case tree.Expression() if not isinstance(node, tree.Lambda | tree.Handle):
            return computed(handle_of([], _Reader((), ()).read(node, 0), {}), {}, ())[0]
    _, parameters, body = _formula(node, captured, own, 1)
    return handle_of(parameters, body, captured)


def _formula(
    handle: tree.Node | None, captured: Collection[str], own: Collection[str], count: int
) -> Formula:
    if isinstance(handle, tree.Handle):
        parameters = ["x"] if count == 1 else [f"x{k}" for k in range(1, count + 1)]
        return ["@", parameters, _Reader((), own).call(handle.name, parameters)]
    if not isinstance(handle, tree.Lambda):
        raise Inexpressible("a nested function")
    parameters = [getattr(each, "name", f"unused{k}") for k, each in enumerate(handle.inputs, 1)]
    if "varargin" in parameters:
        raise Inexpressible("varargin")
    body = _Reader({*parameters, *captured}, own).read(handle.body, 0)
    return vetted(["@", parameters, body], captured)


def is_written_in(text: str, source: str) -> bool:
    """Whether this handle is one that the source has, however it is spaced."""
    handle = _parsed(text)
    return not isinstance(handle, tree.Lambda) or _outline(handle) in _lambdas(source)


def _parsed(text: str) -> tree.Node | None:
    with contextlib.suppress(syntax.ParseError):
        for statement in syntax.parse(text).body:
            return getattr(statement, "value", None)
    return None


@functools.lru_cache(8)
def _lambdas(source: str) -> set[object]:
    with contextlib.suppress(syntax.ParseError):
        nodes = syntax.walk(syntax.parse(source))
        return {_outline(node) for node in nodes if isinstance(node, tree.Lambda)}
    return set()


def _outline(handle: tree.Lambda) -> object:
    def label(node: tree.Node) -> object:
        own = (getattr(node, field, None) for field in ("name", "operator", "value"))
        return type(node), *(each for each in own if not isinstance(each, tree.Node))

    return tuple(map(label, syntax.walk(handle)))


class _Reader:
    def __init__(self, variables: Collection[str], own: Collection[str]) -> None:
        self.variables, self.own = variables, own

    def call(self, name: str, operands: list[Node]) -> Node:
        if name in self.own:
            return ["own", name, *operands]
        if name == "feval" and operands and isinstance(operands[0], str):
            return ["apply", *operands]
        if name in FUNCTIONS or name == "deal":
            return [name, *operands]
        raise Inexpressible(name)

    def read(self, node: tree.Node, depth: int) -> Node:
        if depth >= MAX_NESTING - 1:
            raise Inexpressible(f"over {MAX_NESTING} levels of operations")

        def each(*parts: tree.Node | None) -> list[Node]:
            return [self.read(part, depth + 1) for part in parts if part]

        match node:
            case tree.Number(value=complex(imag=size)):
                return ["*", size, ["sqrt", ["uminus", 1.0]]]
            case tree.Number(value=value):
                return value
            case tree.String(value=text):
                return ["text", text]
            case tree.Name(name=name):
                return name if name in self.variables else self.call(name, [])
            case tree.Colon():
                return [":"]
            case tree.End():
                return ["end"]
            case tree.Parenthesized(value=inner):
                return self.read(inner, depth)
            case tree.Unary() | tree.Postfix() if node.operator in _UNARY:
                return [_UNARY[node.operator], *each(node.operand)]
            case tree.Binary() if node.operator in (*BINARY, "&&", "||"):
                return [node.operator, *each(node.left, node.right)]
            case tree.Range():
                return ["colon", *each(node.first, node.step, node.last)]
            case tree.Matrix(rows=rows):
                lines = [_joined("horzcat", each(*row)) for row in rows]
                return _joined("vertcat", lines)
            case tree.Index(value=tree.Name(name=name)) if name not in self.variables:
                return self.call(name, each(*node.arguments))
            case tree.Index() | tree.CellIndex() if self.is_stored(node.value):
                operation = "apply" if isinstance(node, tree.Index) else "item"
                return [operation, *each(node.value, *node.arguments)]
            case tree.Field(name=str(name)) if self.is_stored(node.value):
                return ["field", name, *each(node.value)]
            case tree.Lambda() | tree.Handle():
                raise Inexpressible("a handle inside a handle")
        raise Inexpressible("syntax that a formula lacks")

    def is_stored(self, node: tree.Node) -> bool:
        """Whether it is a variable, or part of one."""
        while isinstance(node, tree.Field | tree.Index | tree.CellIndex):
            node = node.value
        return isinstance(node, tree.Name) and node.name in self.variables


def _joined(operation: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else [operation, *parts]
