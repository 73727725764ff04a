"""Questions about a tree, or about any node of one."""

import math
from collections.abc import Collection, Iterator

from pyoctave_ml.syntax.tree import (
    Assign,
    Binary,
    Branch,
    CellIndex,
    Colon,
    Command,
    Declaration,
    End,
    Expression,
    For,
    Function,
    Handle,
    Index,
    Name,
    Node,
    Number,
    Parenthesized,
    Postfix,
    Range,
    String,
    Switch,
    Unary,
    Variable,
    walk,
)

_NEAR_ONE = frozenset({"exp", "cos", "erf", "tanh", "sigmoid"})
_ONLY_SHAPES = frozenset({"zeros", "size", "length", "numel"})
_COUNTS = frozenset({"size", "length", "numel", "rows", "columns"})
_COMPARES_STRINGS = frozenset({"strcmp", "strcmpi", "strncmp", "strncmpi"})


def names_used(code: Node) -> frozenset[str]:
    """Return the variables and functions that the code mentions."""
    return frozenset(node.name for node in walk(code) if isinstance(node, Name | Handle))


def called_on_counts(code: Node) -> frozenset[str]:
    """Return the functions that are only ever given lengths, loop counters and written numbers.

    >>> from pyoctave_ml.syntax import parse
    >>> sorted(called_on_counts(parse("n = numel (x); y = rem (n, 2) + mod (x, 2);")))
    ['rem']
    """
    nodes, counts, others = list(walk(code)), set[str](), set[str]()
    for node in nodes:
        match node:
            case For(Name(name), Range() | Parenthesized(Range())):
                counts.add(name)
            case Assign(target, "=", value) if _callee(value) in _COUNTS:
                counts |= names_used(target)
            case Assign(target) | For(target):
                others |= names_used(target.value if isinstance(target, Index) else target)
            case Function():
                others |= {each.name for each in node.inputs if isinstance(each, Variable)}
    counts -= others

    def is_count(node: Node) -> bool:
        if isinstance(node, Binary):
            return is_count(node.left) and is_count(node.right)
        return _callee(node) in _COUNTS or names_used(node) <= counts

    calls = [n for n in nodes if isinstance(n, Index) and all(map(is_count, n.arguments))]
    callees = {id(call.value) for call in calls}
    elsewhere = {n.name for n in nodes if isinstance(n, Name | Handle) and id(n) not in callees}
    return frozenset(filter(None, map(_callee, calls))) - elsewhere


def numbers_written(code: Node) -> list[float]:
    """Return the finite real numbers in the code, without their signs, sorted and each once."""
    values = (node.value for node in walk(code) if isinstance(node, Number))
    return sorted({each for each in values if isinstance(each, float) and math.isfinite(each)})


def has_persistent(code: Node) -> bool:
    """Tell whether the code keeps a variable from one call to the next."""
    return any(_declarations(code, "persistent"))


def globals_without_value(code: Node) -> frozenset[str]:
    """Return the global variables that are declared with no first value."""
    variables = (each for node in _declarations(code, "global") for each in node.variables)
    return frozenset(each.name for each in variables if each.value is None)


def strings_compared(code: Node) -> list[str]:
    """Return the strings in `case` labels and in calls of `strcmp` and its kin, each once."""
    compared: list[Expression] = []
    for node in walk(code):
        if isinstance(node, Switch):
            compared += (branch.test for branch in node.branches)
        elif isinstance(node, Index) and _callee(node) in _COMPARES_STRINGS:
            compared += node.arguments
    strings = (node for each in compared for node in walk(each) if isinstance(node, String))
    return list(dict.fromkeys(string.value for string in strings))


def strings_passed_to(code: Node, functions: Collection[str]) -> list[str]:
    """Return the strings within calls of these functions, and the words of such commands."""
    calls = [
        node
        for node in walk(code)
        if _callee(node) in functions
        or (isinstance(node, Command) and node.function.name in functions)
    ]
    return [node.value for call in calls for node in walk(call) if isinstance(node, String)]


def cancels_against_one(code: Node) -> bool:
    """Tell whether 1 meets a function that may be near 1, as in `1 - exp(x)` or `2*erf(x) - 1`."""
    for node in walk(code):
        if isinstance(node, Binary) and node.operator in ("+", "-"):
            term = _last_term(node.left)
            if _is_one(term) and _is_near_one(_leftmost(node.right)):
                return True
            if node.operator == "-" and _is_one(node.right) and any(map(_is_near_one, walk(term))):
                return True
    return False


def takes_log_of_one_minus(code: Node) -> bool:
    """Tell whether the code has a `log(1 - h)`, which loses digits as h nears 1."""
    for first, *_ in _arguments_of(code, "log", "log2", "log10"):
        node = _bare(first)
        while isinstance(node, Binary):
            if node.operator == "-" and _is_one(node.left):
                return True
            node = _bare(node.left)
    return False


def counted_from_end(code: Node) -> frozenset[str]:
    """Return each `k` of `x(end - k)` or `x(1:end - k)`."""
    indexes = (node for node in walk(code) if isinstance(node, Index | CellIndex))
    names = set()
    for subscript in (each for index in indexes for each in index.arguments):
        match _bare(subscript.last if isinstance(subscript, Range) else subscript):
            case Binary(End(), "-", Name(name)):
                names.add(name)
    return frozenset(names)


def tested_for_empty(code: Node) -> frozenset[str]:
    """Return each `x` of `isempty(x)`."""
    tested = (arguments[0] for arguments in _arguments_of(code, "isempty"))
    return frozenset(each.name for each in tested if isinstance(each, Name))


def wrapped_or_capped(code: Node) -> frozenset[str]:
    """Return each `k` of `mod(i + k, n)`, `rem(k, n)`, `circshift(x, k)` or `min(k, n)`."""
    limited = [arguments[0] for arguments in _arguments_of(code, "mod", "rem")]
    for arguments in _arguments_of(code, "circshift"):
        limited += arguments[1:2]
    for arguments in _arguments_of(code, "min"):
        if len(arguments) == 2:
            limited += (each for each in arguments if isinstance(each, Name))
    return frozenset(name for each in limited for name in names_used(each))


def computes_nothing(code: Node) -> bool:
    """Tell whether the code does no more than a template's setting of its outputs to zero."""
    return not any(map(_computes, walk(code)))


def _computes(node: Node) -> bool:
    match node:
        case Index(arguments=(Colon(),)) | Assign(operator="="):
            return False
        case Index():
            return _callee(node) not in _ONLY_SHAPES
    return isinstance(node, Assign | Binary | Unary | Postfix | Command | Branch)


def _declarations(code: Node, keyword: str) -> Iterator[Declaration]:
    return (
        node for node in walk(code) if isinstance(node, Declaration) and node.keyword == keyword
    )


def _callee(node: Node) -> str:
    return node.value.name if isinstance(node, Index) and isinstance(node.value, Name) else ""


def _arguments_of(code: Node, *functions: str) -> Iterator[tuple[Expression, ...]]:
    for node in walk(code):
        if isinstance(node, Index) and node.arguments and _callee(node) in functions:
            yield node.arguments


def _bare(node: Expression) -> Expression:
    while isinstance(node, Parenthesized):
        node = node.value
    return node


def _last_term(node: Expression) -> Expression:
    return node.right if isinstance(node, Binary) and node.operator in ("+", "-") else node


def _leftmost(node: Expression) -> Expression:
    while isinstance(node := _bare(node), Binary | Postfix):
        node = node.left if isinstance(node, Binary) else node.operand
    return node


def _is_one(node: Expression) -> bool:
    """Of either sign."""
    node = _bare(node)
    if isinstance(node, Unary) and node.operator == "-":
        node = node.operand
    return isinstance(node, Number) and node.value == 1


def _is_near_one(node: Node) -> bool:
    return _callee(node) in _NEAR_ONE or _callee(node).endswith(("cdf", "inc"))
