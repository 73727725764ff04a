"""Saying in a docstring which shapes a function was translated for."""

import textwrap
from collections.abc import Sequence

from pyoctave_ml.translate.kinds import Kind, Of, Shape

_SHAPES = {
    Shape.EMPTY: "empty",
    Shape.SCALAR: "a number",
    Shape.ROW: "1-D (a row)",
    Shape.COLUMN: "1-D (a column)",
    Shape.MATRIX: "2-D",
    Shape.ARRAY: "of 3 or more dimensions",
    Shape.UNKNOWN: "of unknown shape",
}
_OTHERS = {Of.TEXT: "a str", Of.CELL: "a list", Of.STRUCT: "a dict", Of.HANDLE: "a function"}


def description(names: Sequence[str], kinds: Sequence[Kind]) -> list[str]:
    parts = [f"{name} is {_described(kind)}" for name, kind in zip(names, kinds, strict=False)]
    return textwrap.wrap(f"Shapes: {'; '.join(parts)}.", 80) if parts else []


def _described(kind: Kind) -> str:
    if kind.of is Of.STRUCT and kind.is_list:
        return "a list of dicts"
    if kind.is_scalar and kind.of in (Of.WHOLE, Of.LOGICAL):
        return "an int" if kind.of is Of.WHOLE else "a bool"
    return _OTHERS.get(kind.of) or ("sparse" if kind.is_sparse else _SHAPES[kind.shape])
