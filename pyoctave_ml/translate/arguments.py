"""`nargin` and its kin. An argument that may be left out has None for its default."""

from collections.abc import Sequence

from pyoctave_ml.syntax import tree, walk
from pyoctave_ml.translate.code import Code, Effect, Level, Result, listed, number
from pyoctave_ml.translate.kinds import COUNT, FLAG, Kind, Of, Shape
from pyoctave_ml.translate.names import Names
from pyoctave_ml.translate.operators import COMPARISONS
from pyoctave_ml.translate.variables import Variables


def _defaults(function: tree.Function) -> dict[str, tree.Expression]:
    found = {v.name: v.value for v in function.inputs if isinstance(v, tree.Variable) and v.value}
    blocks = (block for block in function.body if isinstance(block, tree.ArgumentsBlock))
    return found | {v.name: v.default for block in blocks for v in block.validations if v.default}


class Arguments:
    """Those of one function. A script has none."""

    varargin = Kind(Shape.ROW, Of.CELL)

    def __init__(self, function: tree.Function | None, names: Names) -> None:
        inputs = function.inputs if function else ()
        given = [getattr(each, "name", f"_unused{k}") for k, each in enumerate(inputs, 1)]
        self.has_rest = given[-1:] == ["varargin"]
        self.named, self._names = given[: len(given) - self.has_rest], names
        self.outputs = len(function.outputs) if function else 0
        self.defaults = _defaults(function) if function else {}
        self.required = self._required(function) if function else 0
        self.assigned: frozenset[str] = frozenset()  # So far, in this pass.
        self.is_counted = False  # Whether `nargin` itself is needed, and not only tests of it.

    def _required(self, function: tree.Function) -> int:
        counts, tested = [len(self.named)], set[tree.Node]()
        for node in walk(function):
            match node:
                case tree.Binary(tree.Name("nargin") as left, symbol, tree.Number(float(bound))):
                    tested.add(left)
                    is_about_all = symbol in ("==", "!=") and bound == len(self.named)
                    counts.append(int(bound) - (symbol in ("<", ">=") or is_about_all))
                case tree.Name("nargin") if node not in tested:
                    counts.append(min(len(self.named), 1) if not self.has_rest else len(self.named))
                case tree.Index(tree.Name("exist"), (tree.String(name), *_)) if name in self.named:
                    counts.append(self.named.index(name))
        defaults = (k for k, name in enumerate(self.named) if name in self.defaults)
        return max(min([*counts, *defaults]), 0)

    def parameters(self) -> str:
        names = [self._names[name] for name in self.named]
        optional = [f"{name}=None" for name in names[self.required :]]
        return listed([*names[: self.required], *optional, *["*varargin"][: self.has_rest]])

    def counting(self) -> list[str]:
        if not self.is_counted:
            return []
        optional = [f"({self._names[name]} is not None)" for name in self.named[self.required :]]
        terms = [str(self.required), *optional, *["len(varargin)"][: self.has_rest]]
        return [f"nargin = {' + '.join(terms)}"]

    def test(self, node: tree.Binary) -> Code | None:
        """`nargin < 3` as `c is None`, where that says the same."""
        match node:
            case tree.Binary(tree.Name("nargin"), symbol, tree.Number(float(bound))) if (
                symbol in COMPARISONS and not self.has_rest
            ):
                counts = range(self.required, len(self.named) + 1)
                holds = [COMPARISONS[symbol](count, bound) for count in counts]
                turns = [k for k in range(1, len(holds)) if holds[k] != holds[k - 1]]
                if len(turns) == 1:
                    name = self._names[self.named[self.required + turns[0] - 1]]
                    if name not in self.assigned:
                        return Code(f"{name} is {'not ' * holds[-1]}None", FLAG, Level.COMPARISON)
        return None

    def call(self, name: str, arguments: Sequence[Code], variables: Variables) -> Result | None:
        """The built-ins that ask about the call, or about the variables."""
        first = arguments[0].constant if arguments else None
        if name == "nargin" and not arguments:
            self.is_counted = True
            return Code("nargin", COUNT)
        if name == "nargout" and not arguments:  # Python is given all the outputs.
            return number(self.outputs)
        if name in ("narginchk", "nargoutchk"):
            return Effect()
        if name == "isargout":
            return Code("True", FLAG)
        is_of_a_variable = len(arguments) == 1 or (arguments[1:] and arguments[1].constant == "var")
        if name == "exist" and isinstance(first, str) and is_of_a_variable:
            if first in self.named:
                return Code(f"{self._names[first]} is not None", FLAG, Level.COMPARISON)
            if arguments[1:] or variables.has(first):
                return Code(f"{self._names[first]!r} in locals()", FLAG, Level.COMPARISON)
        return None
