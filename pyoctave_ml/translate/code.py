"""A piece of Python that stands for an Octave expression, and ways to build one from others."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from pyoctave_ml.translate.kinds import (
    COUNT,
    NUMBER,
    TEXT,
    UNKNOWN,
    Kind,
    Oddity,
    Of,
    Shape,
    joined,
)


class Untranslatable(Exception):
    """The message names what has no translation, as in "the built-in eval"."""


class Level(IntEnum):
    """How tightly Python binds an expression."""

    TUPLE = auto()
    LAMBDA = auto()
    CONDITIONAL = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    BIT_OR = auto()
    BIT_AND = auto()
    SUM = auto()
    PRODUCT = auto()
    UNARY = auto()
    POWER = auto()
    ATOM = auto()


_LEVELS = {
    "or": Level.OR,
    "and": Level.AND,
    "|": Level.BIT_OR,
    "&": Level.BIT_AND,
    "**": Level.POWER,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "is", "is not", "in"), Level.COMPARISON),
    **dict.fromkeys("+-", Level.SUM),
    **dict.fromkeys(("*", "/", "@", "//", "%"), Level.PRODUCT),
}
_GIVE_PLAIN_NUMBERS = ("np.size", "np.count_nonzero", "np.real", "np.imag")


@dataclass(frozen=True)
class Code:
    """In an f-string it is its Python text, and `atom` is that text fit for `.T` or `[0]`.

    The text is `base` plus `offset`, kept apart so that `x(i + 1)` can become `x[i]`.
    `constant` is its value, if that is written in the source. `elements` are those of a vector or a
    cell that is written out, and `span` the first, step and last of a range. `size_of` is the array
    whose `size` it is. `seen` has each kind that Octave showed here, and is empty if it never ran.
    `shares` has the definitions whose memory it may be a view of. A `spread` is a Python sequence
    that stands for a comma-separated list, as `c{:}` does, and its kind is each item's.
    """

    base: str
    kind: Kind = UNKNOWN
    level: Level = Level.ATOM
    offset: int = 0
    constant: float | str | None = None
    elements: "tuple[Code, ...] | None" = None
    span: "tuple[Code, Code, Code] | None" = None
    size_of: "Code | None" = None
    seen: frozenset[Kind] = frozenset()
    shares: frozenset[Hashable] = frozenset()
    is_spread: bool = False
    of_arrays: str = ""  # The operator that it ends in, if that is between two arrays.
    is_numpy: bool = False  # Surely NumPy's, so that a division by zero does not raise.
    is_verbatim: bool = False  # Text in double quotes, whose escapes `printf` does not read again.

    def __str__(self) -> str:
        return f"*{self.at(Level.BIT_OR)}" if self.is_spread else self.at(Level.LAMBDA)

    def at(self, least: Level) -> str:
        """The text, in brackets if it binds less tightly than that."""
        text, level = self.base, self.level
        if self.offset > 0 and level is Level.UNARY and text[0] == "-":
            text, level = f"{self.offset} - {text[1:]}", Level.SUM
        elif self.offset:
            text = text if level >= Level.SUM else f"({text})"
            text, level = f"{text} {'+' if self.offset > 0 else '-'} {abs(self.offset)}", Level.SUM
        return text if level >= least else f"({text})"

    @property
    def atom(self) -> str:
        is_digits = isinstance(self.constant, float) and self.base.isdigit()
        return f"({self.base})" if is_digits else self.at(Level.ATOM)

    @property
    def shape(self) -> Shape:
        return self.kind.shape

    @property
    def of(self) -> Of:
        return self.kind.of

    def was_seen_as(self, *shapes: Shape) -> bool:
        return any(kind.shape in shapes for kind in self.seen)

    def was_only(self, *shapes: Shape) -> bool:
        return bool(self.seen) and all(kind.shape in shapes for kind in self.seen)

    def was_ever(self, oddity: Oddity) -> bool:
        return any(kind.oddity is oddity for kind in self.seen)

    @property
    def may_be_empty(self) -> bool:
        if self.seen:
            return self.was_seen_as(Shape.EMPTY) or any(kind.may_be_empty for kind in self.seen)
        return self.kind.may_be_empty or self.shape is Shape.EMPTY

    def view(self, text: str, kind: Kind) -> "Code":
        """Another expression that may share this one's memory."""
        return Code(text, kind, shares=self.shares if kind.is_mutable else frozenset())


@dataclass(frozen=True)
class Outputs:
    """One Python expression that gives a tuple, with the kind of each item."""

    text: str
    kinds: tuple[Kind, ...]
    shares: frozenset[Hashable] = frozenset()


@dataclass(frozen=True)
class Effect:
    """Statements in place of a call that gives nothing. After them, it `assigns` variables,
    and `clears` those whose names match a pattern."""

    lines: tuple[str, ...] = ()
    assigns: Mapping[str, Code] = field(default_factory=dict)
    clears: tuple[str, ...] = ()


# Several outputs that are computed apart are a tuple.
Result = Code | tuple[Code, ...] | Outputs | Effect


def number(value: float, *, whole: bool = True) -> Code:
    """A whole number is written as an integer, unless `whole` is off."""
    value = float(value)
    is_whole = whole and value % 1 == 0 and abs(value) < 2**53
    text = str(int(value)) if is_whole else repr(value)
    if not math.isfinite(value):
        text = text.replace("inf", "np.inf").replace("nan", "np.nan")
    level = Level.UNARY if text[0] == "-" else Level.ATOM
    return Code(text, COUNT if is_whole else NUMBER, level, constant=value)


def text_of(value: str) -> Code:
    return Code(
        repr(value), TEXT.shaped(Shape.SCALAR if len(value) == 1 else Shape.ROW), constant=value
    )


def plus(code: Code, amount: int) -> Code:
    if isinstance(code.constant, float):
        return number(code.constant + amount, whole=code.of is Of.WHOLE)
    return Code(code.base, code.kind, code.level, code.offset + amount, shares=code.shares)


def without_offset(code: Code) -> Code:
    """For where only its size matters."""
    return replace(code, offset=0)


def infix(left: Code, symbol: str, right: Code, kind: Kind) -> Code:
    level = _LEVELS[symbol]
    first, second = level, Level(level + 1)
    if level is Level.COMPARISON:  # Python would chain them.
        first = second
    elif level is Level.POWER:
        first, second = Level.ATOM, Level.UNARY
    elif level is Level.AND:
        second = level
    elif level is Level.OR:  # Few remember that `and` binds first.
        first, second = (Level.NOT if x.level is Level.AND else level for x in (left, right))
    elif {symbol, left.of_arrays} in ({"@", "*"}, {"@", "/"}) and not right.kind.is_scalar:
        first = second  # Without brackets, `A @ x * y` reads as if `x * y` came first.
    text = f"{left.at(first)} {symbol} {right.at(second)}"
    is_numpy = symbol == "@" or (level >= Level.SUM and (left.is_numpy or right.is_numpy))
    of_arrays = "" if left.kind.is_scalar or right.kind.is_scalar else symbol
    return Code(text, kind, level, of_arrays=of_arrays, is_numpy=is_numpy)


def called(function: str, kind: Kind, *arguments: object) -> Code:
    is_numpy = function.startswith("np.") and function not in _GIVE_PLAIN_NUMBERS
    return Code(f"{function}({listed(arguments)})", kind, is_numpy=is_numpy)


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def held_to(code: Code, seen: frozenset[Kind]) -> Code:
    """Add what Octave showed, and let it fill in what was not known."""
    kind, shown = code.kind, joined(seen)
    if shown and kind.of is Of.UNKNOWN:
        # Whole values say nothing of how Python holds them.
        kind = replace(
            shown.made_of(Of.DOUBLE) if shown.of is Of.WHOLE else shown, shape=kind.shape
        )
    if shown and kind.shape is Shape.UNKNOWN:
        kind = replace(kind, shape=shown.shape, may_be_empty=shown.may_be_empty)
    if shown and kind.of is shown.of:
        fields = tuple((dict(shown.fields) | dict(kind.fields)).items())
        kind = replace(kind, items=kind.items or shown.items, fields=fields)
    return replace(code, kind=kind, seen=seen)
