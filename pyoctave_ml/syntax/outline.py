"""What kind of file this is and which functions it holds. Tokens tell, so it need not parse."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from pyoctave_ml.syntax.lexer import CLOSERS, OPENERS, SEPARATORS, Kind, Token, code_tokens


class FileKind(Enum):
    SCRIPT = auto()
    FUNCTION = auto()
    CLASSDEF = auto()


class Header(NamedTuple):
    """A function's first line. An ignored input is `~`."""

    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    line: int


class FunctionText(NamedTuple):
    """A function's source, with the functions nested in it."""

    header: Header
    text: str

    def as_file(self) -> str:
        """Return it as a file of its own, on the lines where it stood."""
        return "\n" * (self.header.line - 1) + self.text + "\n"


def file_kind(text: str) -> FileKind:
    """Tell a function file, a script and a classdef apart, by the first statement."""
    first = next(_from_first_statement(text), None)
    kinds = {"function": FileKind.FUNCTION, "classdef": FileKind.CLASSDEF}
    return kinds.get(first.symbol, FileKind.SCRIPT) if first else FileKind.SCRIPT


def first_function(text: str) -> Header | None:
    """Return a function file's header, or None for a script or a classdef. The body is not read."""
    if file_kind(text) is not FileKind.FUNCTION:
        return None
    return read_header(_from_first_statement(text))


def split_functions(text: str) -> list[FunctionText]:
    """Return the functions of a file or a script, even if some have syntax errors."""
    code = list(code_tokens(text))
    offsets = [*(token.start for token in code), len(text)]
    return [
        FunctionText(read_header(code[start:stop]), text[offsets[start] : offsets[stop]].rstrip())
        for start, stop in function_ranges(code)
    ]


def function_ranges(code: Sequence[Token]) -> list[tuple[int, int]]:
    """Return where, among the tokens, each function starts and stops, other than nested ones."""
    starts = [k for k, token in enumerate(code) if token.symbol == "function"]
    ends = function_ends(code)
    if len(ends) < len(starts) or _left_open(code):
        # No `end` can be trusted to close a function, so each runs up to the next.
        return list(pairwise([*starts, len(code)]))
    functions, stop = [], 0
    for start in starts:
        if start >= stop:
            stop = ends[start] + 1
            functions.append((start, stop))
    return functions


def are_functions_whole(code: Sequence[Token]) -> bool:
    """Whether every block is closed, and either every function or none."""
    starts = sum(token.symbol == "function" for token in code)
    return (len(function_ends(code)), _left_open(code)) in ((starts, 0), (0, starts))


def function_ends(code: Sequence[Token]) -> dict[int, int]:
    """Map the place of each `function` to that of its `end`, if it has one."""
    opened, ends = [], {}
    for k, token in enumerate(code):
        if token.symbol in OPENERS:
            opened.append(k)
        elif (
            token.symbol in CLOSERS and opened and code[start := opened.pop()].symbol == "function"
        ):
            ends[start] = k
    return ends


def read_header(code: Iterable[Token]) -> Header:
    """Read as much of a header as there is, from the tokens that start at `function`."""
    tokens = iter(code)
    keyword = next(tokens)
    outputs: list[str] = []
    inputs: list[str] = []
    name = ""
    for token in takewhile(lambda each: each.kind is not Kind.KEYWORD, tokens):
        if token.symbol == "[" and not name:
            listed = takewhile(lambda each: each.depth, tokens)
            outputs = [each.text for each in listed if each.kind is Kind.NAME]
        elif token.symbol == "=":
            outputs, name = [name] if name else outputs, ""
        elif token.symbol == "." or (token.kind is Kind.NAME and name[-1:] in ("", ".")):
            name += token.text
        else:
            if token.symbol == "(":
                inputs = _parameters(takewhile(lambda each: each.depth, tokens))
            break
    return Header(name, tuple(inputs), tuple(outputs), keyword.line)


def _parameters(listed: Iterable[Token]) -> list[str]:
    """The first token after each comma. A default value may follow it."""
    names, is_first = [], True
    for token in listed:
        if is_first and (token.kind is Kind.NAME or token.symbol == "!"):
            names.append("~" if token.symbol else token.text)
        is_first = token.symbol == "," and token.depth == 1
    return names


def _left_open(code: Sequence[Token]) -> int:
    return sum((token.symbol in OPENERS) - (token.symbol in CLOSERS) for token in code)


def _from_first_statement(text: str) -> Iterator[Token]:
    return dropwhile(lambda token: token.symbol in SEPARATORS, code_tokens(text))
