"""Making nodes from the rules of grammar.lark, as the parser completes each one.

A function takes the parts of the rule of its name, tokens included.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict, TypeVar

from pyoctave_ml.syntax import tree
from pyoctave_ml.syntax.lexer import Token
from pyoctave_ml.syntax.literals import number_value
from pyoctave_ml.syntax.tree import Expression, Node

_Part = TypeVar("_Part")


class Misplaced(Exception):
    """The grammar allows this node here, but Octave does not."""

    def __init__(self, node: Node, problem: str) -> None:
        self.node, self.problem = node, problem


class _Span(TypedDict):
    line: int
    column: int
    start: int
    end: int


class _Block(NamedTuple):
    statements: tree.Block
    starts_at_once: bool  # With no separator before its first statement.


class _Subscripts(NamedTuple):
    arguments: tuple[Expression, ...]
    closer: Token


def span(first: Node | Token, last: Node | Token | None = None) -> _Span:
    end = (last or first).end
    return {"line": first.line, "column": first.column, "start": first.start, "end": end}


def _all(kind: type[_Part], parts: Iterable[object]) -> tuple[_Part, ...]:
    return tuple(part for part in parts if isinstance(part, kind))


def _ends(parts: tuple[object, ...]) -> _Span:
    first, last = parts[0], parts[-1]
    assert isinstance(first, Node | Token) and isinstance(last, Node | Token)
    return span(first, last)


def _blocks(parts: tuple[object, ...]) -> list[tree.Block]:
    """A statement's own blocks, and an empty one for the clause that may be left out."""
    return [*(block.statements for block in _all(_Block, parts)), ()]


def _rows(parts: tuple[object, ...]) -> tree.Rows:
    return tuple(tuple(row) for row in parts if isinstance(row, list) and row)


def _check_target(target: Expression, *, may_be_several: bool) -> None:
    targets: Iterable[Expression] = [target]
    if may_be_several and isinstance(target, tree.Matrix) and len(target.rows) == 1:
        targets = (each for each in target.rows[0] if not isinstance(each, tree.Ignored))
    for each in targets:
        while isinstance(each, tree.Index | tree.CellIndex | tree.Field | tree.Parenthesized):
            each = each.value
        if not isinstance(each, tree.Name):
            raise Misplaced(each, "this cannot be assigned to")


def block(*parts: Node | Token) -> _Block:
    statements: list[tree.Statement] = []
    for part, following in zip(parts, (*parts[1:], None), strict=False):
        prints = not (isinstance(following, Token) and following.symbol == ";")
        if isinstance(part, Expression):
            statements.append(tree.Evaluate(part, prints, **span(part)))
        elif isinstance(part, tree.Command):
            statements.append(tree.Command(part.function, part.words, prints, **span(part)))
        elif isinstance(part, tree.Statement):
            statements.append(part)
    return _Block(tuple(statements), bool(parts) and isinstance(parts[0], Node))


def command(function: tree.Name, *words: Token) -> Node:
    strings = tuple(tree.String(word.value, "", **span(word)) for word in words)
    return tree.Command(function, strings, True, **span(function, words[-1]))


def jump(keyword: Token) -> Node:
    return tree.Jump(keyword.symbol, **span(keyword))


def declaration(keyword: Token, *variables: tree.Variable) -> Node:
    return tree.Declaration(keyword.symbol, variables, **span(keyword, variables[-1]))


def variable(name: Token, _: object = None, value: Expression | None = None) -> Node:
    return tree.Variable(name.text, value, **span(name, value))


def function(
    keyword: Token,
    outputs: tuple[tree.Name, ...] | None,
    name: tree.Name,
    inputs: tuple[tree.Variable | tree.Ignored, ...] | None,
    body: _Block,
    end: Token,
) -> Node:
    place = span(keyword, end)
    return tree.Function(outputs or (), name.name, inputs or (), body.statements, **place)


def outputs(written: Expression, _: Token) -> tuple[tree.Name, ...]:
    rows = written.rows if isinstance(written, tree.Matrix) else ((written,),)
    names = [each for row in rows for each in row]
    if len(rows) > 1 or not all(isinstance(each, tree.Name) for each in names):
        raise Misplaced(written, "a function's outputs must be a row of names")
    return _all(tree.Name, names)


def parameters(*parts: object) -> tuple[Node, ...]:
    return _all(Node, parts)


def dotted_name(*parts: Token) -> Node:
    return tree.Name("".join(part.text for part in parts), **_ends(parts))


def arguments_block(*parts: object) -> Node:
    attributes = parts[1].arguments if isinstance(parts[1], _Subscripts) else ()
    return tree.ArgumentsBlock(attributes, _all(tree.Validation, parts), **_ends(parts))


def validation(
    name: tree.Name,
    size: _Subscripts | None,
    class_name: tree.Name | None,
    validators: _Subscripts | None,
    _: Token | None,
    default: Expression | None,
) -> Node:
    last = default or (validators and validators.closer) or class_name or (size and size.closer)
    return tree.Validation(
        name.name,
        size.arguments if size else (),
        class_name.name if class_name else None,
        validators.arguments if validators else (),
        default,
        **span(name, last),
    )


def if_statement(*parts: object) -> Node:
    return tree.If(_all(tree.Branch, parts), _blocks(parts)[0], **_ends(parts))


def switch(*parts: object) -> Node:
    (subject,) = _all(Expression, parts)
    return tree.Switch(subject, _all(tree.Branch, parts), _blocks(parts)[0], **_ends(parts))


def branch(test: Expression, body: _Block) -> Node:
    return tree.Branch(test, body.statements, **_ends((test, *body.statements[-1:])))


def for_loop(*parts: object) -> Node:
    target, values, *workers = _all(Expression, parts)
    _check_target(target, may_be_several=True)
    limit = workers[0] if workers else None
    return tree.For(target, values, limit, _blocks(parts)[0], **_ends(parts))


def while_loop(keyword: Token, test: Expression, body: _Block, end: Token) -> Node:
    return tree.While(test, body.statements, **span(keyword, end))


def do_until(keyword: Token, body: _Block, _: Token, test: Expression) -> Node:
    return tree.DoUntil(body.statements, test, **span(keyword, test))


def try_statement(*parts: object) -> Node:
    body, handler, *_ = _blocks(parts)
    match parts[-2], handler:
        case _Block(starts_at_once=True), (tree.Evaluate(tree.Name() as error), *rest):
            return tree.Try(body, error, tuple(rest), **_ends(parts))
    return tree.Try(body, None, handler, **_ends(parts))


def unwind_protect(*parts: object) -> Node:
    body, cleanup, *_ = _blocks(parts)
    return tree.UnwindProtect(body, cleanup, **_ends(parts))


def assign(target: Expression, operator: Token, value: Expression) -> Node:
    _check_target(target, may_be_several=operator.symbol == "=")
    return tree.Assign(target, operator.symbol, value, **span(target, value))


def anonymous(
    at: Token, inputs: tuple[tree.Variable | tree.Ignored, ...], body: Expression
) -> Node:
    return tree.Lambda(inputs, body, **span(at, body))


def binary(left: Expression, operator: Token, right: Expression) -> Node:
    return tree.Binary(left, operator.symbol, right, **span(left, right))


def colon_range(*parts: object) -> Node:
    first, *step, last = _all(Expression, parts)
    return tree.Range(first, step[0] if step else None, last, **span(first, last))


def unary(operator: Token, operand: Expression) -> Node:
    return tree.Unary(operator.symbol, operand, **span(operator, operand))


def postfix(operand: Expression, operator: Token) -> Node:
    return tree.Postfix(operand, operator.symbol, **span(operand, operator))


def access(value: Expression, *trailer: object) -> Node:
    match trailer:
        case (_Subscripts(arguments, closer),):
            kind = tree.Index if closer.symbol == ")" else tree.CellIndex
            return kind(value, arguments, **span(value, closer))
        case (_, tree.Parenthesized() as name):
            return tree.Field(value, name.value, **span(value, name))
    _, field = _all(Token, trailer)
    return tree.Field(value, field.text, **span(value, field))


def subscripts(*parts: object) -> _Subscripts:
    return _Subscripts(_all(Expression, parts), _all(Token, parts)[-1])


def name(token: Token) -> Node:
    if token.text == "end":
        return tree.End(**span(token))
    return tree.Name(token.text, **span(token))


def number(token: Token) -> Node:
    return tree.Number(number_value(token.text), token.text, **span(token))


def string(token: Token) -> Node:
    return tree.String(token.value, token.text[0], **span(token))


def handle(at: Token, name: tree.Name) -> Node:
    return tree.Handle(name.name, **span(at, name))


def parenthesized(opener: Token, value: Expression, closer: Token) -> Node:
    return tree.Parenthesized(value, **span(opener, closer))


def matrix(*parts: object) -> Node:
    return tree.Matrix(_rows(parts), **_ends(parts))


def cell(*parts: object) -> Node:
    return tree.Cell(_rows(parts), **_ends(parts))


def row(*parts: object) -> list[Expression]:
    return list(_all(Expression, parts))


def colon(token: Token) -> Node:
    return tree.Colon(**span(token))


def ignored(token: Token) -> Node:
    return tree.Ignored(**span(token))
