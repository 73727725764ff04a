"""Questions that tokens answer, so that they can be asked of a file with a syntax error."""

import functools
import re
from collections.abc import Collection, Iterator, Sequence

from pyoctave_ml.syntax.lexer import SEPARATORS, Kind, Token, code_tokens, tokenize
from pyoctave_ml.syntax.outline import function_ranges, read_header

# These take a function's name, as a string, for their first argument.
_CALLS_BY_NAME = re.compile(
    r"feval|str2func|(array|bsx|cell|sp|struct)fun|fmin\w+|fzero|fsolve|lsode|ode\d\w+|quad\w*"
)
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*")
_MAX_PACKAGES = 10  # Within one another.
_RULER = "=" * 9


@functools.lru_cache(512)
def names_called(text: str, *, own: bool = False) -> frozenset[str]:
    """Return the functions from elsewhere that the text may call, and its `own` if asked.

    They are the names read before they are assigned, handles, and the strings given to `feval`
    and the like. `a.b` may be a function in a package, so it counts beside `a`.

    >>> sorted(names_called("x = ones(3); y = x(1) + feval('f', @g);"))
    ['f', 'feval', 'g', 'ones']
    """
    code = list(code_tokens(text))
    called = frozenset(name for name, _ in _calls(code))
    return called if own else called - _defined(code)


def places_of_calls(text: str, names: Collection[str]) -> list[Token]:
    """Return the names and strings by which the text may call these functions from elsewhere."""
    code = list(code_tokens(text))
    wanted = set(names) - _defined(code)
    return [token for name, token in _calls(code) if name in wanted]


def strings_written(text: str) -> list[str]:
    """Return the values of the strings and of the commands' words, in order."""
    return [token.value for token in tokenize(text) if token.kind in (Kind.STRING, Kind.WORD)]


def packages_loaded(text: str) -> frozenset[str]:
    """Return the packages named by `pkg load a b` or `pkg("load", "a")`."""
    packages: set[str] = set()
    for statement in _statements(list(code_tokens(text))):
        if any(token.text == "pkg" and token.kind is Kind.NAME for token in statement):
            words = [each.value for each in statement if each.kind in (Kind.STRING, Kind.WORD)]
            if words[:1] == ["load"]:
                packages.update(word for word in words[1:] if not word.startswith("-"))
    return frozenset(packages)


def dropped_spellings(text: str) -> list[Token]:
    """Return each `.+`, `.-`, `**`, `.**` and `\\` continuation. Its `symbol` is today's."""
    return [token for token in tokenize(text) if token.is_dropped]


def has_empty_gap(text: str, marker: str) -> bool:
    """Tell whether no code stands between a comment with the marker and a ruler of `=` below it."""
    in_gap = False
    for token in tokenize(text):
        if token.kind is not Kind.COMMENT:
            in_gap = in_gap and token.symbol == "\n"
        elif marker in token.text:
            in_gap = True
        elif in_gap and token.text.lstrip("%# ").startswith(_RULER):
            return True
    return False


def _calls(code: Sequence[Token]) -> Iterator[tuple[str, Token]]:
    functions = [code[start:stop] for start, stop in function_ranges(code)]
    in_functions = {token.start for function in functions for token in function}
    script = [token for token in code if token.start not in in_functions]
    return (call for scope in (script, *functions) for call in _called_in(scope))


def _defined(code: Sequence[Token]) -> set[str]:
    return {read_header(each).name for each in _statements(code) if each[0].symbol == "function"}


def _statements(code: Sequence[Token]) -> Iterator[list[Token]]:
    """The runs of tokens between separators. A keyword starts a new one."""
    statement: list[Token] = []
    for token in code:
        is_separator = token.symbol in SEPARATORS and not token.depth
        if statement and (is_separator or token.kind is Kind.KEYWORD):
            yield statement
            statement = []
        if not is_separator:
            statement.append(token)
    if statement:
        yield statement


def _called_in(scope: Sequence[Token]) -> Iterator[tuple[str, Token]]:
    variables = {"end"}
    for statement in _statements(scope):
        if statement[0].symbol == "function":
            variables.update(read_header(statement).inputs)
        assigned, parameters = _assigned(statement), set[str]()
        in_parameters = False
        for k, token in enumerate(statement):
            before = statement[k - 1].symbol if k else ""
            if token.symbol in ("(", ")"):
                in_parameters = token.symbol == "(" and before == "@"
            elif (
                token.kind is Kind.STRING and before == "(" and _DOTTED_NAME.fullmatch(token.value)
            ):
                if _CALLS_BY_NAME.fullmatch(statement[k - 2].text):
                    yield token.value, token
            elif token.kind is not Kind.NAME or before == "." or token in assigned:
                continue
            elif in_parameters:
                parameters.add(token.text)
            elif before == "@" or not (token.text in variables or token.text in parameters):
                yield from ((name, token) for name in _with_fields(statement, k))
        variables.update(token.text for token in assigned)


def _with_fields(statement: Sequence[Token], k: int) -> Iterator[str]:
    """`a`, `a.b` and `a.b.c`."""
    yield (name := statement[k].text)
    for dot in range(k + 1, min(len(statement) - 1, k + 2 * _MAX_PACKAGES), 2):
        if statement[dot].symbol != "." or statement[dot + 1].kind is not Kind.NAME:
            return
        yield (name := f"{name}.{statement[dot + 1].text}")


def _assigned(statement: Sequence[Token]) -> set[Token]:
    """The names that a statement makes variables of."""
    if statement[0].symbol == "catch" and len(statement) == 2:
        return {statement[1]}
    declares = statement[0].symbol in ("global", "persistent")
    assigned: set[Token] = set()
    names: dict[int, list[Token]] = {}  # Those directly within the latest bracket of each depth.
    for k, token in enumerate(statement):
        before = statement[k - 1] if k else token
        if token.kind is Kind.NAME and before.symbol != ".":
            names.setdefault(token.depth, []).append(token)
            if declares and (before.kind is not Kind.OPERATOR or before.symbol in ")]}"):
                assigned.add(token)
        elif token.symbol == "[":
            names[token.depth + 1] = []
        elif token.symbol == "=" and before.symbol == "]":
            assigned.update(names.pop(token.depth + 1, []))
        elif token.symbol == "=":
            assigned.update(names.get(token.depth, [])[-1:])
    return assigned
