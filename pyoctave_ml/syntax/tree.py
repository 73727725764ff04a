"""The nodes of a syntax tree, and walking over them.

A node's fields are in the order of the source. Operators have one modern spelling: `!` and `!=`
also stand for `~` and `~=`, and `^` for `**`. Nodes are equal only to themselves.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[_Class]) -> type[_Class]:
    # The generated `==`, hash and repr would recurse, and a long sum is a deep tree.
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@_node
class Node:
    """`text[start:end]` is the node's source. Its line and column count from 1."""

    _: KW_ONLY
    line: int
    column: int
    start: int
    end: int

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at line {self.line}, column {self.column}>"


class Expression(Node):
    pass


class Statement(Node):
    """Its span leaves out the separator that follows it."""


Block = tuple[Statement, ...]
Rows = tuple[tuple[Expression, ...], ...]


@_node
class Name(Expression):
    """A variable or a function."""

    name: str


@_node
class Number(Expression):
    value: float | complex
    text: str


@_node
class String(Expression):
    """`quote` is empty for a word of a command."""

    value: str
    quote: str


class Colon(Expression):
    """A whole dimension, as in `x(:, 1)`."""


class End(Expression):
    """The last subscript, as in `x(end)`."""


class Ignored(Expression):
    """The `~` that stands for an input or an output."""


@_node
class Parenthesized(Expression):
    value: Expression


@_node
class Unary(Expression):
    operator: str
    operand: Expression


@_node
class Postfix(Expression):
    """A transpose, `++` or `--`."""

    operand: Expression
    operator: str


@_node
class Binary(Expression):
    left: Expression
    operator: str
    right: Expression


@_node
class Range(Expression):
    first: Expression
    step: Expression | None
    last: Expression


@_node
class Index(Expression):
    """`value(arguments)`, which may be a call: the syntax does not tell."""

    value: Expression
    arguments: tuple[Expression, ...]


@_node
class CellIndex(Expression):
    """`value{arguments}`."""

    value: Expression
    arguments: tuple[Expression, ...]


@_node
class Field(Expression):
    """`value.name`, or `value.(name)` if the name is an expression."""

    value: Expression
    name: str | Expression


@_node
class Matrix(Expression):
    rows: Rows


@_node
class Cell(Expression):
    rows: Rows


@_node
class Handle(Expression):
    """`@name`."""

    name: str


@_node
class Variable(Node):
    """A parameter with its default, or a declared variable with its first value."""

    name: str
    value: Expression | None


@_node
class Lambda(Expression):
    """`@(inputs) body`."""

    inputs: tuple[Variable | Ignored, ...]
    body: Expression


@_node
class Assign(Expression):
    """`operator` is `=`, `+=` or the like. The target of `[a, b] = f()` is a Matrix."""

    target: Expression
    operator: str
    value: Expression


@_node
class Evaluate(Statement):
    """An expression or an assignment. It `prints` unless a semicolon follows."""

    value: Expression
    prints: bool


@_node
class Command(Statement):
    """`hold on`."""

    function: Name
    words: tuple[String, ...]
    prints: bool


@_node
class Jump(Statement):
    """`break`, `continue` or `return`."""

    keyword: str


@_node
class Declaration(Statement):
    """`global` or `persistent`."""

    keyword: str
    variables: tuple[Variable, ...]


@_node
class Branch(Node):
    """The condition of an `if` or `elseif`, or the label of a `case`, and what it guards."""

    test: Expression
    body: Block


@_node
class If(Statement):
    branches: tuple[Branch, ...]
    otherwise: Block


@_node
class Switch(Statement):
    subject: Expression
    branches: tuple[Branch, ...]
    otherwise: Block


@_node
class For(Statement):
    """Also `parfor`, which may limit its `workers`."""

    target: Expression
    values: Expression
    workers: Expression | None
    body: Block


@_node
class While(Statement):
    test: Expression
    body: Block


@_node
class DoUntil(Statement):
    body: Block
    test: Expression


@_node
class Try(Statement):
    body: Block
    error: Name | None
    handler: Block


@_node
class UnwindProtect(Statement):
    body: Block
    cleanup: Block


@_node
class Validation(Node):
    """A line of an `arguments` block: `name (size) class_name {validators} = default`."""

    name: str
    size: tuple[Expression, ...]
    class_name: str | None
    validators: tuple[Expression, ...]
    default: Expression | None


@_node
class ArgumentsBlock(Statement):
    attributes: tuple[Expression, ...]
    validations: tuple[Validation, ...]


@_node
class Function(Statement):
    """A nested function is a statement of its parent's body."""

    outputs: tuple[Name, ...]
    name: str
    inputs: tuple[Variable | Ignored, ...]
    body: Block


@_node
class Comment(Node):
    """A line's comment or a whole block, with its marks, or the text after `...`."""

    text: str


@_node
class File(Node):
    body: Block
    comments: tuple[Comment, ...]


def children(node: Node) -> list[Node]:
    """Return the nodes directly below this one."""
    return list(_nodes_among(tuple(vars(node).values())))


def _nodes_among(values: tuple[object, ...]) -> Iterator[Node]:
    for value in values:
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from _nodes_among(value)


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and all below it, parents first, in the order of the source, with no recursion.

    Reversed, that gives each node after its children. A file's comments come last.
    """
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))
