"""The code in a function file's comments that calls it: test blocks, and examples in its help."""

import re
from collections.abc import Iterator

from pyoctave_ml.syntax import tree
from pyoctave_ml.syntax.errors import ParseError
from pyoctave_ml.syntax.lexer import Kind, tokenize
from pyoctave_ml.syntax.outline import Header
from pyoctave_ml.syntax.parser import parse
from pyoctave_ml.syntax.questions import names_used

_TEST_LINE = re.compile(r"^[%#]!(.*)", re.MULTILINE)
# As for Octave's `test`, a block runs until the next line that is not indented.
_TEST_BLOCK = re.compile(r"^([a-z]+) *(?:<[^>\n]*>)?(.*(?:\n(?!\S).*)*)", re.MULTILINE)
_LEAD_IN = re.compile(r"^[%#\s]*(?:>>|(?:examples?|usage|e\.g\.)[^:=(]*:)?", re.IGNORECASE)
_LONGEST_STATEMENT = 40  # In lines.


def in_test_blocks(text: str, header: Header) -> list[str]:
    """Return the code of each block that is meant to run without an error, if any has a call.

    >>> in_test_blocks("%!assert (f(1), 2)\\n%!error f()", Header("f", ("x",), ("y",), 1))
    ['assert(f(1), 2)']
    """
    blocks = []
    for kind, code in _TEST_BLOCK.findall("\n".join(_TEST_LINE.findall(text))):
        if kind == "test":
            blocks.append(code)
        elif kind == "assert":
            blocks.append(f"assert{code}")
        elif kind == "shared":
            blocks.append(code.partition("\n")[2])
        elif kind == "function":
            blocks.append(f"function {code}\nend")
    last = header.name.rpartition(".")[2]
    has_call = any(token.text == last for code in blocks for token in tokenize(code))
    return blocks if has_call else []


def in_help(text: str, header: Header) -> list[str]:
    """Return the assignments and the calls in the help text, up to the last call.

    A line such as `y = f(x)` only shows the usage, unless an earlier one sets `x`.

    >>> in_help("% y = f(x)\\n% Try:\\n%  x = 3; y = f(x)", Header("f", ("x",), ("y",), 1))
    ['x = 3', 'y = f(x)']
    """
    unset = {*header.inputs, "i", "j", "e", "I", "J"}  # Octave gives those five a value.
    statements, needed = [], 0
    for source, value in _expressions(_help_lines(text)):
        is_assignment = isinstance(value, tree.Assign)
        used = names_used(value.value if isinstance(value, tree.Assign) else value)
        is_call = any(_is_call(node, header.name) for node in tree.walk(value))
        if used & unset or not (is_assignment or is_call):
            continue
        statements.append(source)
        needed = len(statements) if is_call else needed
        unset -= names_used(value)
    return statements[:needed]


def _is_call(node: tree.Node, name: str) -> bool:
    if not isinstance(node, tree.Index):
        return False
    *packages, last = name.split(".")
    if packages:
        return isinstance(node.value, tree.Field) and node.value.name == last
    return names_used(node.value) == {name}


def _help_lines(text: str) -> list[str]:
    """The comments above the function's first statement, without their marks and prompts."""
    lines: list[str] = []
    statements, is_within = 0, False
    for token in tokenize(text):
        if token.kind is Kind.COMMENT:
            lines += [_LEAD_IN.sub("", line) for line in token.text.splitlines()]
        elif token.symbol == "\n":
            is_within = False
        elif not is_within:
            statements, is_within = statements + 1, True
        if statements > 1:
            break
    return lines


def _expressions(lines: list[str]) -> Iterator[tuple[str, tree.Expression]]:
    """What parses as an expression, with its source. Prose does not, or else is a command."""
    start = 0
    while start < len(lines):
        source, stop = lines[start], start + 1
        while _is_unfinished(source) and stop < min(len(lines), start + _LONGEST_STATEMENT):
            source, stop = f"{source}\n{lines[stop]}", stop + 1
        try:
            body, start = parse(source).body, stop
        except ParseError:
            body, start = (), start + 1
        for statement in body:
            if isinstance(statement, tree.Evaluate):
                yield source[statement.start : statement.end], statement.value


def _is_unfinished(source: str) -> bool:
    is_open = sum(map(source.count, "([{")) > sum(map(source.count, ")]}"))
    return is_open or source.rstrip().endswith("...")
