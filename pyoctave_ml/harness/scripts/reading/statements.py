"""The statements of an Octave script, or of one function, and what each calls and assigns."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoctave_ml import syntax
from pyoctave_ml.syntax import tree

LOOPS = (tree.For, tree.While, tree.DoUntil)
# These may set any variable.
LOADS = {"load", "run", "source", "eval"}


class Placed(NamedTuple):
    """`loop` is the outermost one around the statement."""

    statement: tree.Statement
    loop: tree.Statement | None


def statements(block: tree.Block, loop: tree.Statement | None = None) -> Iterator[Placed]:
    """In order, at any depth, but for those of the functions that it defines."""
    for statement in block:
        if not isinstance(statement, tree.Function):
            yield Placed(statement, loop)
            inner: list[tree.Statement] = []
            for child in syntax.children(statement):
                if isinstance(child, tree.Branch):
                    inner += child.body
                elif isinstance(child, tree.Statement):
                    inner.append(child)
            is_loop = isinstance(statement, LOOPS)
            yield from statements(tuple(inner), loop or (statement if is_loop else None))


def name_of(node: tree.Node) -> str:
    return node.name if isinstance(node, tree.Name) else ""


def callee_of(statement: tree.Statement) -> str:
    """The function that a statement calls for its effect."""
    match statement:
        case tree.Command(function) | tree.Evaluate(tree.Index(function) | function):
            return name_of(function)
    return ""


def targets_of(target: tree.Expression) -> list[str]:
    if isinstance(target, tree.Matrix):
        return [name for row in target.rows for each in row for name in targets_of(each)]
    while isinstance(target, tree.Index | tree.CellIndex | tree.Field):
        target = target.value
    return [target.name] if isinstance(target, tree.Name) else []


def followed_by(statement: tree.Statement, code: str) -> str:
    """What to put after a statement so that this code follows it, and it prints as it did."""
    return f"{',' if getattr(statement, 'prints', False) else ';'} {code}"
