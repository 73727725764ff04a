"""What a .m file's names and code suggest about its inputs and outputs."""

import functools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.runtime.protocol.signature import Signature

_NEEDS_ORDER = r"search|sorted|bisect|merge|interp|lookup|insert|edges|grid|knots"
_OFFSET = r"delay|lag|shift|offset|pad|margin|skip|trim|decimals|degree|power|lambda"
_AMOUNT = r"wts?|weights|counts|freq\w*|prob\w*|mass(es)?"
_NEEDS_DOMINANCE = r"jacobi|seidel|\bsor|relax|thomas|tridiag|iter|solve"

_DECOMPOSITIONS = {"svd", "eig", "qr", "null", "orth"}
_SOLVER = re.compile(r"fmin\w+|fsolve|sqp|ode\d\w+|lsode")

_names_called = functools.lru_cache(512)(syntax.names_called)


@functools.lru_cache(128)
def _tree(text: str) -> syntax.tree.File:
    """Octave has the last word on a file that does not parse, so here it only gives no facts."""
    try:
        return syntax.parse(text)
    except syntax.ParseError:
        return syntax.parse("")


def files_reached(start: Iterable[Path], folders: Sequence[Path]) -> list[Path]:
    """These .m files and those that they may call, at any remove."""
    reached = list(dict.fromkeys(start))
    for file in reached:
        places = [file.parent / "private", file.parent, *folders]
        for name in sorted(_names_called(syntax.read_source(file))):
            found = next((f for place in places if (f := place / f"{name}.m").is_file()), None)
            if found and found not in reached:
                reached.append(found)
    return reached


@dataclass(frozen=True)
class CodeFacts:
    """`folders` are where the function's helpers may be, besides its own."""

    signature: Signature
    folders: Sequence[Path] = ()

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
        return {name for text in texts for name in _names_called(text)}

    def _is_named(self, pattern: str) -> bool:
        names = " ".join((self.signature.name, *self.signature.inputs))
        return bool(re.search(pattern, names, re.IGNORECASE))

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
    def needs_order(self) -> bool:
        return self._is_named(_NEEDS_ORDER)

    @property
    def needs_dominance(self) -> bool:
        return self._is_named(_NEEDS_DOMINANCE)

    @property
    def decomposes(self) -> bool:
        return bool(self._all_calls & _DECOMPOSITIONS)

    @property
    def calls_a_solver(self) -> bool:
        return any(map(_SOLVER.fullmatch, _names_called(self._text)))

    @property
    def reaches_a_solver(self) -> bool:
        return any(map(_SOLVER.fullmatch, self._all_calls))

    @property
    def has_defaults(self) -> bool:
        return bool(_names_called(self._text) & {"nargin", "exist"})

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

    def is_amount(self, name: str) -> bool:
        """Whether an argument cannot be negative. A bare `w` may be a model's coefficients."""
        is_weights = name == "w" and self._is_named("weighted")
        return is_weights or bool(re.fullmatch(_AMOUNT, name, re.IGNORECASE))

    def is_offset(self, count: str) -> bool:
        """Whether a count says how far, not how many, so that zero has a meaning."""
        is_named_so = re.search(_OFFSET, count, re.IGNORECASE)
        return bool(is_named_so) or count in syntax.counted_from_end(self._code)

    def expects_excess(self, count: str) -> bool:
        """Whether the code wraps or caps a count, and so expects it to pass an array's size."""
        return count in syntax.wrapped_or_capped(self._code)
