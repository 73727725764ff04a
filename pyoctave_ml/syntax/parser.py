"""From text to a tree, or to an error that says where and why."""

from collections.abc import Iterable, Iterator

from pyoctave_ml.syntax import builder, tree
from pyoctave_ml.syntax.errors import ParseError, Refusal, described
from pyoctave_ml.syntax.lexer import LINE_BREAK, Kind, Token, tokenize
from pyoctave_ml.syntax.outline import FileKind, file_kind, function_ends

MAX_CHARACTERS = 1_000_000
MAX_NESTING = 100

# Each of these extends a chain, as in `a + b + c` or `a(1).b'`, and so nests no deeper.
_LINKS = (tree.Binary, tree.Postfix, tree.Index, tree.CellIndex, tree.Field)


def parse(text: str) -> tree.File:
    """Return the tree of a script or a function file, or raise `ParseError`.

    >>> parse("y = -a^2;").body[0].value.value
    <Unary at line 1, column 5>
    """
    if len(text) > MAX_CHARACTERS:
        problem = f"the text is longer than {MAX_CHARACTERS:,} characters"
        raise _error(Refusal.TOO_LARGE, problem, text, MAX_CHARACTERS)
    code, comments = _code_and_comments(text)
    if file_kind(text) is FileKind.CLASSDEF:
        start = next(token.start for token in code if token.symbol == "classdef")
        raise _error(Refusal.CLASSDEF, "classdef files are not supported", text, start)

    body = _statements(code if function_ends(code) else _with_function_ends(code), text)
    file = tree.File(body, tuple(comments), line=1, column=1, start=0, end=len(text))
    _check_nesting(file, text)
    return file


def _statements(code: Iterable[Token], text: str) -> tuple[tree.Statement, ...]:
    from pyoctave_ml.syntax import tables  # Slow to import, and tokens answer many questions.

    try:
        return tables.statements(code)
    except tables.Unexpected as error:
        refusal = _unexpected(error.token, text)
    except builder.Misplaced as error:
        refusal = _error(Refusal.SYNTAX, error.problem, text, error.node.start)
    # Raised out here, it does not hold Lark's exception, which cannot be pickled.
    raise refusal


def _code_and_comments(text: str) -> tuple[list[Token], list[tree.Comment]]:
    code, comments = [], []
    for token in tokenize(text):
        if token.depth > MAX_NESTING:
            raise _too_deep(text, token.start)
        if token.kind is Kind.COMMENT:
            comments.append(tree.Comment(token.text, **builder.span(token)))
        elif token.kind is not Kind.CONTINUATION:
            code.append(token)
    return code, comments


def _with_function_ends(code: list[Token]) -> Iterator[Token]:
    """Close each function with an empty `end`, after its last token other than a line end."""
    last = None  # Of the function that is open.
    for token in code:
        if token.symbol == "function" and last:
            yield from _end_after(last)
        if token.symbol == "function" or (last and token.symbol != "\n"):
            last = token
        yield token
    if last:
        yield from _end_after(last)


def _end_after(token: Token) -> Iterator[Token]:
    for symbol in ("endfunction", "\n"):
        yield token._replace(text="", symbol=symbol, start=token.end)


def _check_nesting(file: tree.File, text: str) -> None:
    pending: list[tuple[tree.Node, int]] = [(file, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_NESTING:
            raise _too_deep(text, node.start)
        for child in tree.children(node):
            is_link = isinstance(node, _LINKS) and child.start == node.start
            pending.append((child, depth if is_link else depth + 1))


def _unexpected(token: Token | None, text: str) -> ParseError:
    if token is None:
        problem = "the text ends too soon: is a bracket or an `end` missing?"
        return _error(Refusal.SYNTAX, problem, text, len(text))
    if token.symbol == "endfunction" and not token.text:
        problem = "the function ends too soon: is a bracket or an `end` missing?"
    elif token.kind is Kind.ERROR and ("'" in token.text or '"' in token.text):
        problem = "a string is not closed"
    elif token.kind is Kind.ERROR:
        problem = f"unexpected character {described(token.text)}"
    elif LINE_BREAK.fullmatch(token.text):
        problem = "unexpected end of line"
    else:
        problem = f"unexpected {token.text[:40]!r}" if token.text else "unexpected space"
    return _error(Refusal.SYNTAX, problem, text, token.start)


def _too_deep(text: str, at: int) -> ParseError:
    return _error(Refusal.TOO_DEEP, f"nested more than {MAX_NESTING} levels deep", text, at)


def _error(reason: Refusal, problem: str, text: str, at: int) -> ParseError:
    lines = LINE_BREAK.split(text[:at])
    return ParseError(reason, problem, len(lines), len(lines[-1]) + 1, text[at : at + 1])
