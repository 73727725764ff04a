"""What a function's own code says of its parameters and variables."""

from collections import Counter

from pyoctave_ml.syntax import tree, walk
from pyoctave_ml.translate.kinds import HANDLE, UNKNOWN, Kind, Of, Shape

_TAKE_A_HANDLE = ("feval", "func2str", "cellfun", "arrayfun", "fzero", "fminunc", "ode45")
_MEASURES = ("size", "numel", "length")


def as_used(kind: Kind, name: str, function: tree.Function) -> Kind:
    """A number that a loop subscripts is a vector that happened to have one element."""
    if kind == UNKNOWN and _is_called(name, function):
        return HANDLE
    if kind.is_scalar and kind.of <= Of.COMPLEX and _is_looped_over(name, function):
        return _as_vector(kind)
    return kind


def as_nested(kind: Kind, name: str, function: tree.Function) -> Kind:
    """A nested function may be handed out, and then gets more than its parent gave it."""
    if not kind.is_scalar or kind.of > Of.COMPLEX:
        return kind
    if _is_given_to(_MEASURES, name, function):
        return _as_vector(kind)
    ranges = (node for node in walk(function) if isinstance(node, tree.Range))
    is_a_count = any(_is(name, node) for each in ranges for node in walk(each))
    return kind.made_of(Of.DOUBLE) if kind.of is Of.WHOLE and not is_a_count else kind


def may_be_a_vector(name: str, function: tree.Function) -> bool:
    """Whether the code asks that."""
    for node in walk(function):
        match node:
            case tree.Binary(tree.Index(tree.Name("size"), (first, _)), "==", tree.Number(1)):
                if _is(name, first):
                    return True
    return _is_given_to(("isvector", "iscolumn", "isrow"), name, function)


def needs_two_axes(name: str, function: tree.Function) -> bool:
    """Whether the code subscripts it, or asks for its size."""
    indexed = (node for node in walk(function) if isinstance(node, tree.Index))
    is_measured = _is_given_to(("size", "rows", "columns"), name, function)
    return is_measured or any(_is(name, node.value) for node in indexed)


def mostly_subscripts(function: tree.Function) -> set[str]:
    """The function's own variables that pick elements more often than they do anything else."""
    nodes = list(walk(function))
    targets = [node.target for node in nodes if isinstance(node, tree.Assign)]
    arrays = {
        node.name for target in targets for node in walk(target) if isinstance(node, tree.Name)
    }
    arrays |= {getattr(each, "name", "") for each in function.inputs}
    picking, neutral = set[int](), set(map(id, targets))
    for node in nodes:
        match node:
            case tree.Index(tree.Name(head), (first, *_)) if head in (*_MEASURES, "isempty"):
                neutral.add(id(first))
            case tree.Index(head, arguments) | tree.CellIndex(head, arguments):
                neutral.add(id(head))
                if not isinstance(head, tree.Name) or head.name in arrays:
                    picking.update(id(_counted_from(each)) for each in arguments)
            case tree.Assign(tree.Name(name), _, value) if _is(name, _counted_from(value)):
                neutral.add(id(_counted_from(value)))
            case tree.For():
                picking.add(id(node.values))
    votes = [
        (n.name, id(n) in picking)
        for n in nodes
        if isinstance(n, tree.Name) and id(n) not in neutral
    ]
    ayes, noes = (Counter(name for name, vote in votes if vote is way) for way in (True, False))
    shared = {each.name for n in nodes if isinstance(n, tree.Declaration) for each in n.variables}
    return {name for name in ayes if ayes[name] > noes[name]} - shared


def _counted_from(node: tree.Expression) -> tree.Expression:
    """The `k` of `k + 1`, or of `k:n`."""
    match node:
        case tree.Binary(first, "+" | "-", tree.Number()) | tree.Range(first):
            return _counted_from(first)
    return node


def _as_vector(kind: Kind) -> Kind:
    return kind.shaped(Shape.COLUMN).made_of(Of.DOUBLE if kind.of is Of.WHOLE else kind.of)


def _is(name: str, node: tree.Node) -> bool:
    return isinstance(node, tree.Name) and node.name == name


def _is_given_to(functions: tuple[str, ...], name: str, function: tree.Function) -> bool:
    for node in walk(function):
        match node:
            case tree.Index(tree.Name(head), (first, *_)) if head in functions and _is(name, first):
                return True
    return False


def _is_called(name: str, function: tree.Function) -> bool:
    for node in walk(function):
        match node:
            case tree.Assign(tree.Matrix(((_, _, *_),)), _, tree.Index(head)) if _is(name, head):
                return True
    return _is_given_to(_TAKE_A_HANDLE, name, function)


def _is_looped_over(name: str, function: tree.Function) -> bool:
    loops = [node for node in walk(function) if isinstance(node, tree.For)]
    assigned = (node.target for node in walk(function) if isinstance(node, tree.Assign))
    for loop in () if any(_is(name, target) for target in assigned) else loops:
        for node in walk(loop):
            match node:
                case tree.Index(head, (tree.Name(counter),)):
                    if _is(name, head) and _is(counter, loop.target):
                        return True
    return False
