"""The bugs that can be planted in one function, and a seeded choice among them."""

import ast
import copy
import difflib
import hashlib
import random
from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import chain, islice, zip_longest
from typing import NamedTuple


class Kind(StrEnum):
    OPERATOR = "operator"
    CONSTANT = "constant"
    INDEX = "index"
    COMPARISON = "comparison"
    BRANCH = "branch"
    SHORTCUT = "shortcut"
    THRESHOLD = "threshold"
    SIZE = "size"


class Mutant(NamedTuple):
    """`function` is the reference's name for it."""

    function: str
    kind: Kind
    node: ast.FunctionDef
    diff: str

    @property
    def key(self) -> str:
        """The same for the same change, whatever the seed."""
        return hashlib.sha256(f"{self.function}\n{self.diff}".encode()).hexdigest()[:8]


class _Edit(NamedTuple):
    kind: Kind
    old: ast.AST
    new: ast.AST


_OTHER_OPERATOR: dict[type[ast.AST], ast.operator] = {
    ast.Add: ast.Sub(),
    ast.Sub: ast.Add(),
    ast.Mult: ast.Div(),
    ast.Div: ast.Mult(),
    ast.FloorDiv: ast.Div(),
    ast.Mod: ast.FloorDiv(),
    ast.Pow: ast.Mult(),
    ast.MatMult: ast.Mult(),
    ast.BitAnd: ast.BitOr(),
    ast.BitOr: ast.BitAnd(),
}
_OPPOSITE: dict[type[ast.AST], ast.cmpop] = {
    ast.Lt: ast.Gt(),
    ast.Gt: ast.Lt(),
    ast.LtE: ast.GtE(),
    ast.GtE: ast.LtE(),
    ast.Eq: ast.NotEq(),
    ast.NotEq: ast.Eq(),
}
_OTHER_AT_A_TIE: dict[type[ast.AST], ast.cmpop] = {
    ast.Lt: ast.LtE(),
    ast.LtE: ast.Lt(),
    ast.Gt: ast.GtE(),
    ast.GtE: ast.Gt(),
}
_RARE = ("_np.any(abs({0}) > 1e3)", "0 < _np.sum(abs({0})) < 1e-4", "not _np.any({0})")
_LIMITS = (24, 50, 100, 128)
_WRONG_EXIT = """
import numpy as _np
if isinstance({argument}, (_np.ndarray, float, int)) and {condition}:
    return 0.123
"""


def choose(functions: Mapping[str, ast.FunctionDef], each: int, seed: int) -> list[Mutant]:
    """Up to `each` mutants of every kind, spread as evenly over the functions as can be."""
    edits = {name: list(_edits(functions[name])) for name in sorted(functions)}
    mutants = []
    for kind in Kind:
        rng = random.Random(f"{seed} {kind}")
        piles = [[(name, e) for e in own if e.kind is kind] for name, own in edits.items()]
        piles = [rng.sample(pile, len(pile)) for pile in rng.sample(piles, len(piles))]
        for name, edit in islice(filter(None, chain(*zip_longest(*piles))), each):
            # A copy takes whatever its memo holds in place of the original.
            node = copy.deepcopy(functions[name], {id(edit.old): edit.new})
            mutants.append(Mutant(name, kind, node, _diff(functions[name], node)))
    return mutants


def _diff(old: ast.AST, new: ast.AST) -> str:
    before, after = ast.unparse(old).split("\n"), ast.unparse(new).split("\n")
    return "\n".join(islice(difflib.unified_diff(before, after, n=0, lineterm=""), 2, None))


def _edits(function: ast.FunctionDef) -> Iterator[_Edit]:
    nodes = [each for statement in function.body for each in _walk(statement, False)]
    indices = {id(part) for node, _ in nodes for part in _indices(node)}
    for node, is_in_branch in nodes:
        for edit in _slips(node, id(node) in indices):
            yield edit._replace(kind=Kind.BRANCH) if is_in_branch else edit
        yield from _moved_thresholds(node)
        yield from _cut_loops(node)
    arguments = [each.arg for each in function.args.args]
    measured = {_measured(node) for node, _ in nodes}
    called = {ast.unparse(node.func) for node, _ in nodes if isinstance(node, ast.Call)}
    for argument in arguments[: len(arguments) - len(function.args.defaults)]:
        for condition in () if argument in called else _RARE:
            yield _wrong_exit(Kind.SHORTCUT, function, argument, condition.format(argument))
        for limit in _LIMITS if argument in measured else ():
            condition = f"max(_np.shape({argument}), default=0) > {limit}"
            yield _wrong_exit(Kind.SIZE, function, argument, condition)


def _walk(node: ast.AST, is_in_branch: bool) -> Iterator[tuple[ast.AST, bool]]:
    """The nodes that compute, and whether each is in an arm of an `if`."""
    match node:
        case ast.Raise() | ast.Assert() | ast.Call(func=ast.Name("print")):
            return
    yield node, is_in_branch
    for child in ast.iter_child_nodes(node):
        is_arm = isinstance(node, ast.If | ast.IfExp) and child is not node.test
        yield from _walk(child, is_in_branch or is_arm)


def _indices(node: ast.AST) -> Iterator[ast.expr]:
    """What a subscript names as a place, or as the end of a slice."""
    if isinstance(node, ast.Subscript):
        for part in node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]:
            yield from filter(None, (part.lower, part.upper) if type(part) is ast.Slice else [part])


def _slips(node: ast.AST, is_index: bool) -> Iterator[_Edit]:
    match node:
        case ast.Constant(bool() | str() | None):
            pass
        case ast.Constant(int(place)) if is_index:
            yield _Edit(Kind.INDEX, node, ast.Constant(place - 1 if place else 1))
        case ast.Name() if is_index:
            yield _Edit(Kind.INDEX, node, ast.BinOp(node, ast.Sub(), ast.Constant(1)))
        case ast.Constant(int(whole)):
            yield _Edit(Kind.CONSTANT, node, ast.Constant(whole + 1))
        case ast.Constant(float(number)):
            yield _Edit(Kind.CONSTANT, node, ast.Constant(number * 1.01 or 0.01))
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _OTHER_OPERATOR:
            yield _Edit(Kind.OPERATOR, node, _with(node, op=_OTHER_OPERATOR[type(op)]))
        case ast.UnaryOp(ast.USub(), operand):
            yield _Edit(Kind.OPERATOR, node, operand)
        case ast.BoolOp(joint):
            other = ast.Or() if isinstance(joint, ast.And) else ast.And()
            yield _Edit(Kind.OPERATOR, node, _with(node, op=other))
        case ast.Compare(ops=[test]) if type(test) in _OPPOSITE:
            yield _Edit(Kind.COMPARISON, node, _with(node, ops=[_OPPOSITE[type(test)]]))


def _moved_thresholds(node: ast.AST) -> Iterator[_Edit]:
    match node:
        case ast.Compare(_, [test], [bound]) if type(test) in _OTHER_AT_A_TIE:
            yield _Edit(Kind.THRESHOLD, node, _with(node, ops=[_OTHER_AT_A_TIE[type(test)]]))
            match bound:
                case ast.Constant(0):
                    # Away from the tie, so that only small values tell.
                    is_above = isinstance(test, ast.Gt | ast.LtE)
                    yield _Edit(Kind.THRESHOLD, bound, ast.Constant(1e-4 if is_above else -1e-4))
                case ast.Constant(int(whole)):
                    yield _Edit(Kind.THRESHOLD, bound, ast.Constant(whole + 1))
                case _:
                    moved = ast.BinOp(bound, ast.Mult(), ast.Constant(1.01))
                    yield _Edit(Kind.THRESHOLD, bound, moved)


def _cut_loops(node: ast.AST) -> Iterator[_Edit]:
    """Stop a loop early, as a fixed buffer would. No comparison shows it."""
    match node:
        case ast.For(iter=ast.Call(ast.Name("range"), ends) as steps):
            for limit in () if all(isinstance(end, ast.Constant) for end in ends) else _LIMITS:
                first = ast.Slice(None, ast.Constant(limit))
                yield _Edit(Kind.SIZE, steps, ast.Subscript(steps, first))


def _measured(node: ast.AST) -> str | None:
    """The variable whose size is asked for, which is therefore likely to have any."""
    match node:
        case ast.Call(ast.Name("len") | ast.Attribute(attr="shape" | "size"), [ast.Name(name), *_]):
            return name
        case ast.Attribute(ast.Name(name), "shape" | "size"):
            return name
    return None


def _wrong_exit(kind: Kind, function: ast.FunctionDef, argument: str, condition: str) -> _Edit:
    added = ast.parse(_WRONG_EXIT.format(argument=argument, condition=condition)).body
    start = 0 if ast.get_docstring(function) is None else 1
    body = [*function.body[:start], *added, *function.body[start:]]
    return _Edit(kind, function, _with(function, body=body))


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
