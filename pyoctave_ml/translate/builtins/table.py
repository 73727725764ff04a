"""What a built-in's rule is given, and how it enters the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pyoctave_ml.translate.code import Code, Result, Untranslatable
from pyoctave_ml.translate.kinds import Kind


@dataclass(frozen=True)
class Call:
    """`outputs` is how many are taken, and is 0 for a statement. `seen` has each kind that Octave
    showed for the first of them. `folder` is where the code runs. `apply` calls an argument that is
    a handle, or a function's name, on other code."""

    name: str
    arguments: Sequence[Code]
    outputs: int
    seen: frozenset[Kind]
    folder: Path
    apply: Callable[[Code, Sequence[Code]], Code]
    variable: Callable[[str], Code | None]  # For a built-in that is given a variable's name.

    def unsupported(self) -> Untranslatable:
        return Untranslatable(f"this form of {self.name}")


# It takes the call, and then each argument. One that it has no parameter for is unsupported.
Rule = Callable[..., Result]
_Rule = TypeVar("_Rule", bound=Rule)

RULES: dict[str, Rule] = {}
# These take sparse matrices, and lists such as `c{:}`, as they are. No other rule is given either.
KEEP_SPARSE: set[str] = set()
KEEP_SPREAD: set[str] = set()


def rule(names: str, *, sparse: bool = False, spread: bool = False) -> Callable[[_Rule], _Rule]:
    """Enter a rule under each of these names, which have spaces between them."""

    def enter(function: _Rule) -> _Rule:
        for name in names.split():
            assert name not in RULES, name
            RULES[name] = function
        KEEP_SPARSE.update(names.split() if sparse else ())
        KEEP_SPREAD.update(names.split() if spread else ())
        return function

    return enter
