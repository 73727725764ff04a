"""What a function does with each of its inputs, followed through variables and into helpers.

The order of statements is ignored: a variable holds whatever is assigned to it anywhere.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from pyoctave_ml.syntax import tree
from pyoctave_ml.syntax.tree import Node, walk


class Use(Enum):
    SUBSCRIPT = auto()  # a(x)
    SIZE = auto()  # zeros(x), 1:x
    DIMENSION = auto()  # sum(a, x)
    TESTED = auto()  # if x, x == 2, switch x
    MATCHED = auto()  # x == a
    SEARCHED = auto()  # x(k) < another input, lookup(x, a)
    SORTED = auto()  # sort(x)
    DIVISOR = auto()  # a / x
    WEIGHT = auto()  # a / sum(x), cumsum(x) > a
    COMPUTED = auto()  # x + a, x < a
    PASSED = auto()  # f(x), where nothing is known of f
    SCALAR = auto()  # a ^ x, a / x, if x < a
    CALLED = auto()  # x(a), where x may be an array or a function
    VECTOR = auto()  # x(end), numel(x), x'
    MATRIX = auto()  # x(:, j), det(x)
    REDUCED = auto()  # sum(x - a)
    MEASURED = auto()  # numel(x), size(x)


@dataclass
class Usage:
    """`literals` are what the input is tested against, and `multiplies` the inputs on its right in
    a product. `subscripts` has, for each of its own indexings, the highest subscript on each axis:
    0 for a colon, and None if it is computed."""

    uses: set[Use] = field(default_factory=set)
    literals: list[float | str] = field(default_factory=list)
    multiplies: set[str] = field(default_factory=set)
    subscripts: set[tuple[int | None, ...]] = field(default_factory=set)


class _Form(IntEnum):
    """How far a value is from the input that it came from."""

    ITSELF = auto()
    PART = auto()
    DERIVED = auto()
    TOTAL = auto()
    MASK = auto()


_Origins = frozenset[tuple[str, _Form]]
_NONE: _Origins = frozenset()


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SELECTS = _names("max min unique sort double full reshape repmat diag triu tril fliplr flipud")
_ELEMENTWISE = _names("abs exp log sqrt sin cos tan tanh mod rem")
_TOTALS = _names("sum cumsum")
_REDUCES = _TOTALS | _names("prod cumprod mean median any all")
_TAKES_VECTOR = _REDUCES | _names("numel length size norm dot cross std var diff sort unique find")
_TAKES_MATRIX = _names("det inv pinv trace eig svd qr lu chol rank triu tril expm columns issquare")
_TAKES_SIZES = _names("zeros ones eye cell true false nan NaN inf Inf rand randn")
_SEARCHES = _names("lookup interp1 histc spline pchip trapz discretize")
_COMPARES_TEXT = _names("strcmp strcmpi")
_ORDERS = ("<", "<=", ">", ">=")


def usage_of_inputs(
    functions: Sequence[tree.Function], handles: Collection[str] = ()
) -> dict[str, Usage]:
    """Describe the inputs of the first function, and their fields, by name. The rest are helpers.

    `handles` are the inputs that are known to be functions, and so have no subscripts.

    >>> from pyoctave_ml.syntax import parse
    >>> usage = usage_of_inputs(parse("function y = f(x, k)\\n j = k + 1; y = x(j);\\nend").body)
    >>> Use.SUBSCRIPT in usage["k"].uses, Use.SUBSCRIPT in usage["x"].uses
    (True, False)
    """
    return dict(_Flow(functions, handles).usage) if functions else {}


class _Flow:
    def __init__(self, functions: Sequence[tree.Function], handles: Collection[str]) -> None:
        self.handles = set(handles)
        self.usage: dict[str, Usage] = defaultdict(Usage)
        self.helpers = {function.name: function for function in reversed(functions)}
        self.scopes = {function: dict.fromkeys(_inputs(function), _NONE) for function in functions}
        self.scope = self.scopes[functions[0]]
        self.scope |= {name: frozenset([(name, _Form.ITSELF)]) for name in self.scope}
        self.origins: dict[Node, _Origins] = defaultdict(frozenset)
        nodes = {function: list(walk(function)) for function in functions}
        for function, scope in self.scopes.items():
            for node in nodes[function]:
                if isinstance(node, tree.Assign | tree.For):
                    scope |= {name: _NONE for name in _targets(node.target) if name not in scope}
        self.has_grown = True
        while self.has_grown:
            self.has_grown = False
            for function in functions:
                self.scope = self.scopes[function]
                for statement in function.body:
                    for node in reversed(list(walk(statement))):
                        self.origins[node] = self.follow(node)
        for function in functions:
            self.scope = self.scopes[function]
            for node in nodes[function]:
                self.observe(node)

    def callee(self, node: tree.Index) -> str:
        name = node.value.name if isinstance(node.value, tree.Name) else ""
        return "" if name in self.scope else name

    def joined(self, form: _Form, *nodes: Node) -> _Origins:
        return frozenset((n, max(own, form)) for node in nodes for n, own in self.origins[node])

    def assign(self, scope: dict[str, _Origins], names: Iterable[str], new: _Origins) -> None:
        for name in names:
            self.has_grown |= not new <= scope[name]
            scope[name] |= new

    def follow(self, node: Node) -> _Origins:
        """Where a node's value comes from. Those of its children are known."""
        match node:
            case tree.Name(name):
                return self.scope.get(name, _NONE)
            case tree.Field(value, str(name)) if self.origins[value]:
                return frozenset([(name, _Form.ITSELF)])
            case tree.Parenthesized(value) | tree.Postfix(value):
                return self.origins[value]
            case tree.Unary("-" | "+", value) | tree.Binary(value, "^" | ".^", _):
                return self.joined(_Form.DERIVED, value)
            case tree.Binary(left, "+" | "-" | "*" | ".*" | "/" | "./", right):
                return self.joined(_Form.DERIVED, left, right)
            case tree.Binary(left):
                return self.joined(_Form.MASK, left)
            case tree.Matrix():
                return self.joined(_Form.PART, *tree.children(node))
            case tree.Index(value, arguments) if callee := self.callee(node):
                if helper := self.helpers.get(callee):
                    for name, argument in zip(_inputs(helper), arguments, strict=False):
                        self.assign(self.scopes[helper], [name], self.origins[argument])
                elif callee in _SELECTS | _ELEMENTWISE | _TOTALS:
                    form = _Form.PART if callee in _SELECTS else _Form.DERIVED
                    return self.joined(_Form.TOTAL if callee in _TOTALS else form, *arguments[:1])
            case tree.Index(value) | tree.CellIndex(value):
                return self.joined(_Form.PART, value)
            case tree.Assign(tree.Name(name), "=", value):
                self.assign(self.scope, [name], self.origins[value])
            case tree.Assign(target, _, value) | tree.For(target, value):
                self.assign(self.scope, _targets(target)[:1], self.joined(_Form.PART, value))
        return _NONE

    def inputs_in(self, nodes: Iterable[Node | None], farthest: _Form) -> list[str]:
        origins = (origin for node in nodes if node for origin in self.origins[node])
        return sorted({name for name, form in origins if form <= farthest})

    def note(self, use: Use, *nodes: Node | None, farthest: _Form = _Form.DERIVED) -> None:
        for name in self.inputs_in(nodes, farthest):
            self.usage[name].uses.add(use)

    def note_shape(self, use: Use, *nodes: Node) -> None:
        self.note(use, *nodes, farthest=_Form.ITSELF)
        if use is not Use.SCALAR:
            self.note(Use.REDUCED, *nodes, farthest=_Form.MASK)

    def note_totals(self, *nodes: Node) -> None:
        for name, form in self.joined(_Form.ITSELF, *nodes):
            if form is _Form.TOTAL:
                self.usage[name].uses.add(Use.WEIGHT)

    def note_test(self, subject: Node, *literals: float | str) -> None:
        for name in self.inputs_in([subject], _Form.ITSELF):
            self.usage[name].uses.add(Use.TESTED)
            self.usage[name].literals += literals

    def observe(self, node: Node) -> None:
        match node:
            case tree.Binary(left, operator, right):
                self.observe_operator(left, operator, right)
            case tree.Index(_, arguments) if callee := self.callee(node):
                if arguments and callee not in self.helpers:
                    self.observe_call(callee, *arguments)
            case tree.Index(value, arguments) | tree.CellIndex(value, arguments):
                is_call = self.handles.intersection(self.inputs_in([value], _Form.ITSELF))
                self.note(Use.COMPUTED if is_call else Use.SUBSCRIPT, *arguments)
                use = Use.MATRIX if len(arguments) > 1 else Use.VECTOR
                parts = (part for argument in arguments for part in walk(argument))
                is_array = any(isinstance(p, tree.Colon | tree.End | tree.Range) for p in parts)
                is_array |= all(map(_highest, arguments))
                self.note(use if is_array else Use.CALLED, value, farthest=_Form.ITSELF)
                for name in self.inputs_in([value], _Form.ITSELF):
                    self.usage[name].subscripts.add(tuple(map(_highest, arguments)))
            case tree.Range(first, step, last):
                self.note(Use.SIZE, step, last)
                self.note(Use.COMPUTED, first)
            case tree.Postfix(value, "'" | ".'"):
                self.note_shape(Use.VECTOR, value)
            case tree.Unary("!", value):
                self.note_test(value, 0, 1)
            case tree.If(branches):
                for test in (branch.test for branch in branches):
                    self.note_test(test, 0, 1)
                    if isinstance(test, tree.Binary):
                        self.note_shape(Use.SCALAR, test.left, test.right)
            case tree.Switch(subject, branches):
                self.note_test(subject, *(x for b in branches for x in _literals(walk(b.test))))
            case tree.Assign(tree.Matrix(), _, tree.Index(tree.Name("size"), (value,))):
                self.note_shape(Use.MATRIX, value)
            case tree.Assign(_, operator, value) if operator != "=":
                self.note(Use.COMPUTED, value)

    def observe_operator(self, left: Node, operator: str, right: Node) -> None:
        if operator in ("==", "!="):
            for one, other in ((left, right), (right, left)):
                if literals := _literals([other]):
                    self.note_test(one, *literals)
                else:
                    self.note(Use.MATCHED, one, farthest=_Form.PART)
            return
        if operator in ("&&", "||"):
            self.note_test(left, 0, 1)
            self.note_test(right, 0, 1)
            return
        self.note(Use.COMPUTED, left, right)
        if operator in _ORDERS:
            sides = [set(self.inputs_in([side], _Form.PART)) for side in (left, right)]
            if all(sides) and sides[0] != sides[1]:
                self.note(Use.SEARCHED, left, right, farthest=_Form.PART)
            elif self.origins[left] & self.origins[right]:  # A share of its own total.
                self.note_totals(left, right)
        elif operator in ("/", "./", "\\"):
            divisor = left if operator == "\\" else right
            self.note(Use.DIVISOR, divisor)
            self.note_totals(divisor)
        elif operator == "*" and isinstance(left, tree.Name):
            for name in self.inputs_in([left], _Form.ITSELF):
                self.usage[name].multiplies.update(self.inputs_in([right], _Form.ITSELF))
        elif operator == "*" and self.is_turned(left):
            self.note(Use.REDUCED, right)
        if operator in ("/", "^", ".^"):
            self.note_shape(Use.SCALAR, right)
        if operator in (".*", "./", ".^", "\\"):
            self.note_shape(Use.MATRIX if operator == "\\" else Use.VECTOR, left)
        if operator in (".*", "./", "\\"):
            self.note(Use.REDUCED, right)

    def is_turned(self, node: Node) -> bool:
        """Whether it is a transpose or an inverse, and so no scalar."""
        is_inverse = isinstance(node, tree.Index) and self.callee(node) in ("inv", "pinv")
        return is_inverse or isinstance(node, tree.Postfix)

    def observe_call(self, callee: str, first: Node, *rest: Node) -> None:
        if callee in _COMPARES_TEXT and rest:
            self.note_test(first, *_literals(rest))
            self.note_test(rest[0], *_literals([first]))
            return
        if callee in _TAKES_SIZES:
            self.note(Use.SIZE, first, *rest)
        elif callee in ("reshape", "repmat"):
            self.note(Use.SIZE, *rest)
        elif callee in ("accumarray", "sparse", "sub2ind") and rest:
            places = {"accumarray": [first], "sparse": [first, rest[0]]}.get(callee, rest)
            self.note(Use.SUBSCRIPT, *places)
        elif callee in _SEARCHES:
            self.note(Use.SEARCHED, first, *rest)
        elif callee in ("sort", "unique"):
            self.note(Use.SORTED, first, farthest=_Form.PART)
        elif callee == "inv":
            self.note(Use.DIVISOR, first)
        elif callee in ("numel", "length", "size"):
            self.note(Use.MEASURED, first, farthest=_Form.ITSELF)
        dimensions = _dimension(callee, [first, *rest])
        self.note(Use.DIMENSION, *dimensions, farthest=_Form.ITSELF)
        known = callee in _SELECTS | _ELEMENTWISE | _TOTALS | {"circshift"}
        others = [each for each in (first, *rest) if each not in dimensions]
        self.note(Use.COMPUTED if known else Use.PASSED, *others)
        if callee in _TAKES_MATRIX or (dimensions and _literals(dimensions) != [1]):
            self.note_shape(Use.MATRIX, first)
        elif callee in _TAKES_VECTOR | _SEARCHES or (callee in ("max", "min") and not rest):
            self.note_shape(Use.VECTOR, first, *(rest if callee in ("dot", "cross") else ()))


def _dimension(callee: str, arguments: Sequence[Node]) -> Sequence[Node]:
    """The argument that says along which dimension a function works, if it has one."""
    if callee in _REDUCES | {"size", "sort"}:
        return [each for each in arguments[1:2] if not isinstance(each, tree.String)]
    if callee in ("max", "min", "std", "var", "diff", "circshift"):
        return arguments[2:3]
    return arguments[:1] if callee == "cat" else ()


def _inputs(function: tree.Function) -> list[str]:
    return [each.name if isinstance(each, tree.Variable) else "~" for each in function.inputs]


def _targets(target: Node) -> list[str]:
    if isinstance(target, tree.Matrix):
        return [name for each in tree.children(target) for name in _targets(each)]
    while isinstance(target, tree.Index | tree.CellIndex | tree.Field):
        target = target.value
    return [target.name if isinstance(target, tree.Name) else "~"]


def _literals(nodes: Iterable[Node]) -> list[float | str]:
    values = (node.value for node in nodes if isinstance(node, tree.Number | tree.String))
    return [value for value in values if isinstance(value, float | str)]


def _highest(subscript: Node) -> int | None:
    last = subscript.last if isinstance(subscript, tree.Range) else subscript
    if isinstance(last, tree.Number) and last.text.isdecimal():
        return int(last.text)
    return 0 if isinstance(subscript, tree.Colon) else None
