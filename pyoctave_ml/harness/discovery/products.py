"""Telling whether a port's `*` could be meant as the product of matrices."""

import dis
import re
from collections.abc import Sequence

from pyoctave_ml.runtime.functions import Function, LiveFunction

_ARRAY_PRODUCT = re.compile(rb"[\w)\]] ?@|\.dot\b|matmul")
_MATRIX_CLASS = re.compile(rb"(?:[._]|\bas)matrix\b|\.mat\b|\bmatrix\(")


def is_for_arrays(function: Function, port: Sequence[Function]) -> bool:
    """In code that multiplies with `@` or `dot` and names no class of matrix, `*` is a slip.

    That code is the function's file or, if it has none, all of the port's callables.
    """
    if function.signature.language == "Octave":
        return False
    file = function.signature.file
    code = file.read_bytes() if file else " ".join(map(_operations, port)).encode()
    return bool(_ARRAY_PRODUCT.search(code)) and not _MATRIX_CLASS.search(code)


def _operations(function: Function) -> str:
    """A callable may have no source, but its instructions show its operators and attributes."""
    code = isinstance(function, LiveFunction) and getattr(function.function, "__code__", None)
    if not code:
        return ""
    operators = (step.argrepr for step in dis.get_instructions(code) if step.opname == "BINARY_OP")
    return " ".join([*(f"a {sign} b" for sign in operators), *(f".{n}" for n in code.co_names)])
