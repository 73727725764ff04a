"""What a .m file's code says about its inputs and outputs."""

import functools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.runtime.octave.layout import files_reached
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.syntax.uses import Usage, Use, usage_of_inputs

_DECOMPOSITIONS = {"svd", "eig", "qr", "null", "orth"}
_ACTIONS = {"system", "unix", "dos", "popen", "delete", "unlink", "rmdir", "movefile", "rename"}
_OF_WHOLE_NUMBERS = re.compile(
    r"mod|rem|gcd|lcm|idivide|bit\w+|factor(ial)?|(is)?primes?|nchoosek|dec2\w+|char|u?int\d+"
    r"|hist\w*|unique|mode|ismember|(num|int|mat)2str"
)
DRAWS = re.compile(
    r"(sp)?rand(n|i|e|g|p|perm|sym|sample|om)?|\w+rnd|datasample|kmeans|a?wgn|imnoise"
)
_SOLVER = re.compile(r"fmin\w+|fsolve|sqp|ode\d\w+|lsode")


@functools.lru_cache(128)
def _tree(text: str) -> syntax.tree.File:
    """Octave has the last word on a file that does not parse, so here it only gives no facts."""
    try:
        return syntax.parse(text)
    except syntax.ParseError:
        return syntax.parse("")


def _stops_by_itself(node: syntax.tree.Node) -> bool:
    tree = syntax.tree
    if isinstance(node, tree.Function):
        return any(isinstance(n, tree.Name) and n.name == node.name for n in syntax.walk(node))
    if isinstance(node, tree.For):
        return any(isinstance(n, tree.Jump) and n.keyword != "continue" for n in syntax.walk(node))
    return isinstance(node, tree.While | tree.DoUntil)


@dataclass(frozen=True)
class CodeFacts:
    """`folders` are where the function's helpers may be, besides its own. `handles` names the
    arguments that are known to be functions."""

    signature: Signature
    folders: Sequence[Path] = ()
    handles: Collection[str] = ()

    @cached_property
    def _files(self) -> list[Path]:
        file = self.signature.file
        return [file] if file and file.suffix == ".m" else []

    @cached_property
    def _text(self) -> str:
        return "".join(map(syntax.read_source, self._files))

    @cached_property
    def _code(self) -> syntax.tree.File:
        return _tree(self._text)

    @cached_property
    def _all_calls(self) -> set[str]:
        texts = map(syntax.read_source, files_reached(self._files, self.folders))
        return {name for text in texts for name in syntax.names_called(text)}

    @cached_property
    def _usage(self) -> dict[str, Usage]:
        trees = (_tree(syntax.read_source(f)) for f in files_reached(self._files, self.folders))
        functions = [n for tree in trees for n in tree.body if isinstance(n, syntax.tree.Function)]
        return usage_of_inputs(functions, self.handles)

    def usage(self, name: str) -> Usage:
        """What the code and its helpers do with an argument, or with a field of one."""
        return self._usage.get(name, Usage())

    @cached_property
    def numbers(self) -> list[float]:
        """The numbers written in the code, where its thresholds may lie."""
        return syntax.numbers_written(self._code)

    @property
    def modes(self) -> list[str]:
        """The strings that the code compares with."""
        return syntax.strings_compared(self._code)

    @property
    def strings(self) -> list[str]:
        """All that it or a helper writes out."""
        texts = map(syntax.read_source, files_reached(self._files, self.folders))
        return list(dict.fromkeys(s for text in texts for s in syntax.strings_written(text)))

    @property
    def decomposes(self) -> bool:
        return bool(self._all_calls & _DECOMPOSITIONS)

    @property
    def asks_for_a_rank(self) -> bool:
        return "rank" in self._all_calls

    @property
    def writes_infinity(self) -> bool:
        return bool(self._all_calls & {"Inf", "inf"})

    @property
    def may_draw(self) -> bool:
        return any(map(DRAWS.fullmatch, self._all_calls))

    @property
    def takes_determinant(self) -> bool:
        return "det" in self._all_calls

    @cached_property
    def works_on_whole_numbers(self) -> bool:
        """`rem (n, 2)` says nothing of the arguments, if n is a length."""
        texts = map(syntax.read_source, files_reached(self._files, self.folders))
        calls = (syntax.names_called(t) - syntax.called_on_counts(_tree(t)) for t in texts)
        return any(_OF_WHOLE_NUMBERS.fullmatch(name) for own in calls for name in own)

    @property
    def acts_outside(self) -> bool:
        """Whether it may run a command or remove a file, which made-up inputs must not set off."""
        return bool(self._all_calls & _ACTIONS)

    @property
    def calls_a_solver(self) -> bool:
        return any(map(_SOLVER.fullmatch, syntax.names_called(self._text)))

    @property
    def reaches_a_solver(self) -> bool:
        return any(map(_SOLVER.fullmatch, self._all_calls))

    @cached_property
    def _all_nodes(self) -> list[syntax.tree.Node]:
        texts = map(syntax.read_source, files_reached(self._files, self.folders))
        return [node for text in texts for node in syntax.walk(_tree(text))]

    @cached_property
    def stops_by_itself(self) -> bool:
        """Whether it, or a helper, has a loop or a recursion that ends on a condition."""
        return any(map(_stops_by_itself, self._all_nodes))

    @property
    def loops(self) -> bool:
        return self.stops_by_itself or any(isinstance(n, syntax.tree.For) for n in self._all_nodes)

    @property
    def measures_a_gap(self) -> bool:
        return bool(self._all_calls & {"abs", "norm"})

    @property
    def has_defaults(self) -> bool:
        return bool(syntax.names_called(self._text) & {"nargin", "exist"})

    @property
    def remembers(self) -> bool:
        return syntax.has_persistent(self._code)

    @property
    def reads_globals(self) -> bool:
        return bool(syntax.globals_without_value(self._code))

    @property
    def cancels_against_one(self) -> bool:
        """As in `1 - normcdf (z)`: however small the result, its terms are of size 1."""
        return syntax.cancels_against_one(self._code)

    @property
    def loses_digits(self) -> bool:
        """`log (1 - h)` does, as h nears 1."""
        return syntax.takes_log_of_one_minus(self._code)

    def modes_beside(self, used: Collection[str]) -> list[str]:
        """The modes, if the strings that were used are among them."""
        return self.modes if set(used) <= set(self.modes) else []

    def has_use(self, name: str, *uses: Use) -> bool:
        return not self.usage(name).uses.isdisjoint(uses)

    def needs_order(self, name: str) -> bool:
        return self.has_use(name, Use.SEARCHED) and not self.has_use(name, Use.SORTED)

    def choices(self, name: str) -> list[float] | None:
        """The numbers that the code tests an argument against, if it only picks a behaviour."""
        usage = self.usage(name)
        if not usage.uses or not usage.uses - {Use.SCALAR} <= {Use.TESTED, Use.DIMENSION}:
            return None
        return [float(each) for each in usage.literals if not isinstance(each, str)]

    def is_offset(self, count: str) -> bool:
        """Whether a count says how far or how much, not how many, so that zero has a meaning."""
        is_how_many = self.has_use(count, Use.SIZE, Use.DIVISOR, Use.PASSED)
        return not is_how_many or count in syntax.counted_from_end(self._code)

    def may_be_left_empty(self, name: str) -> bool:
        return name in syntax.tested_for_empty(self._code)

    def expects_excess(self, count: str) -> bool:
        """Whether the code wraps or caps a count, and so expects it to pass an array's size."""
        return count in syntax.wrapped_or_capped(self._code)
